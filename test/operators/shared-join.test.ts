// Join tables large enough for several threads to write at once. The answers follow from arithmetic.
import { afterAll, expect, test } from "bun:test";
import { TestDatabase } from "../support/database.ts";

const KEY_COUNT = 300_000;
const database = new TestDatabase();
afterAll(() => database.close());

// Every key comes twice, in a scattered order: 7919 is a prime that does not divide the count.
const rows = Array.from({ length: 2 * KEY_COUNT }, (_, row) => {
  const key = (row * 7919) % KEY_COUNT;
  return [key, key * 7, key * 1_000_003];
});
database.addTable("pairs", "packed LONG, spread LONG, scattered LONG", rows, { segmentRows: 100_000 });

test.each(["packed", "spread", "scattered"])("a self-join on %s keys finds four pairs for each", async (key) => {
  const result = await database.query(
    `SELECT count(*), sum(a.packed + b.packed) FROM pairs a JOIN pairs b ON a.${key} = b.${key}`,
  );
  expect(result.rows[0].map(Number)).toEqual([4 * KEY_COUNT, 4 * KEY_COUNT * (KEY_COUNT - 1)]);
});
