// A CASE gives dictionary codes only when all of its results are constant texts.
import { expect, test } from "bun:test";
import { shapeOf } from "../../src/columns/bounds.ts";
import { BOOLEAN, STRING } from "../../src/columns/types.ts";
import { fieldsFrom } from "../../src/expressions/batch.ts";
import { evaluateRows } from "../../src/expressions/evaluate-rows.ts";
import { Formulas } from "../../src/expressions/prepare.ts";
import { literal } from "../../src/plan/expression.ts";
import { testScratch } from "../support/arena.ts";

const scratch = testScratch();
const [first, second, text] = [BOOLEAN, BOOLEAN, STRING].map((type, id) => ({ kind: "column", id, name: "", type }));
const fields = fieldsFrom([first, second, text].map(({ id, type }) => ({ ...shapeOf(type, true), id })));
const caseOf = (...inputs) => ({ kind: "call", name: "case", type: STRING, inputs });
const dictionaryOf = (expression) => new Formulas(fields, scratch, 1e6).of(expression).shape.dictionary;

test("constant texts, repeated or NULL, become codes", () => {
  const labels = caseOf(first, literal(STRING, "short"), second, literal(STRING, null), literal(STRING, "long"));
  expect(dictionaryOf(labels).count).toBe(2);
  expect(dictionaryOf(caseOf(first, literal(STRING, "same"), literal(STRING, "same"))).count).toBe(1);
  const columns = new Map([
    [0, [true, false, null]],
    [1, [true, true, false]],
  ]);
  expect(evaluateRows(labels, columns, 3, scratch.budget)).toEqual(["short", null, "long"]);
});

test("a result that reads a column does not", () => {
  expect(dictionaryOf(caseOf(first, literal(STRING, "short"), text))).toBeUndefined();
});
