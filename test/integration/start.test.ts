// `solera start`: its flags, the demo, and what survives a stop or a crash.
import { expect, test } from "bun:test";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { eventually, ingestionPath, numbersCsv } from "../support/client.ts";
import { Workspace } from "./processes.ts";

test.each(["SIGTERM", "SIGINT", "SIGKILL"])("rows and config that were acknowledged outlast %s", async (signal) => {
  await using workspace = new Workspace();
  const first = await workspace.start();
  await first.createTable("numbers", { n: "LONG" });
  await first.controller("POST /cluster/configs", { "pinot.broker.default.query.limit": 3 });
  await first.upload("numbers", numbersCsv(100_000));
  expect(await first.stop(signal)).toBe(signal === "SIGKILL" ? 137 : 0);

  const second = await workspace.start();
  expect((await second.broker("GET /health")).body).toBe("OK");
  expect(await second.rows("SELECT count(*), sum(n) FROM numbers")).toEqual([[100_000, (100_000 * 99_999) / 2]]);
  expect((await second.controller("POST /sql", { sql: "SELECT n FROM numbers" })).body.numRowsResultSet).toBe(3);
});

test("a crash during an upload leaves the table as it was, and no litter", async () => {
  await using workspace = new Workspace();
  const dataFolder = join(workspace.folder, "data");
  const largeFiles = () =>
    readdirSync(dataFolder, { recursive: true }).filter((name) => statSync(join(dataFolder, name)).size > 1_000_000);
  const first = await workspace.start("--data-dir", dataFolder);
  await first.createTable("numbers", { n: "LONG" });
  await first.upload("numbers", numbersCsv(10));
  const neverEnding = new ReadableStream({ start: (body) => body.enqueue(Buffer.from(numbersCsv(300_000))) });
  const upload = first.controller(`POST ${ingestionPath("numbers")}`, neverEnding).catch(() => "cut off");
  await eventually(() => largeFiles().length > 0);
  await first.stop("SIGKILL");
  expect(await upload).toBe("cut off");

  const second = await workspace.start("--data-dir", dataFolder);
  expect(await second.rows("SELECT count(*) FROM numbers")).toEqual([[10]]);
  expect(largeFiles()).toEqual([]);
});

test("the demo answers its query, prints a curl line that works, and never doubles its rows", async () => {
  await using workspace = new Workspace();
  const answers = [];
  for (let run = 0; run < 2; run++) {
    const node = await workspace.start("--demo");
    const [, url, body] = await eventually(() => node.output.stdout.match(/^curl (\S+) -d '([^']+)'\n/m));
    const headers = { "Content-Type": "application/x-www-form-urlencoded" };
    const { rows } = (await (await fetch(url, { method: "POST", body, headers })).json()).resultTable;
    expect(rows.map((row) => row[3])).toEqual([1, 2, 1, 2, 1, 2]);
    const printed = node.output.stdout.split("\n").map((line) => line.split(/ {2,}/).join());
    for (const row of rows) expect(printed).toContain(row.join());
    expect(await node.rows("SELECT count(*) FROM demo_orders")).toEqual([[50_000]]);
    answers.push(rows);
    await node.stop("SIGTERM");
  }
  expect(answers[1]).toEqual(answers[0]);
});

test("--set wins over --config, and unknown keys are reported", async () => {
  await using workspace = new Workspace();
  const properties = "# Tuning\npinot.broker.default.query.limit = 2\nsolera.data.dir: mine\npinot.zk.server=x\n";
  const flags = ["--config", workspace.write("node.properties", properties), "--threads", "1"];
  const node = await workspace.start(...flags, "--set", "pinot.broker.default.query.limit=4", "--set", "typo=1");
  await node.createTable("numbers", { n: "INT" });
  await node.upload("numbers", numbersCsv(20));
  expect((await node.broker("POST /query/sql", { sql: "SELECT n FROM numbers" })).body.numRowsResultSet).toBe(4);
  expect(existsSync(join(workspace.folder, "mine"))).toBe(true);
  expect(node.output.stderr).toMatch(/pinot\.zk\.server is not a setting.*\n.*typo is not a setting/);
});

test("a second node cannot take a port or a data folder that is in use", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  const { port } = new URL(node.brokerUrl);
  expect(await workspace.run("start", "--broker-port", port, "--controller-port", "0", "--data-dir", "other")).toEqual({
    code: 1,
    stdout: "",
    stderr: `solera: Port ${port} is in use. Give the broker another with --broker-port.\n`,
  });
  expect(existsSync(join(workspace.folder, "other"))).toBe(false);
  const rival = await workspace.run("start", "--broker-port", "0", "--controller-port", "0");
  expect(rival).toMatchObject({ code: 1, stderr: expect.stringMatching(/^solera: .*solera-data.*\n$/) });
});

test("both ports turn away another origin's page", async () => {
  await using workspace = new Workspace();
  const node = await workspace.start();
  for (const headers of [{ Origin: "https://page.test" }, { Host: "page.test" }]) {
    expect((await node.broker("POST /query", { sql: "SELECT 1" }, headers)).status).toBe(403);
    expect((await node.controller("GET /tables", undefined, headers)).status).toBe(403);
  }
});
