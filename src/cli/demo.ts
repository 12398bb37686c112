// `solera start --demo`: sample tables, and a query on them with its answer.
import type { Catalog } from "../catalog/catalog.ts";
import { createTableFromValues } from "../ingest/from-values.ts";
import { DEMO_TABLES, generateShop } from "./demo-data.ts";
import { query } from "./query.ts";
import { print } from "./terminal.ts";

/** It has no quotes, so that it can go into JSON and a shell as it is. */
const DEMO_QUERY = `SELECT c.region, p.name AS product, ROUND(SUM(o.total)) AS revenue,
       RANK() OVER (PARTITION BY c.region ORDER BY SUM(o.total) DESC) AS place
FROM demo_orders o
JOIN demo_customers c ON c.id = o.customer_id
JOIN demo_products p ON p.id = o.product_id
GROUP BY c.region, p.name
QUALIFY place <= 2
ORDER BY c.region, place`;

/** Each table is made whole or not at all, and only if it is missing. */
export function addDemoTables(catalog: Catalog): void {
  const missing = DEMO_TABLES.filter((table) => !catalog.hasTable(table));
  if (missing.length === 0) return;
  const shop = generateShop();
  for (const table of missing) createTableFromValues(catalog, table, shop[table]);
}

export async function showDemoQuery(brokerUrl: string, signal: AbortSignal): Promise<void> {
  await print(`\nThe demo tables are ${DEMO_TABLES.join(", ")}. The best sellers of each region:\n\n${DEMO_QUERY}\n\n`);
  await query(DEMO_QUERY, [], { broker: brokerUrl, format: "table" }, signal);
  const body = JSON.stringify({ sql: DEMO_QUERY.replaceAll(/\s+/g, " ") });
  await print(`\nAsk it yourself:\n\ncurl ${brokerUrl}/query -d '${body}'\n`);
}
