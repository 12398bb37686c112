// Queries on a pretend cluster whose network damages one thing in each: a plan, a header, a filter or a chunk.
import { afterAll, expect, test } from "bun:test";
import { seal, unseal } from "../../src/network/sealed.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { QueryMaker } from "../sql/fuzz/queries.ts";
import { makeTables } from "../sql/fuzz/tables.ts";
import { declarationsOf } from "../sql/fuzz/trial.ts";
import { readAnswer } from "../support/database.ts";
import { PretendCluster } from "../support/pretend-cluster.ts";
import { settingsOf } from "../support/settings.ts";
import { damageBytes, damageData, faultOfError, faultsIn, TIMEOUT_MS } from "./damage.ts";

const world = makeTables(2, "small");
const cluster = new PretendCluster({ scale: 1e5 });
for (const table of world.tables) cluster.addTable(table.name, declarationsOf(table), table.rows);

/** Is given each thing that crosses the network, and may change it. */
let meddle = () => {};
function carried(kind, data) {
  const copy = unseal(seal(data));
  meddle(kind, copy);
  return copy;
}

const network = {
  selfId: "x",
  lostNodes: () => [],
  runSlot: async (work, signal) => engine.runSlot({ ...work, stages: carried("plan", work.stages) }, signal),
  openMailbox(_nodeId, request) {
    const stream = engine.openMailbox({ ...request, filters: carried("filters", request.filters) });
    // The last stage's rows are already encoded, and are passed on unread.
    if (request.key.stageId === 1) return stream;
    const header = stream.header.then((sent) => carried("header", sent));
    header.catch(() => {});
    const next = async () => {
      const chunk = await stream.next();
      if (chunk) meddle("chunk", chunk.bytes);
      return chunk;
    };
    return { ...stream, header, next };
  },
};
const engine = await startEngine({ threadCount: 2, memoryBytesMax: 2 ** 30, network });
await engine.publish(cluster.snapshot());
afterAll(() => engine.close().then(() => cluster.close()));

/** Runs a query once to count the things of that kind, and again to damage one. */
async function damagedRun(random, seed, kind) {
  const { sql, isSse } = new QueryMaker(world, `stages ${seed}`, 0).question();
  const run = (options) => {
    const settings = settingsOf(Object.entries({ useMultistageEngine: `${!isSse}`, ...options }));
    return readAnswer(engine.run({ sql, settings })).then(
      () => undefined,
      (error) => error,
    );
  };
  const isWanted = (given, data) => given === kind && data.length !== 0;
  let count = 0;
  meddle = (given, data) => (count += Number(isWanted(given, data)));
  const ownError = await run({ timeoutMs: "60000" });
  expect(ownError && faultOfError(ownError)).toBeUndefined();
  if (ownError || count === 0) return {};
  let left = random.below(count);
  let change = "";
  meddle = (given, data) => {
    if (isWanted(given, data) && left-- === 0)
      change = kind === "chunk" ? damageBytes(random, data) : damageData(random, data);
  };
  const error = await run({ timeoutMs: kind === "plan" ? "1000" : "60000" });
  return { isDamaged: left < 0, error, description: `${sql}; ${change}: ${error?.message}` };
}

async function faultsOfDamaging(kind, caseCount, faultOf) {
  let damagedCount = 0;
  const faults = await faultsIn(caseCount, async (random, seed) => {
    const { isDamaged, error, description } = await damagedRun(random, seed, kind);
    damagedCount += Number(isDamaged ?? false);
    return error && faultOf(error) && description;
  });
  expect(damagedCount).toBeGreaterThan(5);
  return faults;
}

test(
  "a damaged chunk gives an answer or a clear error",
  async () => {
    const faultOf = (error) => !error.message.includes("batch that is malformed") && faultOfError(error);
    expect(await faultsOfDamaging("chunk", 100, faultOf)).toEqual([]);
  },
  TIMEOUT_MS,
);

test("damage to the text of a plan, a header or a filter is refused", async () => {
  const sealed = Buffer.from(seal(cluster.snapshot()));
  const faults = await faultsIn(500, (random) => {
    const bytes = Buffer.from(sealed);
    damageBytes(random, bytes);
    if (!bytes.equals(sealed)) expect(() => unseal(bytes.toString())).toThrow("is damaged");
  });
  expect(faults).toEqual([]);
  expect(unseal(sealed.toString())).toEqual(cluster.snapshot());
});

// What follows passes the checksum, as the mistakes of a faulty node would.

test.each(["header", "filters"])(
  "a wrong %s never leads a kernel out of its buffers",
  async (kind) => {
    const faultOf = ({ code, message }) => code === "timeout" || /A kernel|RuntimeError/.test(message);
    expect(await faultsOfDamaging(kind, 80, faultOf)).toEqual([]);
  },
  TIMEOUT_MS,
);

test(
  "a wrong plan ends its query by the deadline, and the node frees its memory and goes on",
  async () => {
    await faultsOfDamaging("plan", 40, () => false);
    meddle = () => {};
    const { rows } = await readAnswer(
      engine.run({ sql: "SELECT count(DISTINCT k) FROM most", settings: settingsOf([]) }),
    );
    expect(rows).toEqual([[world.tables.at(-1).rows.length]]);
    while (engine.memoryBytesUsed() > 0) await Bun.sleep(10);
  },
  TIMEOUT_MS,
);
