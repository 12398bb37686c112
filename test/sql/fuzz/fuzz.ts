// Compares Solera with DuckDB on random queries. Takes the first seed, the number of queries and their depth.
import { describeDifference } from "../../../bench/answers/compare.ts";
import { connectToDuckDb, rowsOf } from "../../../bench/answers/duckdb.ts";
import { generateRows, Random } from "../../../bench/workloads/generate.ts";
import { createDuckDbTable } from "../runner/duckdb-table.ts";
import { TestDatabases } from "../runner/variants.ts";
import { QueryMaker, TABLES, TEXTS } from "./queries.ts";

const [firstSeed = 0, queryCount = 500, depth = 2] = process.argv.slice(2).map(Number);
const database = new TestDatabases();
const duckDb = await connectToDuckDb();
// DuckDB is a plainer reference without its optimizer, and these tables are tiny.
await duckDb.run("SET threads = 1; PRAGMA disable_optimizer");
for (const [index, name] of TABLES.entries()) await addTable(name, 4 * 3 ** index, 0.1 * index);

let faultCount = 0;
let skipCount = 0;
for (let seed = firstSeed; seed < firstSeed + queryCount; seed++) {
  const sql = new QueryMaker(new Random(String(seed))).query(depth);
  const expected = await duckDb.run(sql).then(rowsOf, () => undefined);
  const fault = expected && (await firstFault(sql, expected));
  if (fault) console.log(`seed ${seed}: ${sql}\n  ${fault}`);
  faultCount += Number(Boolean(fault));
  skipCount += Number(!expected);
}
console.log(`${faultCount} of ${queryCount} queries differ; DuckDB refused ${skipCount}`);
database.close();
process.exit(faultCount === 0 ? 0 : 1);

async function firstFault(sql, rows) {
  for (const { variant, query } of database.variants()) {
    const fault = await query(sql).then(
      (result) => describeDifference(result.rows, { rows, orderedColumns: [] }),
      (error) => `${error.code}: ${error.message}`,
    );
    if (fault) return `${variant}: ${fault}`;
  }
}

async function addTable(name, rowCount, nullShare) {
  const columns = {
    a: ["INT", (random) => random.orNull(nullShare, random.below(7))],
    b: ["LONG", (random, row) => random.orNull(nullShare / 2, row - random.below(2))],
    d: ["DOUBLE", (random) => random.orNull(nullShare, random.below(12) / 4)],
    s: ["STRING", (random) => random.orNull(nullShare, random.pick(TEXTS))],
  };
  const declarations = Object.entries(columns)
    .map(([column, [type]]) => `${column} ${type}`)
    .join(", ");
  const rows = [...generateRows(name, { rowCount, columns })];
  database.addTable(name, declarations, rows, { segmentRows: 10 });
  await createDuckDbTable(duckDb, { name, columns: declarations, makeRows: () => rows });
}
