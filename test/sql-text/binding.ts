// Binds SQL against one table that has no rows.
import { bind } from "../../src/bind/bind.ts";
import { arrayOf, INT, STRING } from "../../src/columns/types.ts";
import { describeError } from "../../src/errors/describe.ts";
import { toErrorData } from "../../src/errors/errors.ts";
import { evaluateConstant } from "../../src/expressions/evaluate-rows.ts";
import { ColumnIds } from "../../src/plan/expression.ts";
import { defaultSettings, withOptions } from "../../src/settings/settings.ts";
import { parse } from "../../src/sql/parse.ts";
import { testScratch } from "../support/arena.ts";

const statistics = { nullCount: 0, distinctCount: 0 };
const columns = Object.entries({ id: INT, name: STRING, tags: arrayOf(STRING) }).map(([name, type]) => ({
  name,
  type,
  statistics,
}));
const tables = new Map([["pets", { name: "pets", columns, rowCount: 0, segments: [], primaryKey: [] }]]);

export function bound(sql) {
  const statement = parse(sql);
  return bind(statement, {
    catalog: { tables },
    settings: withOptions(defaultSettings, statement.options),
    ids: new ColumnIds(),
    nowMs: 0,
    evaluateConstant: (expression) => evaluateConstant(expression, testScratch().budget),
  });
}

/** Nothing if the query binds. A fault of ours shows as its stack, on several lines. */
export function messageFor(sql) {
  try {
    bound(sql);
    return undefined;
  } catch (error) {
    return describeError(toErrorData(error), sql).message;
  }
}
