// Streams against a real Kafka: every message once across crashes, and the ways in which a topic can misbehave.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { KAFKA_USER, realtimeConfig, startKafka } from "../../bench/kafka/server.ts";
import { startPostgres } from "../support/backends.ts";
import { eventually, schemaOf, startTestNode, temporaryFolder } from "../support/client.ts";
import { startCluster } from "../support/cluster.ts";

const folder = temporaryFolder();
let [kafka, node, certificate] = [null, null, ""];

beforeAll(async () => {
  const request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=kafka";
  await Bun.$`openssl ${request.split(" ")} -addext subjectAltName=IP:127.0.0.1`.cwd(folder).quiet();
  certificate = readFileSync(join(folder, "cert.pem"), "utf8");
  writeFileSync(join(folder, "kafka.pem"), readFileSync(join(folder, "key.pem"), "utf8") + certificate);
  kafka = await startKafka({ pemPath: join(folder, "kafka.pem") });
  node = await startTestNode(join(folder, "data"), allowed());
}, 300_000);

afterAll(async () => {
  await node?.close();
  await kafka?.[Symbol.asyncDispose]();
  rmSync(folder, { recursive: true });
});

const allowed = () => ({ "solera.stream.allowed.brokers": `${kafka.address},${kafka.secureAddress}` });
const createTopic = (topic, partitions = 1) => kafka.admin().createTopics({ topics: [topic], partitions, replicas: 1 });
const messagesOf = (topic, values, partition = 0) =>
  values.map((value) => ({ topic, partition, value: typeof value === "string" ? value : JSON.stringify(value) }));
const send = (topic, values, partition = 0, compression = "none") =>
  kafka.producer().send({ messages: messagesOf(topic, values, partition), compression });
const numbered = (...numbers) => numbers.map((n) => ({ n }));
const statusOf = async (table) => (await node.controller(`GET /tables/${table}/streamStatus`)).body;

async function createTable(name, columns, stream = {}, more = {}, client = node) {
  const body = {
    tableName: name,
    schema: schemaOf(name, columns),
    realtime: realtimeConfig(name, kafka.address, stream, more),
  };
  const { status, text } = await client.controller("POST /tableConfigs", body);
  expect(status, text).toBe(200);
}

/** Waits until the table has its `last` number, and gives them all. */
async function numbersUpTo(table, last) {
  await eventually(async () => (await node.rows(`SELECT n FROM ${table} WHERE n = ${last}`)).length > 0);
  return (await node.rows(`SELECT n FROM ${table} ORDER BY n`)).flat();
}

test("messages are transformed and filtered, bad ones are counted, and new partitions are found", async () => {
  await createTopic("sales");
  const ingestionConfig = {
    transformConfigs: [{ columnName: "n", transformFunction: "id + 1" }],
    aggregationConfigs: [{ columnName: "orders", aggregationFunction: "COUNT(*)" }],
    filterConfig: { filterFunction: "id = 2" },
  };
  const columns = { n: "INT", orders: "LONG", __metadata$offset: "LONG" };
  await send("sales", [
    { id: 0 },
    "{broken",
    "[1]",
    { id: "x" },
    { id: [1, 2] },
    { id: 2 },
    { id: 2 ** 40 },
    { id: 3 },
  ]);
  await createTable("sales", columns, { "stream.kafka.metadata.populate": "true" }, { ingestionConfig });
  expect(await numbersUpTo("sales", 4)).toEqual([1, 4]);
  expect(await node.rows('SELECT sum(orders), max("__metadata$offset") FROM sales')).toEqual([[2, 7]]);
  expect((await statusOf("sales")).partitions).toMatchObject([{ offset: 8, lag: 0, unreadable: 5 }]);

  await kafka.admin().createPartitions({ topics: [{ name: "sales", count: 2, assignments: null }] });
  await eventually(async () => (await statusOf("sales")).partitions.length === 2);
  for (const [index, codec] of ["gzip", "snappy", "lz4", "zstd"].entries())
    await send("sales", [{ id: 4 + index }], 1, codec);
  expect(await numbersUpTo("sales", 8)).toEqual([1, 4, 5, 6, 7, 8]);
});

