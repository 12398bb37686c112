// REALTIME and hybrid tables, without Kafka: no broker is allowed, and rows are appended by hand.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { realtimeConfig } from "../../bench/kafka/server.ts";
import { readTableConfig } from "../../src/catalog/table-config.ts";
import { readStartupSettings } from "../../src/settings/settings.ts";
import { allowedBrokersOf, refusalOf } from "../../src/streams/allowed.ts";
import { freePort } from "../support/backends.ts";
import { configOf, eventually, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";

const folder = temporaryFolder();
const brokers = `127.0.0.1:${freePort()}`;
let node = null;
beforeAll(async () => {
  node = await startTestNode(folder, { "solera.stream.allowed.brokers": "kafka.invalid:9092" });
});
afterAll(async () => {
  await node.close();
  rmSync(folder, { recursive: true });
});

const streamOf = (stream) => readTableConfig(realtimeConfig("t", brokers, stream)).stream;
const append = (table, rows) => node.controller(`POST /tables/${table}/rows`, JSON.stringify(rows));

test("a stream config is read from either place, with Pinot's spellings", () => {
  const { tableIndexConfig, ...rest } = realtimeConfig("t", "a:1, [::1]:2", {
    "stream.kafka.consumer.prop.auto.offset.reset": "1d2h",
    "stream.kafka.isolation.level": "read_committed",
    "realtime.segment.flush.threshold.rows": "0",
    "realtime.segment.flush.threshold.segment.size": "1.5M",
    "realtime.segment.flush.threshold.time": "30m",
    "security.protocol": "SASL_SSL",
    "sasl.mechanism": "SCRAM-SHA-512",
    "sasl.jaas.config": 'a.Module required password="username=\\"x\\";" username="me";',
    "stream.kafka.fetch.timeout.millis": "5",
  });
  const ingestionConfig = { streamIngestionConfig: { streamConfigMaps: [tableIndexConfig.streamConfigs] } };
  const { stream, unrecognizedProperties } = readTableConfig({ ...rest, ingestionConfig });
  expect(stream).toEqual(readTableConfig({ ...rest, tableIndexConfig }).stream);
  expect(stream).toMatchObject({
    brokers: [
      { host: "a", port: 1 },
      { host: "::1", port: 2 },
    ],
    startPoint: { agoMs: 26 * 3_600_000 },
    readsCommitted: true,
    thresholds: { rowCount: 5_000_000, byteLength: 1.5 * 2 ** 20, spanMs: 1_800_000 },
    security: { tls: {}, sasl: { mechanism: "SCRAM-SHA-512", username: "me", password: 'username="x";' } },
  });
  expect(Object.values(unrecognizedProperties)).toEqual(["5"]);
});

test.each([
  [{ streamType: "kinesis" }, "kinesis is not supported"],
  [{ "stream.kafka.decoder.class.name": "a.SimpleAvroMessageDecoder" }, "is not supported"],
  [{ "stream.kafka.decoder.class.name": "a.CSVMessageDecoder" }, "header is required"],
  [{ "stream.kafka.broker.list": "nowhere" }, "must be host:port"],
  [{ "stream.kafka.consumer.prop.auto.offset.reset": "soon" }, "must be smallest"],
  [{ "realtime.segment.flush.threshold.time": "long" }, "such as 6h"],
  [{ "ssl.truststore.location": "trust.jks" }, "names a file"],
  [{ "security.protocol": "SASL_SSL" }, "needs sasl.mechanism"],
])("%j is refused", (stream, message) => {
  expect(() => streamOf(stream)).toThrow(message);
});

test("only the operator's brokers are allowed", () => {
  const allows = (host, port) => !refusalOf({ host, port }, ["Kafka:9092", "*.example.test:9093"]);
  expect([allows("kafka", 9092), allows("b1.example.test", 9093)]).toEqual([true, true]);
  expect([allows("kafka", 9093), allows("badexample.test", 9093), allows("a.example.test", 19093)]).not.toContain(true);
});

test("by default, only a node that none but its own machine can reach allows brokers, and only on loopback", () => {
  const allows = (host, config = {}, sharesCatalog = false) => {
    const settings = { ...readStartupSettings([]), ...config };
    return !refusalOf({ host, port: 9092 }, allowedBrokersOf(settings, sharesCatalog));
  };
  for (const host of ["localhost", "LocalHost", "127.0.0.1", "::1"]) expect(allows(host)).toBe(true);
  for (const host of ["kafka", "192.0.2.1", "127.0.0.1.example.test", "0.0.0.0"]) expect(allows(host)).toBe(false);
  for (const config of [
    { host: "0.0.0.0" },
    { extraHosts: "proxy.example.test" },
    { allowedBrokers: ["kafka:9092"] },
  ]) {
    expect(allows("localhost", config)).toBe(false);
  }
  expect(allows("localhost", {}, true)).toBe(false);
});

test("a node with no settings connects to a broker on loopback", async () => {
  const connected = Promise.withResolvers();
  using listener = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: { open: () => connected.resolve(), data() {} },
  });
  const plainFolder = temporaryFolder();
  const plain = await startTestNode(plainFolder);
  try {
    await plain.controller("POST /schemas", schemaOf("near", { n: "INT" }));
    const { body } = await plain.controller("POST /tables", realtimeConfig("near", `127.0.0.1:${listener.port}`));
    expect(body.status).toBe("Table near_REALTIME successfully added");
    await connected.promise;
  } finally {
    await plain.close();
    rmSync(plainFolder, { recursive: true });
  }
});

