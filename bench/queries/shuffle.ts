// How fast a hash exchange moves rows between servers.
import { join } from "node:path";
import { elapsedMs, median } from "../measure.ts";
import type { GeneratedTable } from "../workloads/generate.ts";
import { writeTable } from "../workloads/workload.ts";
import { WARM_UP_RUNS } from "./benchmark.ts";
import { readReply, type SoleraProcess } from "./solera.ts";

const KEY_COUNT = 1000;
const PAYLOAD = ["a", "b", "c", "d", "e", "f", "g"];
const ROW_COUNT = 4 * 2 ** 20;
/** An INT and the doubles. */
const ROW_BYTES = 4 + 8 * PAYLOAD.length;

const TABLES: Readonly<Record<string, GeneratedTable>> = {
  shuffle_rows: {
    rowCount: ROW_COUNT,
    columns: {
      k: ["INT", (random) => random.below(KEY_COUNT)],
      ...Object.fromEntries(PAYLOAD.map((name) => [name, ["DOUBLE", (random) => random.below(100) + 0.5]])),
    },
  },
  shuffle_keys: { rowCount: KEY_COUNT, columns: { k: ["INT", (_, row) => row], v: ["INT", (_, row) => row % 7] } },
};

/** The join is small and every row matches. The sum starts from the other side, so no part of it can be made early. */
const SQL = `SELECT /*+ joinOptions(left_distribution_type='hash', right_distribution_type='hash') */
  COUNT(*), MAX(v + ${PAYLOAD.join(" + ")}) FROM shuffle_rows JOIN shuffle_keys USING (k)`;

/** The time is the whole query's, with its scan and join. */
export async function timeShuffle(
  cluster: SoleraProcess,
  serverCount: number,
  folder: string,
  runCount: number,
): Promise<void> {
  for (const [name, table] of Object.entries(TABLES)) {
    await cluster.load(await writeTable(name, table, join(folder, `${name}-${table.rowCount}.csv`)));
  }
  const samples: number[] = [];
  for (let run = 0; run < WARM_UP_RUNS + runCount; run++) samples.push(await elapsedMs(() => shuffle(cluster)));
  const shuffleMs = median(samples.slice(WARM_UP_RUNS));
  const megabytes = (ROW_COUNT * ROW_BYTES) / 1e6;
  const rate = (1000 * megabytes) / shuffleMs;
  console.log(
    `\nA shuffle of ${Math.round(megabytes)} MB took ${Math.round(shuffleMs)} ms: ${Math.round(rate)} MB/s, ` +
      `of which ${Math.round(rate * (1 - 1 / serverCount))} MB/s went between processes`,
  );
}

async function shuffle(cluster: SoleraProcess): Promise<void> {
  const { rows } = readReply(await cluster.ask({ name: "shuffle", sql: SQL, notes: new Map(), remarks: [] }));
  if (Number(rows[0][0]) !== ROW_COUNT) throw new Error(`The shuffle gave ${rows[0][0]} of ${ROW_COUNT} rows.`);
}
