// A real Kafka on loopback: one KRaft node, whose jars Maven fetches the first time.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { Admin, Producer, stringSerializers } from "@platformatic/kafka";
import { freePort } from "../queries/solera.ts";

const VERSION = "4.0.0";
const JARS = join(homedir(), ".cache", "solera", `kafka-${VERSION}`);
const POM = `<project><modelVersion>4.0.0</modelVersion>
  <groupId>solera</groupId><artifactId>kafka</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>${VERSION}</version>
  </dependency></dependencies></project>`;

export const KAFKA_USER = { username: "reader", password: "only for tests" };

/**
 * Has `address`. With `pemPath`, a key and its certificate, `secureAddress` takes TLS and the password of KAFKA_USER.
 * Clients that come to `relayedAddress` are told that Kafka is at `relay`.
 */
export async function startKafka({ pemPath = "", relay = "" } = {}) {
  await fetchKafka();
  const folder = mkdtempSync(join(tmpdir(), "solera-kafka-"));
  const [address, secureAddress, relayedAddress, quorum] = await Promise.all(
    [0, 1, 2, 3].map(async () => `127.0.0.1:${await freePort()}`),
  );
  const listeners = [`PLAINTEXT://${address}`, ...(pemPath ? [`SASL_SSL://${secureAddress}`] : [])].join();
  const login = `org.apache.kafka.common.security.plain.PlainLoginModule required user_reader="${KAFKA_USER.password}";`;
  const properties = {
    "process.roles": "broker,controller",
    "node.id": 1,
    "controller.quorum.voters": `1@${quorum}`,
    "controller.listener.names": "CONTROLLER",
    listeners: `${listeners},RELAYED://${relayedAddress},CONTROLLER://${quorum}`,
    "advertised.listeners": `${listeners},RELAYED://${relay || relayedAddress}`,
    "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,RELAYED:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
    "log.dirs": join(folder, "data"),
    "log.cleaner.enable": false,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "sasl.enabled.mechanisms": "PLAIN",
    "listener.name.sasl_ssl.plain.sasl.jaas.config": login,
    ...(pemPath && { "ssl.keystore.type": "PEM", "ssl.keystore.location": pemPath }),
  };
  const lines = Object.entries(properties).map((pair) => pair.join("="));
  writeFileSync(join(folder, "kafka.properties"), lines.join("\n"));
  const java = (...words: string[]) =>
    Bun.spawn(["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", `${JARS}/*`, ...words], {
      cwd: folder,
      stdout: "ignore",
      stderr: "ignore",
    });
  const format = java("kafka.tools.StorageTool", "format", "-t", "c29sZXJhLXRlc3QtMDAwMQ", "-c", "kafka.properties");
  if ((await format.exited) !== 0) throw new Error("Kafka's folder could not be formatted.");

  const options = { clientId: "test", bootstrapBrokers: [address], retries: 60, retryDelay: 250, timeout: 30000 };
  const clients: { close(): Promise<void> }[] = [];
  const kept = <Client extends (typeof clients)[number]>(client: Client) => {
    clients.push(client);
    return client;
  };
  let server: Bun.Subprocess | undefined;
  process.once("exit", () => server?.kill("SIGKILL"));
  const kafka = {
    address,
    secureAddress,
    relayedAddress,
    dataFolder: properties["log.dirs"],
    admin: () => kept(new Admin(options)),
    /** Idempotent, so that its own retries add no message twice. */
    producer: (more = {}) =>
      kept(new Producer({ ...options, serializers: stringSerializers, idempotent: true, ...more })),
    async start() {
      server = java("kafka.Kafka", "kafka.properties");
      while (!(await isListening(address))) {
        if (server.exitCode !== null) throw new Error("Kafka did not start.");
        await Bun.sleep(100);
      }
    },
    async stop(signal: NodeJS.Signals = "SIGTERM") {
      await Promise.allSettled(clients.splice(0).map((client) => client.close()));
      server?.kill(signal);
      await server?.exited;
    },
    async [Symbol.asyncDispose]() {
      await kafka.stop("SIGKILL");
      rmSync(folder, { recursive: true });
    },
  };
  await kafka.start();
  return kafka;
}

/** A REALTIME table's config. `stream` adds to its stream config, and `more` to the rest. */
export function realtimeConfig(tableName: string, brokers: string, stream = {}, more = {}) {
  const streamConfigs = {
    streamType: "kafka",
    "stream.kafka.topic.name": tableName,
    "stream.kafka.broker.list": brokers,
    "stream.kafka.decoder.class.name": "org.apache.pinot.plugin.stream.kafka.KafkaJSONMessageDecoder",
    "stream.kafka.consumer.prop.auto.offset.reset": "smallest",
    ...stream,
  };
  return { tableName, tableType: "REALTIME", tableIndexConfig: { streamConfigs }, ...more };
}

async function fetchKafka() {
  if (existsSync(JARS)) return;
  const folder = `${JARS}.partial`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pom.xml"), POM);
  await Bun.$`mvn --quiet --batch-mode dependency:copy-dependencies -DoutputDirectory=.`.cwd(folder);
  renameSync(folder, JARS);
}

function isListening(address: string): Promise<boolean> {
  const [host, port] = address.split(":");
  return new Promise((resolve) => {
    const socket = connect(Number(port), host, () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });
}
