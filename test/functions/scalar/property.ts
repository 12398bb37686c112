// Compares an expression with a plain reference on generated rows, some of which hold NULLs.
import { expect } from "bun:test";
import * as fc from "fast-check";
import { rowsOf } from "./evaluate.ts";

const NULL_EVERY = 23;

export function sample(arbitrary, count, seed = 1) {
  return fc.sample(arbitrary, { seed, numRuns: count });
}

/** `columns` is such as `{ n: [INT, fc.integer()] }`, and `reference` takes one value of each. */
export async function expectLike(sql, columns, reference, rowCount = 2000) {
  const entries = Object.entries(columns);
  const rows = await sample(fc.tuple(...entries.map(([, [, arbitrary]]) => arbitrary)), rowCount);
  for (let row = 0; row < rows.length; row += NULL_EVERY) rows[row][row % entries.length] = null;
  const given = entries.map(([name, [type]], index) => [name, [type, rows.map((row) => row[index])]]);
  const actual = rowsOf(sql, Object.fromEntries(given));
  const wrong = rows
    .map((row, index) => ({ sql, row, actual: actual[index], expected: row.includes(null) ? null : reference(...row) }))
    .filter(({ actual, expected }) => !Bun.deepEquals(actual, expected));
  expect(wrong.slice(0, 3)).toEqual([]);
}

/** Few letters make matches likely, and the lengths reach past an inline view and a SIMD register. */
export function textOf(letters, maxLength = 45) {
  return fc.array(fc.constantFrom(...letters), { maxLength, size: "max" }).map((characters) => characters.join(""));
}
