import { basename } from "node:path";
import { INT, STRING } from "../../src/columns/types.ts";
import { MailboxAllowance } from "../../src/mailbox/allowance.ts";
import { createNetwork } from "../../src/network/network.ts";
import { stageRoutes } from "../../src/network/routes.ts";
import { startRpcServer } from "../../src/rpc/server.ts";
import { dispatch } from "../../src/schedule/dispatch.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { defaultSettings, readStartupSettings } from "../../src/settings/settings.ts";
import { TestDatabase } from "../support/database.ts";

export const ID = { id: 1, name: "id", type: INT };
export const NAME = { id: 2, name: "name", type: STRING };
export const nameOf = (id) => (id % 11 === 0 ? null : `the name of number ${id}`);

/** Servers `a` and `b` over a table of the numbers below `rowCount`, in a scrambled order. */
export async function startServers(rowCount) {
  const database = new TestDatabase();
  const rows = Array.from({ length: rowCount }, (_, index) => (index * 7919) % rowCount).map((id) => [id, nameOf(id)]);
  database.addTable("numbers", "id INT, name STRING", rows, { segmentRows: rowCount / 4 });
  const table = database.catalog.snapshot().tables.get("numbers");
  const stack = new AsyncDisposableStack();
  stack.defer(() => database.close());
  const nodes = [];
  for (const id of ["a", "b"]) {
    const network = createNetwork({ selfId: id, nodes: () => nodes });
    const engine = await startEngine({ threadCount: 2, network });
    const server = await startRpcServer({
      host: "127.0.0.1",
      routes: stageRoutes(engine, database.catalog.files.segments),
    });
    nodes.push({ id, rpcUrl: server.url, engine });
    stack.defer(() => server.close().then(() => engine.close().then(network.close)));
  }
  const segments = table.segments.map((segment) => ({ ...segment, path: basename(segment.path) }));
  const catalog = { tables: new Map([["numbers", { ...table, segments: [] }]]) };
  return { nodes, table, segments, catalog, close: () => stack.disposeAsync() };
}

/** A broker's network. `settings` override the startup settings by their names in the code. */
export function networkTo(nodes, settings = {}) {
  const network = createNetwork({
    selfId: "broker",
    nodes: () => nodes,
    settings: { ...readStartupSettings([]), ...settings },
  });
  return { ...network, [Symbol.dispose]: network.close };
}

export const on = (nodeId, plan) => ({ slot: { nodeId, index: 0 }, plan });
export const scanOf = (segments) => ({ kind: "scan", table: "numbers", columns: [ID, NAME], segments });
export const resultStage = (...workers) => ({ id: 1, columnIds: [1, 2], output: { kind: "broker" }, workers });

export function run(stages, { catalog }, network, settings = {}) {
  const allowance = new MailboxAllowance({ mailboxBytes: 0, mailboxBytesMax: 2 ** 30 });
  return dispatch(
    { stages, catalog, settings: { ...defaultSettings, ...settings }, arrivalMs: Date.now() },
    network,
    allowance,
  );
}

export async function readAll(supply) {
  let json = "";
  let readError = null;
  try {
    for (let chunk = await supply.take(); chunk; chunk = await supply.take()) json += Buffer.from(chunk.bytes);
  } catch (error) {
    readError = error;
  }
  return { rows: JSON.parse(`[${json.slice(1)}]`), ...(await supply.outcome(readError)) };
}