test("aggregationConfigs roll up the rows that agree in the other columns, and lose no sum", async () => {
  const columns = { shop: "STRING", total: "INT", orders: "LONG", least: "BIG_DECIMAL", most: "DOUBLE" };
  await node.controller("POST /schemas", schemaOf("totals", columns));
  const functions = { total: "SUM(n)", orders: "COUNT(*)", least: "MIN(price)", most: "MAX(price)" };
  const configOf = (byColumn) => {
    const entries = Object.entries(byColumn);
    const aggregationConfigs = entries.map(([columnName, aggregationFunction]) => ({
      columnName,
      aggregationFunction,
    }));
    return { ...realtimeConfig("totals", brokers), ingestionConfig: { aggregationConfigs } };
  };
  expect((await node.controller("POST /tables", configOf({ shop: "MAX(n)" }))).body.error).toContain("single numbers");
  await node.controller("POST /tables", configOf(functions));
  await append("totals", [
    { shop: "a", n: 1, price: 10.5 },
    { shop: "b", n: 2 ** 31 - 1, price: 1 },
    { n: 7 },
    { shop: "a", n: 2, price: 9.25 },
    { shop: "b", n: 5, price: 2 },
    { shop: "a" },
    { n: 8 },
  ]);
  expect(await node.rows("SELECT shop, total, orders, least, most FROM totals ORDER BY shop, total")).toEqual([
    ["a", 3, 3, "9.25", 10.5],
    ["b", 5, 1, "2", 2],
    ["b", 2 ** 31 - 1, 1, "1", 1],
    [null, 15, 2, null, null],
  ]);

  for (let count = 0; count < 16; count++) await append("totals", [{ shop: "c", n: 1 }]);
  const ofShop = async () => (await node.rows("SELECT count(*), sum(total) FROM totals WHERE shop = 'c'"))[0];
  await eventually(async () => (await ofShop())[0] < 16);
  expect((await ofShop())[1]).toBe(16);
  await node.controller("DELETE /tables/totals");
});

test("a table whose broker is not allowed is made, says why it reads nothing, and never connects", async () => {
  let connectionCount = 0;
  const socket = { open: () => void connectionCount++, data() {} };
  using listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket });
  await node.controller("POST /schemas", schemaOf("live", { n: "INT" }));
  const config = realtimeConfig("live", `127.0.0.1:${listener.port}`, { "sasl.jaas.config": "hidden" });
  expect((await node.controller("POST /tables", config)).body.status).toContain("solera.stream.allowed.brokers");
  const problem = await eventually(async () => (await node.controller("GET /tables/live/streamStatus")).body.problem);
  expect([problem.includes("solera.stream.allowed.brokers"), connectionCount]).toEqual([true, 0]);
  expect((await node.controller("GET /metrics")).text).toContain('solera_stream_failing{table="live_REALTIME"} 1');
  expect((await node.controller("GET /tables/live")).text).not.toContain("hidden");

  await append("live", [{ n: 1 }]);
  for (const name of ["live", "live_REALTIME", "LIVE_realtime"])
    expect(await node.rows(`SELECT n FROM ${name}`)).toEqual([[1]]);
  expect((await node.broker("POST /query", { sql: "SELECT n FROM live_OFFLINE" })).body.exceptions).toHaveLength(1);
  expect(await node.rows("SHOW TABLES")).toEqual([["live"]]);
  expect((await node.controller("GET /tables")).body).toEqual({ tables: ["live"] });
  expect((await node.controller("GET /tables?type=realtime")).body).toEqual({ tables: ["live_REALTIME"] });
  expect((await node.controller("DELETE /schemas/live")).status).toBe(409);
  expect((await node.controller("PUT /schemas/live", schemaOf("live", { n: "INT", m: "INT" }))).status).toBe(200);
  expect(await node.rows("SELECT n, m FROM live")).toEqual([[1, null]]);
});

