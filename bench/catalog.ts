// `bun bench/catalog.ts [SEGMENTS]`: what a catalog of 100 servers and a million segments costs each node.
// The catalog, its messages, the placement and the planner are the real ones. There are no segment files or sockets.
import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import { Catalog } from "../src/catalog/catalog.ts";
import { CatalogCopy, Kind } from "../src/catalog/copy.ts";
import { type Member, placementsOf } from "../src/catalog/members.ts";
import { Snapshots } from "../src/catalog/snapshots.ts";
import { assign, recordFiles } from "../src/controller/assignments.ts";
import { assert } from "../src/errors/errors.ts";
import { messagesOf } from "../src/membership/wire.ts";
import { FollowResponseSchema } from "../src/rpc/generated/solera/catalog/v1/catalog_pb.ts";
import { startEngine } from "../src/schedule/engine.ts";
import { defaultSettings } from "../src/settings/settings.ts";

const SERVER_COUNT = 100;
const TABLE_COUNT = 100;
const SEGMENT_ROWS = 1_000_000;

const segmentsPerTable = Number(process.argv[2] ?? 1_000_000) / TABLE_COUNT;
const tables = Array.from({ length: TABLE_COUNT }, (_, index) => `t${index}`);
const folder = mkdtempSync(join(tmpdir(), "solera-bench-"));
const catalog = Catalog.open(folder);
const copy = new CatalogCopy();
const snapshots = new Snapshots(copy);
const engine = await startEngine({ threadCount: 1 });

try {
  for (let index = 0; index < SERVER_COUNT; index++) addServer(`Server_10.0.0.${index}_8097`);
  for (const table of tables) addTable(table);
  await measure("a broker joins", follow);
  await measure("plan a scan of one table", () => plan("SELECT SUM(n) FROM t0"));
  await measure("plan a join of two", () => plan("SELECT COUNT(*) FROM t0 JOIN t1 ON t0.n = t1.n"));
  await measure("a segment is added and loaded", () => addSegments("t0", 1));
  await measure("  a broker follows that", follow);
  await measure("a server joins", () => {
    addServer("Server_10.0.1.0_8097");
    const counts = tables.map((table) => catalog.transaction(() => assign(catalog, catalog.table(table).config)));
    return `${counts.reduce((sum, count) => sum + count)} segments move`;
  });
  await measure("  a broker follows that", follow);
} finally {
  await engine.close();
  catalog.close();
  rmSync(folder, { recursive: true });
}

async function measure(name: string, work: () => unknown): Promise<void> {
  const before = process.cpuUsage();
  const note = await work();
  const { user, system } = process.cpuUsage(before);
  console.log(`${name.padEnd(32)} ${String(Math.round((user + system) / 1000)).padStart(6)} ms of CPU  ${note ?? ""}`);
}

function addServer(id: string): void {
  const address = { host: "localhost", port: 0, rpcUrl: "" };
  const member: Member = {
    id,
    role: "server",
    ...address,
    tags: ["DefaultTenant_OFFLINE"],
    isWorker: true,
    state: "live",
  };
  catalog.putDocument(Kind.node, id, member);
}

function addTable(table: string): void {
  catalog.putSchema({ schemaName: table, dimensionFieldSpecs: [{ name: "n", dataType: "LONG" }] });
  catalog.createTable({ tableName: table, tableType: "OFFLINE", segmentsConfig: { replication: 2 } });
  addSegments(table, segmentsPerTable);
}

/** As a load does it, with every server's report of its new files. */
function addSegments(table: string, count: number): void {
  catalog.transaction(() => {
    const firstMs = Date.now();
    const fileNames = Array.from({ length: count }, (_, index) => {
      const fileName = `${randomUUID()}-0-0.segment`;
      const ranges = { n: [String(index * SEGMENT_ROWS), String((index + 1) * SEGMENT_ROWS)] };
      const file = { fileName, rowCount: SEGMENT_ROWS, byteLength: 40_000_000, ranges };
      catalog.putDocument(Kind.segments(table), fileName, {
        name: `${table}_${firstMs + index}`,
        createdMs: firstMs + index,
        ...file,
      });
      return fileName;
    });
    assign(catalog, catalog.table(table).config);
    for (const name of fileNames) {
      for (const server of placementsOf(catalog, table).get(name)?.assigned ?? []) {
        recordFiles(catalog, server, { gained: [{ table, name }], lost: [] });
      }
    }
  });
}

/** The controller's side and the broker's, up to a snapshot on its engine's thread. */
async function follow(): Promise<string> {
  const changes = catalog.store.changesSince(copy.version);
  assert(changes, "something to have changed");
  let byteCount = 0;
  for (const message of messagesOf(catalog.store.catalogId, changes)) {
    byteCount += toBinary(FollowResponseSchema, create(FollowResponseSchema, message)).length;
  }
  copy.apply(changes);
  await engine.publish(snapshots.current());
  await plan("SELECT 1");
  return `${changes.entries.length} documents, ${byteCount} bytes`;
}

async function plan(sql: string): Promise<void> {
  const running = engine.run({ sql: `EXPLAIN PLAN FOR ${sql}`, settings: { ...defaultSettings, timeoutMs: 600_000 } });
  let event = await running.next();
  while (event.kind !== "end") event = await running.next();
  assert(!event.error, `a plan, not "${event.error?.message}"`);
}
