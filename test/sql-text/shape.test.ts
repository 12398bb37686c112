// The quick way to a statement's constants finds just those that the lexer does.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { constantsIn, lex } from "../../src/sql/lex.ts";

const PIECES = [..."a1e.xnu&_$é '\"-/*+=<(),?\n", "--", "/*", "*/", "''", "1.5", "t.c", "and", "e-"];

function outcomeOf(read) {
  try {
    return read().map(({ kind, text, span }) => ({ kind, text, span }));
  } catch (error) {
    return error.message;
  }
}

test("any text has the same constants, or the same mistake, both ways", () => {
  const texts = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 });
  const isConstant = ({ kind }) => kind === "number" || kind === "string";
  const agree = (sql) => {
    expect(outcomeOf(() => constantsIn(sql))).toEqual(outcomeOf(() => lex(sql).filter(isConstant)));
  };
  fc.assert(fc.property(texts, agree), { seed: 1, numRuns: 20_000 });
});