test("a message of an odd type does not change how its neighbours are transformed", async () => {
  await createTopic("odd");
  await send("odd", [{ n: 0, event: { a: 1 } }, { n: 1, event: "plain" }, { n: 2 }]);
  const transformConfigs = [{ columnName: "text", transformFunction: "jsonFormat(event)" }];
  await createTable("odd", { n: "INT", text: "STRING" }, {}, { ingestionConfig: { transformConfigs } });
  await numbersUpTo("odd", 2);
  expect((await node.rows("SELECT text FROM odd ORDER BY n")).flat()).toEqual(['{"a":1}', '"plain"', null]);
});

test("CSV is read over TLS with a password, and not with a wrong one or from an unknown authority", async () => {
  await createTopic("secure");
  await send("secure", ['1,"a,b"', "2", "3,c"]);
  const streamWith = (password, authority) => ({
    "stream.kafka.topic.name": "secure",
    "stream.kafka.broker.list": kafka.secureAddress,
    "stream.kafka.decoder.class.name": "org.apache.pinot.plugin.inputformat.csv.CSVMessageDecoder",
    "stream.kafka.decoder.prop.header": "n,text",
    "security.protocol": "SASL_SSL",
    "sasl.mechanism": "PLAIN",
    "sasl.jaas.config": `PlainLoginModule required username="${KAFKA_USER.username}" password="${password}";`,
    "ssl.truststore.certificates": authority,
  });
  await createTable("secure", { n: "INT", text: "STRING" }, streamWith(KAFKA_USER.password, certificate));
  await createTable("stranger", { n: "INT" }, streamWith("wrong", certificate));
  await createTable("doubter", { n: "INT" }, streamWith(KAFKA_USER.password, ""));
  await numbersUpTo("secure", 3);
  expect((await node.rows("SELECT text FROM secure ORDER BY n")).flat()).toEqual(["a,b", "c"]);
  expect(await eventually(async () => (await statusOf("stranger")).problem)).toMatch(/authentication/i);
  expect(await eventually(async () => (await statusOf("doubter")).problem)).toMatch(/certificate/i);
  for (const table of ["secure", "stranger", "doubter"]) await node.controller(`DELETE /tables/${table}`);
});

test("read_committed leaves out aborted transactions", async () => {
  await createTopic("ledger");
  await createTable("ledger", { n: "INT" }, { "stream.kafka.isolation.level": "read_committed" });
  const producer = kafka.producer({ transactionalId: "ledger" });
  for (const [n, ending] of ["commit", "abort", "commit"].entries()) {
    const transaction = await producer.beginTransaction();
    await transaction.send({ messages: messagesOf("ledger", numbered(n)) });
    await transaction[ending]();
  }
  expect(await numbersUpTo("ledger", 2)).toEqual([0, 2]);
});

test("a pause shows as lag, deleted messages are counted, and a topic that is made anew halts its table", async () => {
  await createTopic("gaps");
  await send("gaps", numbered(0));
  await createTable("gaps", { n: "INT" }, { "stream.kafka.consumer.prop.auto.offset.reset": "largest" });
  await eventually(async () => (await statusOf("gaps")).partitions.length > 0);
  await send("gaps", numbered(1));
  expect(await numbersUpTo("gaps", 1)).toEqual([1]);

  expect((await node.controller("POST /tables/gaps/pauseConsumption")).body.pauseFlag).toBe(true);
  await send("gaps", numbered(2, 3, 4));
  const lag = 'solera_stream_lag_messages{table="gaps_REALTIME",partition="0"} 3';
  await eventually(async () => (await node.controller("GET /metrics")).text.includes(lag));
  await kafka.admin().deleteRecords({ topics: [{ name: "gaps", partitions: [{ partition: 0, offset: 4n }] }] });
  await node.controller("POST /tables/gaps/resumeConsumption");
  expect(await numbersUpTo("gaps", 4)).toEqual([1, 4]);
  expect((await statusOf("gaps")).partitions).toMatchObject([{ offset: 5, lost: 2 }]);

  await kafka.admin().deleteTopics({ topics: ["gaps"] });
  await createTopic("gaps");
  await send("gaps", numbered(5, 6, 7, 8, 9, 10));
  await eventually(async () => (await statusOf("gaps")).partitions[0].halt);
  await node.controller("POST /tables/gaps/resumeConsumption?consumeFrom=smallest");
  expect(await numbersUpTo("gaps", 10)).toEqual([1, 4, 5, 6, 7, 8, 9, 10]);
});