test.each([
  ["stamps", "TIMESTAMP", "1:MILLISECONDS:TIMESTAMP", (day) => Date.UTC(2026, 2, day)],
  ["days", "INT", "1:DAYS:EPOCH", (day) => Date.UTC(2026, 2, day) / 86_400_000],
  ["texts", "STRING", "1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd", (day) => `2026-03-0${day}`],
])("the hybrid table %s reads each day from one half", async (name, dataType, format, timeOf) => {
  const segmentsConfig = { timeColumnName: "at" };
  const schema = {
    ...schemaOf(name, { day: "INT", price: "BIG_DECIMAL" }),
    dateTimeFieldSpecs: [{ name: "at", dataType, format, granularity: "1:DAYS" }],
  };
  const realtime = realtimeConfig(name, brokers, {}, { segmentsConfig });
  const create = (offline) => node.controller("POST /tableConfigs", { tableName: name, schema, offline, realtime });
  expect((await create(configOf(name))).body.error).toContain("same timeColumnName");
  expect((await create({ ...configOf(name), segmentsConfig })).status).toBe(200);
  const rowsOf = (days, price) => days.map((day) => ({ day, price, at: timeOf(day) }));
  const read = async (table) =>
    (await node.rows(`SELECT day, CAST(price AS DOUBLE) FROM ${table} ORDER BY day`)).map((row) => row.join(" "));

  await append(name, [...rowsOf([2, 3, 4], "0.25"), { day: 9, price: "0.25" }]);
  expect(await read(name)).toEqual(["2 0.25", "3 0.25", "4 0.25", "9 0.25"]);
  await append(`${name}_OFFLINE`, rowsOf([1, 2, 3], "100"));
  expect(await read(name)).toEqual(["1 100", "2 100", "3 0.25", "4 0.25", "9 0.25"]);
  expect(await node.rows(`SELECT count(*), count(DISTINCT $segmentName) FROM ${name}`)).toEqual([[5, 2]]);
  expect(await read(`${name}_OFFLINE`)).toEqual(["1 100", "2 100", "3 100"]);
  expect(await read(`${name}_REALTIME`)).toHaveLength(4);

  const timeValue = dataType === "STRING" ? "2026-03-02T00:00:00.000Z" : String(timeOf(2));
  expect((await node.broker(`GET /debug/timeBoundary/${name}`)).body).toEqual({ timeColumn: "at", timeValue });
  await node.controller(`POST /tables/${name}/timeBoundary`);
  await append(`${name}_OFFLINE`, rowsOf([4, 5], "100"));
  expect(await read(name)).toEqual(["1 100", "2 100", "3 100", "4 0.25", "9 0.25"]);
  await node.controller(`DELETE /tables/${name}/timeBoundary`);
  expect(await read(name)).toEqual(["1 100", "2 100", "3 100", "4 100", "9 0.25"]);
  expect(Object.keys((await node.controller(`GET /tables/${name}`)).body)).toEqual(["OFFLINE", "REALTIME"]);
  await node.controller(`DELETE /tables/${name}?type=realtime`);
  expect(await read(name)).toHaveLength(5);
});

test("the reply to a config names the indexes that are not built", async () => {
  const tags = { name: "tags", dataType: "STRING", singleValueField: false };
  await node.controller("POST /schemas", { schemaName: "tagged", dimensionFieldSpecs: [tags] });
  const config = { ...configOf("tagged"), tableIndexConfig: { invertedIndexColumns: ["tags"] } };
  expect((await node.controller("POST /tables", config)).body.status).toContain("no index is built of tags");
});
