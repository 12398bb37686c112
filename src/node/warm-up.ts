// Runs sample queries on a node that has just started, since code runs several times slower until it is compiled.
// They pass no gate, are in no log or metric, and wait while the node has real work.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Broker } from "../broker/broker.ts";
import { brokerRoutes } from "../broker/routes.ts";
import type { Engine, QueryRequest } from "../schedule/engine-api.ts";
import { defaultSettings } from "../settings/settings.ts";

const ROUND_COUNT = 2;
const QUIET_MS = 50;
const BODY_BYTES_MAX = 2 ** 16;

/** Throws if a query fails. */
export async function warmUp(engine: Engine, signal: AbortSignal): Promise<void> {
  // A client that has been waiting for the node asks at once, and goes first.
  await sleep(QUIET_MS);
  if (!(await becomesIdle(engine, signal))) return;
  const { SAMPLE_QUERIES, writeSample } = await import("./sample.ts");
  const folder = mkdtempSync(join(tmpdir(), "solera-warm-up-"));
  const remove = () => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  try {
    const sample = writeSample(folder);
    const run = (request: QueryRequest) => engine.run({ ...request, sample });
    const routes = brokerRoutes(new Broker("warm-up", { run }, () => defaultSettings), BODY_BYTES_MAX);
    const ask = async (sql: string) => {
      const reply = await routes.request("/query", { method: "POST", body: JSON.stringify({ sql }) });
      const text = await reply.text();
      if (reply.headers.get("x-pinot-error-code") !== "-1") throw new Error(text);
    };
    for (let round = 0; round < ROUND_COUNT; round++) {
      for (const sql of SAMPLE_QUERIES) {
        if (!(await becomesIdle(engine, signal))) return;
        // Each thread compiles its own code, and queries that come together get different leads.
        await Promise.all(Array.from({ length: engine.threadCount }, () => ask(sql.replace("?", String(round)))));
      }
    }
    engine.rest();
  } finally {
    process.off("exit", remove);
    remove();
  }
}

/** False if the node stops first. */
async function becomesIdle(engine: Engine, signal: AbortSignal): Promise<boolean> {
  while (engine.idleMs() < QUIET_MS && !signal.aborted) await sleep(QUIET_MS);
  return !signal.aborted;
}
