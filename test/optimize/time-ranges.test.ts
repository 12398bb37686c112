// A test of a time's year or bucket keeps the rows that JavaScript's calendar and arithmetic say.
import { afterAll, expect, test } from "bun:test";
import { TestDatabase } from "../support/database.ts";

const DAY = 86_400_000;
const starts = ["-000401-03-01", "1969-12-29", "1970-01-01", "2000-03-01", "2024-01-01", "2024-04-01", "+020000-12-01"];
const times = starts.flatMap((start) => [-DAY, -1, 0, 1, DAY].map((offset) => Date.parse(start) + offset));
const database = new TestDatabase();
database.addTable("t", "n LONG", [...times.map((time) => [time]), [null]]);
afterAll(() => database.close());

function startOfMonths(time, count) {
  const date = new Date(Math.floor(time / DAY) * DAY);
  return date.setUTCMonth(date.getUTCMonth() - (date.getUTCMonth() % count), 1);
}

const COMPARISONS = {
  "=": (left, right) => left === right,
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

test.each([
  ["year(n)", (time) => new Date(time).getUTCFullYear()],
  ["dateTrunc('day', n)", (time) => Math.floor(time / DAY) * DAY],
  ["dateTrunc('week', n)", (time) => (Math.floor(time / DAY) - ((new Date(time).getUTCDay() + 6) % 7)) * DAY],
  ["dateTrunc('month', n)", (time) => startOfMonths(time, 1)],
  ["dateTrunc('quarter', n)", (time) => startOfMonths(time, 3)],
  ["dateTrunc('year', n)", (time) => startOfMonths(time, 12)],
  ["toEpochDays(n)", (time) => Math.trunc(time / DAY)],
  ["n * 3", (time) => time * 3],
])("%s", async (expression, stepOf) => {
  const bounds = new Set(times.flatMap((time) => [-1, 0, 1].map((offset) => stepOf(time) + offset)));
  for (const [operator, holds] of Object.entries(COMPARISONS)) {
    const tests = Array.from(bounds, (bound) => `${expression} ${operator} ${bound}`);
    const answer = await database.query(`SELECT ${tests} FROM t ORDER BY n NULLS LAST`);
    const expected = times.map((time) => Array.from(bounds, (bound) => holds(stepOf(time), bound)));
    expect(answer.rows).toEqual([...expected, tests.map(() => null)]);
  }
});
