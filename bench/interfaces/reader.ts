// One runtime's program: asks each query through each interface that a program can use, and prints its timings.
import { tableFromIPC } from "apache-arrow";
import { Client } from "../../src/client/client.ts";
import { open } from "../../src/library/library.ts";
import { elapsedMs, median } from "../measure.ts";

export type Query = Readonly<{ sql: string; rowCount: number; runCount: number }>;
export type Job = Readonly<{ url: string; file: string; threads: number; queries: readonly Query[] }>;
/** By interface, each query's milliseconds. */
export type Timings = Record<string, number[]>;

const { url, file, threads, queries }: Job = JSON.parse(process.argv[2]);
const client = new Client({ url });
const database = await open({ threads });
await database.load("events", file);

function post(sql: string, accept: string): Promise<Response> {
  return fetch(`${url}/query`, { method: "POST", body: JSON.stringify({ sql }), headers: { accept } });
}

/** Each gives the number of rows that it has decoded. */
const interfaces: Record<string, (sql: string) => Promise<number>> = {
  "HTTP JSON": async (sql) => JSON.parse(await (await post(sql, "application/json")).text()).resultTable.rows.length,
  "HTTP Arrow": async (sql) =>
    tableFromIPC(await (await post(sql, "application/vnd.apache.arrow.stream")).bytes()).numRows,
  "Connect, as objects": async (sql) => (await client.query(sql)).rows.length,
  "library, as objects": async (sql) => (await database.query(sql)).rows.length,
  "library, as Arrow": async (sql) => (await database.arrow(sql)).numRows,
};

const timings: Timings = {};
for (const [name, read] of Object.entries(interfaces)) {
  timings[name] = [];
  for (const { sql, rowCount, runCount } of queries) {
    if ((await read(sql)) !== rowCount) throw new Error(`${name} did not give ${rowCount} rows.`);
    const samples: number[] = [];
    while (samples.length < runCount) samples.push(await elapsedMs(() => read(sql)));
    timings[name].push(median(samples));
  }
}
await database.close();
console.log(JSON.stringify(timings));
