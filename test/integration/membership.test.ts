// How nodes come into a cluster, and how they are given up.
import { expect, test } from "bun:test";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { eventually, numbersCsv, startTestNode } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const SUM = "SELECT COUNT(*), SUM(n) FROM numbers";
const ANSWER = [[2000, 999_000]];

test("the folder of one process grows into a cluster, which replaces a server that goes silent", async () => {
  await using cluster = await startCluster({ controllers: 0, brokers: 0, servers: 0 });
  const single = await startTestNode(join(cluster.folder, "controller-0"));
  await single.createTable("numbers", { n: "INT" });
  for (let count = 0; count < 2; count++) await single.upload("numbers", numbersCsv(1000));
  await single.close();

  await cluster.add("controller", "--set", "solera.cluster.silence.ms=2000");
  const [silent, other] = await Promise.all([cluster.add("server"), cluster.add("server"), cluster.add("broker")]);
  const { controller, broker, rows } = cluster.client;
  const holders = async () => {
    const { body } = await controller("GET /tables/numbers/externalview");
    return Object.values(body.OFFLINE).flatMap(Object.keys).sort().join();
  };
  await eventually(async () => (await holders()) === [silent.id, other.id].sort().join());
  await cluster.settled();
  expect(await rows(SUM)).toEqual(ANSWER);
  expect((await controller(`DELETE /instances/${silent.id}`)).status).toBe(409);

  silent.signal("SIGSTOP");
  await eventually(async () => (await holders()) === [other.id, other.id].join());
  await eventually(async () => (await broker("POST /query", { sql: SUM })).body.exceptions.length === 0);
  expect(await rows(SUM)).toEqual(ANSWER);
  expect((await controller("GET /liveinstances")).body.instances).not.toContain(silent.id);
  expect((await controller(`DELETE /instances/${silent.id}`)).status).toBe(200);
  expect((await controller("GET /instances")).body.instances).not.toContain(silent.id);

  silent.signal("SIGCONT");
  await eventually(async () => (await holders()).includes(silent.id));
  expect(await rows(SUM)).toEqual(ANSWER);
});

test("a controller refuses a node of another protocol version, and says why", async () => {
  await using cluster = await startCluster({ brokers: 0, servers: 0 });
  const headers = { "content-type": "application/json", "solera-protocol": "0" };
  const { body } = await cluster.client.controller("POST /solera.catalog.v1.CatalogService/Heartbeat", {}, headers);
  expect(body).toMatchObject({ code: "failed_precondition", message: expect.stringContaining("the same release") });
});

test("a query that only servers work on keeps its files, and its broker drains around it", async () => {
  await using cluster = await startCluster({ servers: 1 });
  const { controller, upload, brokerUrl } = cluster.client;
  await cluster.createTable("numbers", { n: "INT" });
  await upload("numbers", numbersCsv(3000));
  const files = () => readdirSync(join(cluster.servers[0].folder, "replicas")).filter((name) => /segment$/.test(name));
  const sql = "SET timeoutMs = 100000; SELECT a.n, b.n, c.n FROM numbers a, numbers b, numbers c";
  const stalled = connect(Number(new URL(brokerUrl).port), "localhost");
  stalled.write(`GET /query?sql=${encodeURIComponent(sql)} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
  await once(stalled, "readable");

  await controller("DELETE /segments/numbers");
  // Several rounds of heartbeats, any of which could release the file.
  await Bun.sleep(1500);
  expect(files()).toHaveLength(1);

  const exit = cluster.brokers[0].stop("SIGTERM");
  await eventually(async () => (await fetch(`${brokerUrl}/health`)).status === 503);
  stalled.destroy();
  expect(await exit).toBe(0);
  await eventually(() => files().length === 0);
});
