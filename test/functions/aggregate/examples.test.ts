// Every aggregate's example in the reference is true, alone and as a window.
import { afterAll, expect, test } from "bun:test";
import { functions } from "../../../src/functions/aggregate/index.ts";
import { SAMPLE_TABLE } from "../../../src/functions/aggregate/reference.ts";
import { aggregates } from "../../../src/functions/aggregate/registry.ts";
import { TestDatabase } from "../../support/database.ts";

const database = new TestDatabase();
afterAll(() => database.close());

/** The test database gives short decimals as numbers. */
function rounded(cell) {
  if (Array.isArray(cell)) return cell.map(rounded);
  return typeof cell === "number" || /^[\d.]+$/.test(cell) ? Number(Number(cell).toPrecision(12)) : cell;
}

for (const [name, { description }] of Object.entries({ ...aggregates, ...functions })) {
  if (!description) continue;
  const [sql, expected] = description.example;
  test(`${name}: ${sql}`, async () => {
    const { rows } = await database.query(`SELECT ${sql} FROM ${SAMPLE_TABLE}`);
    expect(rounded(rows)).toEqual([[rounded(expected)]]);
  });
  test(`${name} as a window`, async () => {
    const { rows } = await database.query(`SELECT ${sql} OVER () FROM ${SAMPLE_TABLE}`);
    expect(rounded(rows)).toEqual(Array(4).fill([rounded(expected)]));
  });
}
