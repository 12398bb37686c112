// The comparison on which the SQL tests and the benchmarks rely must notice wrong answers.
import { expect, test } from "bun:test";
import { parseRow } from "../../bench/answers/cells.ts";
import { describeDifference, orderedColumnsOf } from "../../bench/answers/compare.ts";

function differs(actual, expected, orderedColumns = []) {
  return describeDifference(actual.map(parseRow), { rows: expected.map(parseRow), orderedColumns }) !== undefined;
}

test.each([
  ["9007199254740993", "9007199254740992"],
  ["1000000000001", "1000000000000"],
  ["0.1000001", "0.1"],
  ['"1"', "1"],
  ["null", "0"],
  ["true", "1"],
  ["[1, 2]", "[2, 1]"],
  ['{"a": 1}', '{"a": 2}'],
  ["1, 2", "1"],
])("%s is not %s", (actual, expected) => {
  expect(differs([actual], [expected])).toBe(true);
});

test("rounding is allowed, but no row may be missing or repeated", () => {
  expect(differs(["0.30000000000000004", "2"], ["2", "0.3"])).toBe(false);
  expect(differs(["1", "1", "2"], ["1", "2", "2"])).toBe(true);
  expect(differs(["1"], ["1", "1"])).toBe(true);
  expect(differs(["1"], [])).toBe(true);
});

test("only ties may change places in an ordered answer", () => {
  expect(differs(['1, "b"', '1, "a"'], ['1, "a"', '1, "b"'], [0])).toBe(false);
  expect(differs(['2, "b"', '1, "a"'], ['1, "a"', '2, "b"'], [0])).toBe(true);
});

test("the outermost ORDER BY decides which columns are ordered", () => {
  const names = ["a", "b", "c"];
  expect(orderedColumnsOf("SELECT a, b, rank() OVER (ORDER BY a) AS c FROM t", names)).toEqual([]);
  expect(orderedColumnsOf("SELECT * FROM t ORDER BY c DESC NULLS LAST, 1 LIMIT 5", names)).toEqual([2, 0]);
  expect(orderedColumnsOf("SELECT * FROM t ORDER BY abs(a)", names)).toEqual([0, 1, 2]);
});