test("a log that loses its end and grows again halts its table, and others go on", async () => {
  for (const topic of ["rewound", "intact"]) {
    await createTopic(topic);
    await send(topic, numbered(0));
    await createTable(topic, { n: "INT" });
  }
  const log = join(kafka.dataFolder, "rewound-0", `${"0".repeat(20)}.log`);
  const { size } = statSync(log);
  await send("rewound", numbered(1, 2));
  await Promise.all([numbersUpTo("rewound", 2), numbersUpTo("intact", 0)]);
  await node.controller("POST /tables/rewound/pauseConsumption");
  await kafka.stop("SIGKILL");
  truncateSync(log, size);
  await kafka.start();
  await send("rewound", numbered(3, 4, 5));
  await send("intact", numbered(1));
  await node.controller("POST /tables/rewound/resumeConsumption");
  expect(await eventually(async () => (await statusOf("rewound")).partitions[0].halt)).toContain("from offset 1,");
  expect([await numbersUpTo("rewound", 2), await numbersUpTo("intact", 1)]).toEqual([
    [0, 1, 2],
    [0, 1],
  ]);
});

test("every message arrives once across kill -9 of a server and of a controller, and a restart of Kafka", async () => {
  await node.controller("DELETE /databases/default");
  await createTopic("numbers", 4);
  await using postgres = await startPostgres();
  const shared = { "solera.catalog": postgres.url, "solera.store": join(folder, "store") };
  await using cluster = await startCluster({ controllers: 2, set: { controller: { ...shared, ...allowed() } } });
  const client = cluster.clientOf(cluster.brokers[0], cluster.controllers[1]);
  await createTable("numbers", { n: "LONG" }, {}, { segmentsConfig: { replication: "2" } }, client);

  let sentCount = 0;
  const totals = async () => {
    const [[count, distinctCount]] = await client.rows("SELECT count(*), count(DISTINCT n) FROM numbers");
    expect(distinctCount).toBe(count);
    return count;
  };
  /** Sends before, during and after the fault, and waits for all of it. */
  async function flowingThrough(fault) {
    const producer = kafka.producer();
    let isFlowing = true;
    const flow = (async () => {
      for (let round = 0; isFlowing; round++) {
        const values = Array.from({ length: 50 }, () => ({ n: sentCount++ }));
        await producer.send({ messages: messagesOf("numbers", values, round % 4) });
        await Bun.sleep(20);
      }
    })();
    const growing = async () => {
      const mark = sentCount + 200;
      await eventually(async () => (await totals()) > mark);
    };
    try {
      await growing();
      await fault();
      await growing();
    } finally {
      isFlowing = false;
      await flow;
    }
  }

  await flowingThrough(() => cluster.servers[0].restart("SIGKILL"));
  await flowingThrough(() => cluster.controllers[0].stop("SIGKILL"));
  await kafka.stop();
  await kafka.start();
  await flowingThrough(() => cluster.controllers[1].restart("SIGKILL"));
  await eventually(async () => (await totals()) >= sentCount);
  const all = await client.rows("SELECT count(*), count(DISTINCT n), min(n), max(n) FROM numbers");
  expect(all).toEqual([[sentCount, sentCount, 0, sentCount - 1]]);
}, 240_000);
