// The tables of the workload that times each SQL feature: orders, their shops, and a price history.
import { timestampCell } from "../answers/cells.ts";
import type { GeneratedTable, Random } from "./generate.ts";
import { COUNTRIES, hexId, PERIOD_MS, phrase, START_MS, urlOf, WORDS } from "./values.ts";

const SHOP_COUNT = 1000;

function detailsOf(random: Random): string {
  const device = { kind: random.pick(["phone", "desktop", "tablet"]), version: random.below(20) };
  return JSON.stringify({ device, gift: random.below(10) === 0, scores: random.list(3, () => random.below(100)) });
}

export function featureTables(scale: number): Record<string, GeneratedTable> {
  const [orderCount, rateCount, customerCount] = [3e6, 5e5, 2e5].map((count) => Math.ceil(count * scale));
  const timeOf = (share: number) => START_MS + Math.floor(share * PERIOD_MS);
  return {
    orders: {
      rowCount: orderCount,
      columns: {
        id: ["LONG", (_, row) => row],
        placed: ["TIMESTAMP", (_, row) => timestampCell(timeOf(row / orderCount))],
        placed_ms: ["LONG", (_, row) => timeOf(row / orderCount)],
        customer: ["INT", (random) => random.below(customerCount)],
        shop: ["INT", (random) => random.skewed(SHOP_COUNT)],
        country: ["STRING", (random) => random.pick(COUNTRIES)],
        channel: ["STRING", (random) => random.pick(["web", "app", "store", "phone"])],
        quantity: ["INT", (random) => 1 + random.skewed(50)],
        amount: ["DOUBLE", (random) => random.below(400_000) / 4],
        discount: ["DOUBLE", (random) => random.orNull(0.5, random.below(40) / 4)],
        price: ["BIG_DECIMAL(9, 2)", (random) => random.below(1e6) / 100],
        token: ["STRING", (random) => hexId(random.below(orderCount))],
        url: ["STRING", urlOf],
        note: ["STRING", (random) => phrase(random, 8, " ")],
        details: ["JSON", detailsOf],
        tags: ["STRING ARRAY", (random) => random.list(4, () => random.pick(WORDS))],
        sizes: ["INT ARRAY", (random) => random.list(4, () => random.below(60))],
      },
    },
    shops: {
      rowCount: SHOP_COUNT,
      primaryKey: ["shop"],
      columns: {
        shop: ["INT", (_, row) => row],
        region: ["STRING", (random) => random.pick(COUNTRIES)],
        target: ["DOUBLE", (random) => random.below(100_000)],
      },
    },
    rates: {
      rowCount: rateCount,
      columns: {
        shop: ["INT", (random) => random.below(SHOP_COUNT)],
        since: ["TIMESTAMP", (_, row) => timestampCell(timeOf(row / rateCount))],
        rate: ["DOUBLE", (random) => random.below(800) / 4],
      },
    },
  };
}
