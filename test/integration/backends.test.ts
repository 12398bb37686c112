// Two controllers over a real PostgreSQL, with segments in a real S3 server.
import { expect, spyOn, test } from "bun:test";
import { rmSync } from "node:fs";
import { PostgresDatabase } from "../../src/catalog/postgres.ts";
import { freePort, startPostgres, startS3 } from "../support/backends.ts";
import { eventually, numbersCsv, schemaOf } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const SUM = "SELECT COUNT(*), SUM(n) FROM numbers";
const answerAfter = (loadCount) => [[loadCount * 1000, loadCount * 499_500]];

test("a cluster outlives a controller, its database, and every server's disk", async () => {
  await using postgres = await startPostgres();
  await using s3 = await startS3();
  const store = { "solera.store": "s3://segments/test", "solera.store.s3.endpoint": s3.endpoint };
  const set = { controller: { "solera.catalog": postgres.url, ...store } };
  await using cluster = await startCluster({ controllers: 2, servers: 1, set, env: s3.env });
  await cluster.add("server", "--store", store["solera.store"], "--set", `solera.store.s3.endpoint=${s3.endpoint}`);
  const [first, second] = cluster.controllers.map((controller) => cluster.clientOf(cluster.brokers[0], controller));

  // Both take writes at once, and each sees the other's.
  const rivals = [first, second].map(({ controller }) =>
    controller("POST /schemas?override=false", schemaOf("once", { n: "INT" })),
  );
  expect((await Promise.all(rivals)).map(({ status }) => status).sort()).toEqual([200, 409]);
  await first.createTable("numbers", { n: "INT" });
  const uploads = [first, second, first, second].map(({ upload }) => upload("numbers", numbersCsv(1000)));
  expect((await Promise.all(uploads)).map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(await first.rows(SUM)).toEqual(answerAfter(4));
  expect(await s3.keys()).toHaveLength(4);

  await cluster.controllers[0].stop("SIGKILL");
  expect((await second.upload("numbers", numbersCsv(1000))).status).toBe(200);
  expect(await second.rows(SUM)).toEqual(answerAfter(5));

  await postgres.stop();
  expect((await second.controller("DELETE /tables/numbers")).status).toBe(503);
  expect((await second.controller("POST /sql", { sql: SUM })).body.resultTable.rows).toEqual(answerAfter(5));
  await postgres.start();
  await eventually(async () => (await second.controller("DELETE /schemas/once")).status === 200);

  for (const server of cluster.servers) {
    await server.stop("SIGKILL");
    rmSync(server.folder, { recursive: true });
  }
  await Promise.all(cluster.servers.map((server) => server.start()));
  expect(await second.rows(SUM)).toEqual(answerAfter(5));

  await expect(cluster.add("controller", "--store", cluster.folder)).rejects.toThrow(
    "segments are in s3://segments/test",
  );
  await second.controller("DELETE /tables/numbers");
  await eventually(async () => (await s3.keys()).length === 0);
});

test("controllers that are given no store share the folder of the first", async () => {
  await using postgres = await startPostgres();
  const set = { controller: { "solera.catalog": postgres.url } };
  await using cluster = await startCluster({ controllers: 2, servers: 1, set });
  const clients = cluster.controllers.map((controller) => cluster.clientOf(cluster.brokers[0], controller));
  await cluster.createTable("numbers", { n: "INT" });
  for (const { upload } of clients) expect((await upload("numbers", numbersCsv(1000))).status).toBe(200);

  const [server] = cluster.servers;
  await Promise.all([cluster.controllers[0].stop("SIGKILL"), server.stop("SIGKILL")]);
  rmSync(server.folder, { recursive: true });
  await server.start();
  expect(await clients[1].rows(SUM)).toEqual(answerAfter(2));
});

test("the rest of a long transaction is not run on a new connection", async () => {
  await using postgres = await startPostgres();
  const inserts = Array.from({ length: 500 }, (_, n) => ["INSERT INTO numbers VALUES (?)", [n]]);
  const database = new PostgresDatabase(postgres.url);
  const witness = new PostgresDatabase(postgres.url);
  database.run([["CREATE TABLE numbers (n INTEGER)", []]]);
  database.begin();
  // The caller is slow to close the connection, as on a busy machine.
  const close = spyOn(database, "close").mockImplementation(() => {});
  expect(() => database.run([["SELECT pg_terminate_backend(pg_backend_pid())", []], ...inserts])).toThrow("be used");
  await Bun.sleep(1000);
  close.mockRestore();
  expect(witness.run([["SELECT count(*) FROM numbers", []]])).toEqual([{ count: 0 }]);
  for (const connection of [database, witness]) connection.close();
});

test("a transaction waits for the disk even where the database would not", async () => {
  await using postgres = await startPostgres();
  const database = new PostgresDatabase(postgres.url);
  for (const [given, used] of Object.entries({ off: "on", remote_apply: "remote_apply" })) {
    database.run([[`SET synchronous_commit = ${given}`, []]]);
    database.begin();
    expect(database.run([["SHOW synchronous_commit", []]])).toEqual([{ synchronous_commit: used }]);
    database.commit();
  }
  database.close();
});

test("an option that the client refuses is an error at once", () => {
  const database = new PostgresDatabase(`postgres://127.0.0.1:${freePort()}/postgres?target_session_attrs=wrong`);
  expect(() => database.begin()).toThrow("target_session_attrs");
});

test("a late call to wake up is not taken for silence", async () => {
  await using postgres = await startPostgres();
  const database = new PostgresDatabase(postgres.url);
  const wait = spyOn(Atomics, "wait").mockReturnValueOnce("ok");
  expect(database.run([["SELECT 7 AS n FROM pg_sleep(0.05)", []]])).toEqual([{ n: 7 }]);
  wait.mockRestore();
  database.close();
});
