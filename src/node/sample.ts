// A small table that belongs to no catalog, and queries that take it through the engine's common paths.
import { join } from "node:path";
import { readSchema, schemaOf } from "../catalog/schema.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { snapshotOf } from "../catalog/table.ts";
import { readTableConfig } from "../catalog/table-config.ts";
import { type DataType, DOUBLE, INT, LONG, STRING, TIMESTAMP, type Value } from "../columns/types.ts";
import { blueprintOf, writerFor } from "../ingest/arrangement.ts";
import { mergeSummaries } from "../storage/summary.ts";

const ROW_COUNT = 2 ** 12;
/** The larger table lists its one segment this many times, which is enough rows for the kernels to be optimized. */
const REPEAT_COUNT = 32;

const scattered = (row: number) => Math.imul(row, 0x9e3779b1) >>> 8;

const COLUMNS: readonly Readonly<{ name: string; type: DataType; valueAt(row: number): Value }>[] = [
  { name: "id", type: INT, valueAt: (row) => row },
  { name: "code", type: LONG, valueAt: (row) => BigInt(scattered(row) * 101) },
  { name: "size", type: INT, valueAt: (row) => (row % 9 === 0 ? null : scattered(row) % 50) },
  { name: "price", type: DOUBLE, valueAt: (row) => (scattered(row) % 50_000) / 100 },
  { name: "made", type: TIMESTAMP, valueAt: (row) => BigInt(1.7e12 + row * 3_600_000) },
  { name: "kind", type: STRING, valueAt: (row) => `kind ${scattered(row) % 7}` },
  { name: "title", type: STRING, valueAt: (row) => `an item called ${scattered(row)}` },
];

/** The commonest come first, in case a real query does not wait for them all. `?` is a new number each time. */
export const SAMPLE_QUERIES = [
  "SELECT kind, count(*), sum(price * (1 - size)), avg(size) FROM many WHERE id >= ? GROUP BY kind ORDER BY 2 DESC",
  `SELECT few.kind, sum(many.price) AS total FROM many JOIN few ON many.id = few.id
   WHERE few.kind <> 'kind 1' AND many.size < 40 + ? GROUP BY 1 ORDER BY total LIMIT 5`,
  "SELECT * FROM few WHERE id = ?",
  "SELECT code, sum(size), min(price), max(made) FROM many WHERE price > ? GROUP BY code ORDER BY 2 DESC, 1 LIMIT 10",
  `SELECT max(gap), sum(place), max(running) FROM (
     SELECT id - lag(id) OVER byKind AS gap, row_number() OVER byKind AS place, sum(price) OVER byKind AS running
     FROM many WHERE id < 1000 + ? WINDOW byKind AS (PARTITION BY kind ORDER BY made)) AS ranked`,
  `SELECT date_trunc('month', made), count(DISTINCT code), sum(CASE WHEN kind IN ('kind 2', 'kind 3') THEN price END)
   FROM many WHERE title LIKE '%called%1%' AND made BETWEEN '2023-12-01' AND '2024-03-01' AND id > ? GROUP BY 1`,
  `WITH dear AS (SELECT code, avg(price) AS mean FROM few WHERE id > ? GROUP BY code HAVING count(*) > 0)
   SELECT count(*), count(mean) FROM many LEFT JOIN dear ON many.code = dear.code
   WHERE EXISTS (SELECT 1 FROM few WHERE few.id = many.id AND few.size > 9) AND price < (SELECT max(price) FROM few)`,
  "SELECT * FROM many WHERE size < 3 AND id > ? ORDER BY title, price LIMIT 9000",
];

/** Writes the tables `few` and `many` into `folder`. */
export function writeSample(folder: string): CatalogSnapshot {
  const schema = readSchema(schemaOf("few", COLUMNS));
  const tableIndexConfig = { invertedIndexColumns: ["id"] };
  const config = readTableConfig({ tableName: "few", tableType: "OFFLINE", tableIndexConfig });
  const writer = writerFor(blueprintOf(schema, config), folder, "sample");
  for (const [index, { valueAt }] of COLUMNS.entries()) {
    for (let row = 0; row < ROW_COUNT; row++) writer.buffers[index].append(valueAt(row));
  }
  writer.flush();
  const [{ fileName, columns }] = writer.written;
  const tableOf = (name: string, count: number) => {
    const segments = new Array(count).fill({ name, path: join(folder, fileName), rowCount: ROW_COUNT });
    const summaries = segments.slice(1).reduce((merged) => mergeSummaries(merged, columns), columns);
    return [name, snapshotOf({ schema, config: { ...config, name }, summaries }, segments)] as const;
  };
  return { tables: new Map([tableOf("few", 1), tableOf("many", REPEAT_COUNT)]) };
}
