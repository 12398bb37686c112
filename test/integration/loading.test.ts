// Loads as a user makes them: from folders, pipes and S3, and onto a disk that fills or a node that is killed.
import { expect, test } from "bun:test";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { startS3 } from "../support/backends.ts";
import { configOf, eventually, numbersCsv } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";
import { Workspace } from "./processes.ts";

test("solera load takes folders, patterns and pipes, and adds a file only once unless told", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  const load = (...words) => workspace.run("load", "--controller", node.controllerUrl, ...words);
  mkdirSync(join(workspace.folder, "visits/2026"), { recursive: true });
  workspace.write("visits/a.csv", "id,zip\n1,10115\n");
  workspace.write("visits/2026/b.csv", "ID,zip,note\n2,N1 9GU,late\n");
  workspace.write("visits/_SUCCESS", "");
  expect((await load("visits")).stdout).toMatch(/ID +LONG\n +zip +STRING\n +note +STRING\n$/);
  const ids = async () => (await node.rows("SELECT id FROM visits ORDER BY id")).flat();

  expect(await load("visits/*.csv")).toMatchObject({ code: 0, stdout: expect.stringContaining("is already in") });
  expect(await ids()).toEqual([1, 2]);
  await load("visits/*.csv", "--append");
  expect(await ids()).toEqual([1, 1, 2]);
  await load("visits", "--replace");
  expect(await ids()).toEqual([1, 2]);

  await load("visits/a.csv", "--schema", "zip=STRING");
  workspace.write(
    "b.json",
    JSON.stringify({ schemaName: "any", metricFieldSpecs: [{ name: "zip", dataType: "DOUBLE" }] }),
  );
  expect((await load("visits/a.csv", "--table", "b", "--schema", "b.json")).stdout).toEndWith("  zip  DOUBLE\n");
  expect(await node.rows("SELECT a.zip, b.zip FROM a, b")).toEqual([["10115", 10115]]);
  expect((await load("visits/a.csv", "--table", "c", "--schema", "zap=INT")).stderr).toContain("no column zap");

  workspace.stdin = Buffer.from('{"n": 4}\n{"n": 5}\n');
  const sql = "SELECT sum(n) + (SELECT count(*) FROM visits) AS total FROM stdin";
  expect((await workspace.run("query", "--format", "csv", sql, "-", "visits")).stdout).toMatch(/^total\s+11\s+$/);
});

test("S3 is read with the user's credentials, and by a node only where its operator allows", async () => {
  await using s3 = await startS3();
  await using workspace = new Workspace();
  workspace.env = { ...s3.env, AWS_ENDPOINT_URL: s3.endpoint, AWS_ENDPOINT_URL_S3: undefined };
  for (const [n, key] of ["open/1.csv", "open/2.csv", "opener/3.csv"].entries()) await s3.put(key, `n\n${n}\n`);
  const allowed = "solera.ingest.allowed.uris=s3://segments/open";
  const node = await workspace.start("--set", allowed, "--set", `solera.store.s3.endpoint=${s3.endpoint}`);
  await workspace.run("load", "--controller", node.controllerUrl, "s3://segments/open");
  const from = async (key) =>
    (await node.controller(`POST /ingestFromURI?tableNameWithType=open_OFFLINE&sourceURIStr=s3://segments/${key}`))
      .status;
  const keys = ["open/2.csv", "opener/3.csv", "open/../opener/3.csv", "open/none.csv"];
  expect(await Promise.all(keys.map(from))).toEqual([200, 403, 400, 400]);
  expect(await node.rows('SELECT n FROM "open" ORDER BY n')).toEqual([[0], [1], [1]]);
});

test("a full disk fails the load that meets it, and loses nothing that was acknowledged", async () => {
  await using workspace = new Workspace();
  let node = await workspace.start();
  await node.createTable("numbers", { n: "INT" });
  const limitFiles = (bytes) => Bun.$`prlimit --pid ${node.pid} --fsize=${bytes}:`;
  const count = async () => (await node.rows("SELECT count(*) FROM numbers"))[0][0];
  await node.upload("numbers", numbersCsv(1000));

  // Each limit stops another write: of the upload, of the segment, of the catalog.
  for (const [bytes, rowCount] of [
    [100, 1000],
    [100, 3],
    [4000, 3],
  ]) {
    await limitFiles(bytes);
    expect((await node.upload("numbers", numbersCsv(rowCount))).status).toBeGreaterThanOrEqual(400);
    expect(await count()).toBe(1000);
  }
  await limitFiles("unlimited");
  expect((await node.upload("numbers", numbersCsv(5))).status).toBe(200);
  await node.stop("SIGKILL");
  node = await workspace.start();
  expect(await count()).toBe(1005);
  expect(readdirSync(join(workspace.folder, "solera-data/segments"))).toHaveLength(2);
});

test("a node that is killed at any step of a replacing load has the old rows or the new", async () => {
  await using workspace = new Workspace();
  let node = await workspace.start();
  await node.createTable("numbers", { n: "INT" });
  const filesIn = (folder) => readdirSync(join(workspace.folder, "solera-data", folder)).length;
  const count = async () => (await node.rows("SELECT count(*) FROM numbers"))[0][0];
  const steps = [() => filesIn("temporary") > 0, () => filesIn("segments") > 1, async () => (await count()) > 10];
  for (const isReached of steps) {
    const path = "POST /ingestFromFile?tableNameWithType=numbers_OFFLINE&mode=replace";
    await node.controller(path, numbersCsv(10));
    await eventually(() => filesIn("segments") === 1);
    let isAcknowledged = false;
    const loading = node.controller(path, numbersCsv(500_000)).then(() => {
      isAcknowledged = true;
    }, String);
    await eventually(async () => isAcknowledged || (await isReached()));
    await node.stop("SIGKILL");
    await loading;
    node = await workspace.start();
    expect(isAcknowledged || isReached === steps[2] ? [500_000] : [10, 500_000]).toContain(await count());
    expect([filesIn("temporary"), filesIn("segments")]).toEqual([0, 1]);
  }
});

test("a cluster's reload partitions and indexes the rows that it has", async () => {
  await using cluster = await startCluster({ servers: 2 });
  const { client } = cluster;
  await client.createTable("numbers", { n: "INT" });
  await client.upload("numbers", numbersCsv(20_000));
  const segmentPartitionConfig = { columnPartitionMap: { n: { functionName: "Murmur", numPartitions: 4 } } };
  const tableIndexConfig = { segmentPartitionConfig, invertedIndexColumns: ["n"] };
  await client.controller("PUT /tables/numbers", { ...configOf("numbers"), tableIndexConfig });
  expect((await client.controller("POST /segments/numbers/reload")).status).toBe(200);
  expect(await client.rows("SELECT count(*), count(DISTINCT $segmentName) FROM numbers")).toEqual([[20_000, 4]]);
  const [[, plan]] = await client.rows("EXPLAIN ANALYZE SELECT n FROM numbers WHERE n = 77");
  expect(plan).toMatch(/actual 1 rows.*1 of its segments by index/);
});
