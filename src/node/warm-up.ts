// Runs sample queries before a node is ready, since code runs several times slower until it is compiled.
// They pass no gate, and are in no log or metric.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Broker } from "../broker/broker.ts";
import { brokerRoutes } from "../broker/routes.ts";
import { log } from "../log/log.ts";
import type { Engine, QueryRequest } from "../schedule/engine-api.ts";
import { defaultSettings } from "../settings/settings.ts";

const ROUND_COUNT = 2;
const BODY_BYTES_MAX = 2 ** 16;

/** A node that cannot warm up, as on a full disk, is only slower at first. */
export async function warmUp(engine: Engine): Promise<void> {
  await runSamples(engine).catch(({ message }) => log.warn({ error: message }, "The warm-up failed."));
}

async function runSamples(engine: Engine): Promise<void> {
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
