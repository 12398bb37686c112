// Solera on Deno: the SQL files, one process with its commands, and a cluster that has both runtimes.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { BUN, DENO } from "../../bench/runtimes.ts";
import { Client } from "../../src/client/client.ts";
import { eventually, numbersCsv } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";
import { MAIN, Workspace } from "./processes.ts";

const ROW_COUNT = 50_000;

test("the SQL files", async () => {
  await using workspace = new Workspace();
  workspace.command = [...DENO, join(import.meta.dirname, "../sql/runner/script.ts")];
  const { stdout, stderr } = await workspace.run();
  expect(stderr).toBe("");
  const { answerCount, faults } = JSON.parse(stdout);
  expect(faults).toEqual([]);
  expect(answerCount).toBeGreaterThan(500);
}, 300_000);

test("one process, and the commands that use it", async () => {
  await using workspace = new Workspace();
  workspace.command = [...DENO, MAIN];
  workspace.env = { NO_COLOR: "1" };
  await Bun.$`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE -keyout node.key -out node.pem`
    .cwd(workspace.folder)
    .quiet();
  const secure = await workspace.start(
    "--set",
    "solera.tls.cert.file=node.pem",
    "--set",
    "solera.tls.key.file=node.key",
  );
  workspace.env.SOLERA_CA_FILE = "node.pem";
  const file = workspace.write("numbers.csv", numbersCsv(ROW_COUNT));
  const loaded = await workspace.run("load", file, "--controller", secure.controllerUrl);
  expect(loaded).toMatchObject({ stderr: "", code: 0 });
  expect(await secure.stop("SIGTERM")).toBe(0);
  expect((await workspace.run("query", "SELECT 1", "--broker", secure.brokerUrl)).stderr).toContain("solera start");

  const node = await workspace.start("--set", "pinot.broker.timeoutMs=600000");
  const { rows } = await new Client({ url: node.brokerUrl }).query("SELECT n FROM numbers");
  expect(rows.length).toBe(ROW_COUNT);
  expect((await node.controller("GET /console/main.js")).status).toBe(200);
  const taken = await workspace.run("start", "--broker-port", new URL(node.brokerUrl).port, "--controller-port", "0");
  expect(taken.stderr).toContain("is in use");

  const leaving = new AbortController();
  const body = JSON.stringify({ sql: "SELECT count(*) FROM numbers a, numbers b, numbers c WHERE a.n + b.n <> c.n" });
  fetch(`${node.brokerUrl}/query`, { method: "POST", body, signal: leaving.signal }).catch(() => {});
  const isRunning = async () => (await node.broker("GET /queries")).text.includes("numbers c");
  await eventually(isRunning);
  leaving.abort();
  await eventually(async () => !(await isRunning()));
  expect(node.output.stderr.split("\n").filter((line) => !/^($|\{|Deno\.serve: )/.test(line))).toEqual([]);
});

test("a cluster of both runtimes", async () => {
  await using cluster = await startCluster({ controllers: 0, brokers: 0, servers: 0 });
  cluster.runtime = DENO;
  const controller = await cluster.add("controller");
  const joining = [DENO, BUN].flatMap((runtime) => {
    cluster.runtime = runtime;
    return [cluster.add("server"), cluster.add("broker")];
  });
  await Promise.all(joining);
  await cluster.createTable("numbers", { n: "INT" });
  for (const _ of [1, 2]) expect((await cluster.client.upload("numbers", numbersCsv(ROW_COUNT))).status).toBe(200);
  await cluster.settled();
  const sql = "SELECT count(*), sum(a.n) FROM numbers a JOIN numbers b ON CAST(a.n AS STRING) = CAST(b.n AS STRING)";
  const expected = [[4 * ROW_COUNT, 2 * ROW_COUNT * (ROW_COUNT - 1)]];
  for (const broker of cluster.brokers) {
    const { body } = await cluster.clientOf(broker, controller).broker("POST /query", { sql });
    expect(body).toMatchObject({ exceptions: [], numServersQueried: 2, resultTable: { rows: expected } });
  }
  const relayed = await cluster.client.controller("POST /sql", { sql, queryOptions: "useMultistageEngine=true" });
  expect(relayed.body.resultTable.rows).toEqual(expected);
  expect([await cluster.brokers[0].stop(), await cluster.servers[0].stop(), await controller.stop()]).toEqual([
    0, 0, 0,
  ]);
});
