// How nodes come into a cluster, and how they are given up.
import { expect, test } from "bun:test";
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
