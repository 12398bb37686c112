// The tables and queries of the serving benchmark: a shop's orders, looked up by customer.
import { join } from "node:path";
import { timestampCell } from "../answers/cells.ts";
import type { GeneratedTable, Random } from "../workloads/generate.ts";
import { COUNTRIES, PERIOD_MS, phrase, START_MS } from "../workloads/values.ts";
import { type TableFile, writeTable } from "../workloads/workload.ts";

const ORDER_COUNT = 1_500_000;
const CUSTOMER_COUNT = 100_000;
const STATUSES = ["delivered", "shipped", "paid", "returned", "cancelled"];

/** Each call gives the same statement with new literals. */
export type Template = (random: Random) => string;

export const LARGE_QUERY =
  "SELECT order_id, customer_id, placed, status, amount, items, discount, clerk, note FROM orders";

/** They read whole tables. */
export const REPORTS: Readonly<Record<string, string>> = {
  "totals by status": "SELECT status, count(*), sum(amount), avg(items) FROM orders GROUP BY status",
  "a join": `SELECT c.country, sum(o.amount) AS total FROM orders o JOIN customers c ON o.customer_id = c.customer_id
    WHERE c.tier = 'plus' GROUP BY c.country`,
  "a text search": "SELECT clerk, count(*) FROM orders WHERE note LIKE '%oak%lamp%' GROUP BY clerk",
  "top customers":
    "SELECT customer_id, sum(items) AS n FROM orders GROUP BY customer_id ORDER BY n DESC, customer_id LIMIT 10",
  "a window": `SELECT max(gap) FROM
    (SELECT order_id - lag(order_id) OVER (PARTITION BY customer_id ORDER BY order_id) AS gap FROM orders) AS gaps`,
};

export function smallQueries(scale: number): Record<string, Template> {
  const customer = (random: Random) => random.below(CUSTOMER_COUNT * scale);
  return {
    aggregate: (random) => `SELECT status, count(*), sum(amount) FROM orders
      WHERE customer_id = ${customer(random)} AND items >= ${random.below(4)} GROUP BY status`,
    window: (random) => `SELECT order_id, sum(amount) OVER (ORDER BY order_id) FROM orders
      WHERE customer_id = ${customer(random)} AND status <> '${random.pick(STATUSES)}'`,
    join: (random) => `SELECT c.country, count(*), sum(o.amount)
      FROM orders o JOIN customers c ON o.customer_id = c.customer_id
      WHERE o.customer_id = ${customer(random)} GROUP BY c.country`,
  };
}

export async function writeTables(folder: string, scale: number): Promise<TableFile[]> {
  const [orderCount, customerCount] = [ORDER_COUNT, CUSTOMER_COUNT].map((count) => Math.ceil(count * scale));
  const orders: GeneratedTable = {
    rowCount: orderCount,
    columns: {
      order_id: ["LONG", (_, row) => row],
      customer_id: ["INT", (random) => random.below(customerCount)],
      placed: ["TIMESTAMP", (_, row) => timestampCell(START_MS + Math.floor((row / orderCount) * PERIOD_MS))],
      status: ["STRING", (random) => random.pick(STATUSES)],
      amount: ["DOUBLE", (random) => (100 + random.skewed(500_000)) / 100],
      items: ["INT", (random) => 1 + random.skewed(12)],
      discount: ["DOUBLE", (random) => random.orNull(0.7, random.below(30) / 100)],
      clerk: ["STRING", (random) => `clerk-${100_000 + random.below(1000)}`],
      note: ["STRING", (random, row) => `${phrase(random, 10, " ")} ${row}`],
    },
  };
  const customers: GeneratedTable = {
    rowCount: customerCount,
    columns: {
      customer_id: ["INT", (_, row) => row],
      country: ["STRING", (random) => random.pick(COUNTRIES)],
      tier: ["STRING", (random) => random.pick(["free", "plus", "business"])],
    },
  };
  const write = async (name: string, table: GeneratedTable, tableIndexConfig: object) => ({
    ...(await writeTable(name, table, join(folder, `serving-${name}-${scale}.csv`))),
    tableIndexConfig,
  });
  return [
    await write("orders", orders, { invertedIndexColumns: ["customer_id"] }),
    await write("customers", customers, { sortedColumn: ["customer_id"] }),
  ];
}
