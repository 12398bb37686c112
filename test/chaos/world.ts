// The cluster that faults strike: its nodes and backends, with a proxy on every connection between them.
import { join } from "node:path";
import { startKafka } from "../../bench/kafka/server.ts";
import { startPostgres, startS3 } from "../support/backends.ts";
import { Cluster } from "../support/cluster.ts";
import { TcpProxy } from "../support/proxy.ts";

/** Short, so that a fault of a few seconds can outlast them. */
const PATIENCE = {
  "solera.cluster.silence.ms": 2000,
  "solera.cluster.absence.ms": 2000,
  "solera.cluster.drain.ms": 5000,
};

/** How a node gives its address for other nodes, in its heartbeats. */
const RPC_URL = /(?<=http:\/\/127\.0\.0\.1:)\d{5}/g;

export class World {
  /** Each is `{ from, to, proxy }`, and names its ends. */
  wires = [];
  #parts = new AsyncDisposableStack();

  /** `catalog` is `postgres`, with two controllers, or `sqlite`, with one. `store` is `folder` or `s3`. */
  static async start(options) {
    const world = new World();
    try {
      await world.#start(options);
      return world;
    } catch (error) {
      await world[Symbol.asyncDispose]();
      throw error;
    }
  }

  get nodes() {
    const { controllers, brokers, servers } = this.cluster;
    return [...controllers, ...brokers, ...servers];
  }

  [Symbol.asyncDispose]() {
    return this.#parts.disposeAsync();
  }

  async #start({ catalog, store }) {
    const toKafka = await this.#wire("controllers", "Kafka");
    this.kafkaAddress = `127.0.0.1:${toKafka.port}`;
    this.kafka = this.#parts.use(await startKafka({ relay: this.kafkaAddress }));
    toKafka.targetPort = this.kafka.relayedAddress.split(":")[1];
    if (catalog === "postgres") this.postgres = this.#parts.use(await startPostgres());
    if (store === "s3") this.s3 = this.#parts.use(await startS3());

    const set = { all: PATIENCE, controller: { "solera.stream.allowed.brokers": this.kafkaAddress } };
    this.cluster = this.#parts.use(new Cluster(set, this.s3?.env));
    this.storeFolder = this.s3 ? undefined : join(this.cluster.folder, "store");
    for (const name of this.postgres ? ["controller 1", "controller 2"] : ["controller 1"]) {
      await this.#add(name, [...(await this.#storeFlags(name)), ...(await this.#catalogFlags(name))]);
    }
    // The others fetch their segments through a controller.
    await this.#addMember("server 1", await this.#storeFlags("server 1"));
    for (const name of ["server 2", "server 3", "broker 1", "broker 2"]) await this.#addMember(name, []);
  }

  async #add(name, flags) {
    const node = await this.cluster.add(name.split(" ")[0], ...flags);
    node.name = name;
  }

  /** Its heartbeats are altered on their way, so that other nodes too call it through a proxy. */
  async #addMember(name, flags) {
    const inbound = name.startsWith("server") ? await this.#wire("nodes", name) : undefined;
    const divert = (port) => {
      inbound.targetPort = port;
      return inbound.port;
    };
    const urls = [];
    for (const controller of this.cluster.controllers) {
      const proxy = await this.#wire(name, controller.name, controller.port);
      if (inbound) proxy.inspect = (bytes) => Buffer.from(bytes.toString("latin1").replace(RPC_URL, divert), "latin1");
      urls.push(`http://localhost:${proxy.port}`);
    }
    await this.#add(name, ["--controller", urls.join(), ...flags]);
  }

  async #catalogFlags(name) {
    return this.postgres ? ["--catalog", await this.#relayed(name, "PostgreSQL", this.postgres.url)] : [];
  }

  async #storeFlags(name) {
    if (!this.s3) return ["--store", this.storeFolder];
    const endpoint = await this.#relayed(name, "S3", this.s3.endpoint);
    return ["--store", "s3://segments/chaos", "--set", `solera.store.s3.endpoint=${endpoint}`];
  }

  async #relayed(from, to, address) {
    const url = new URL(address);
    url.port = (await this.#wire(from, to, url.port)).port;
    return url.href;
  }

  async #wire(from, to, targetPort) {
    const proxy = this.#parts.use(await TcpProxy.start(targetPort));
    this.wires.push({ from, to, proxy });
    return proxy;
  }
}
