// Tables that never change, and queries on them with answers that plain JavaScript works out.
import { expect } from "bun:test";
import { configOf } from "../support/client.ts";

const SEGMENT_COUNT = 6;
const ORDER_COUNT = 24_000;
const SHOP_COUNT = 50;

export const REPLICATED = { segmentsConfig: { replication: "2" } };
export const SHUFFLED = "/*+ joinOptions(left_distribution_type='hash', right_distribution_type='hash') */";

const orders = Array.from({ length: ORDER_COUNT }, (_, id) => ({
  id,
  shop: (id * 31) % SHOP_COUNT,
  amount: (id * 7919) % 1000,
  note: `note ${id % 997} `.padEnd(60, "é"),
}));
const shops = Array.from({ length: SHOP_COUNT }, (_, shop) => ({ shop, town: `town ${shop % 7}` }));

export function csvOf(rows) {
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join()}\n`).join("");
}

export async function loadFixedTables(client) {
  await client.createTable("orders", { id: "INT", shop: "INT", amount: "LONG", note: "STRING" });
  await client.createTable("shops", { shop: "INT", town: "STRING" });
  for (const table of ["orders", "shops"]) {
    await client.controller(`PUT /tables/${table}`, { ...configOf(table), ...REPLICATED });
  }
  const load = async (table, rows) => expect((await client.upload(table, csvOf(rows))).status).toBe(200);
  for (const rows of Map.groupBy(orders, ({ id }) => id % SEGMENT_COUNT).values()) await load("orders", rows);
  await load("shops", shops);
}

const total = (rows) => rows.reduce((sum, { amount }) => sum + amount, 0);
const below = (limit) => orders.slice(0, limit);

/** Each takes a number from 1 to 1,000, and gives a query and its rows. */
export const QUESTIONS = [
  (n) => [`SELECT shop, amount, note FROM orders WHERE id = ${n}`, [Object.values(orders[n]).slice(1)]],
  (n) => {
    const cheap = orders.filter(({ amount }) => amount < n);
    return [`SELECT count(*), sum(amount) FROM orders WHERE amount < ${n}`, [[cheap.length, total(cheap)]]];
  },
  (n) => [
    `SELECT town, sum(amount) FROM orders JOIN shops USING (shop) WHERE id < ${20 * n} GROUP BY town ORDER BY town`,
    Array.from(
      Map.groupBy(below(20 * n), ({ shop }) => shops[shop].town),
      ([town, own]) => [town, total(own)],
    ).sort(),
  ],
  (n) => [
    `SELECT ${SHUFFLED} count(*), sum(a.amount) FROM orders a JOIN orders b ON a.id + ${n} = b.id`,
    [[ORDER_COUNT - n, total(below(ORDER_COUNT - n))]],
  ],
  (n) => [`SELECT count(DISTINCT note) FROM orders WHERE id < ${2 * n}`, [[Math.min(2 * n, 997)]]],
  (n) => [
    `SELECT running FROM (SELECT id, sum(amount) OVER (PARTITION BY shop ORDER BY id) AS running FROM orders) WHERE id = ${n}`,
    [[total(below(n + 1).filter(({ shop }) => shop === orders[n].shop))]],
  ],
  // The longest pass the first MiB, after which a broker cannot try again.
  (n) => [
    `SELECT id, note FROM orders WHERE id < ${12 * n} ORDER BY id LIMIT ${ORDER_COUNT}`,
    below(12 * n).map(({ id, note }) => [id, note]),
  ],
];

export function anyQuestion(random) {
  return QUESTIONS[random.below(QUESTIONS.length)](1 + random.below(1000));
}
