// A cluster of real processes on loopback, each on a free port and with a data folder of its own.
import { expect } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { BUN } from "../../bench/runtimes.ts";
import { clientOf, configOf, patiently, schemaOf, temporaryFolder } from "./client.ts";

const MAIN = join(import.meta.dirname, "../../src/cli/main.ts");
const GAUGES = /^\w*(mailbox\w+Memory|solera_query_memory_bytes)\w*(?:\{.*\})? (\S+)$/gim;

/**
 * `await using cluster = await startCluster({ servers: 3, set: { broker: { "broker.worker.enabled": true } } })`.
 * `set` has `--set` pairs for each role, and under `all` for every one. `client` speaks to the first broker and controller.
 */
export async function startCluster({ controllers = 1, brokers = 1, servers = 2, set = {}, env = {} } = {}) {
  const cluster = new Cluster(set, env);
  const add = (role, count) => Array.from({ length: count }, () => cluster.add(role));
  try {
    await Promise.all(add("controller", controllers));
    await Promise.all([...add("server", servers), ...add("broker", brokers)]);
    await cluster.settled();
    return cluster;
  } catch (error) {
    await cluster.close();
    throw error;
  }
}

export class Cluster {
  folder = temporaryFolder();
  controllers = [];
  brokers = [];
  servers = [];
  /** For the nodes that are added from now on. */
  runtime = BUN;

  constructor(set, env = {}) {
    this.set = set;
    this.env = env;
  }

  get client() {
    return this.clientOf(this.brokers[0], this.controllers[0]);
  }

  clientOf(broker, controller) {
    return clientOf({ brokerUrl: broker?.url, controllerUrl: controller?.url });
  }

  /** Starts one more node, with these flags besides the usual ones. Resolves once it has joined. */
  async add(role, ...flags) {
    const peers = this[`${role}s`];
    const folder = join(this.folder, `${role}-${peers.length}`);
    const pairs = Object.entries({ ...this.set.all, ...this.set[role] }).flatMap((pair) => ["--set", pair.join("=")]);
    const controllerUrls = this.controllers.map(({ url }) => url).join();
    const defaults = [
      ["--controller", controllerUrls],
      ["--threads", "1"],
    ];
    const ofMember = role === "controller" ? [] : defaults.filter(([flag]) => !flags.includes(flag)).flat();
    const node = new ClusterNode(role, folder, ["--data-dir", folder, ...ofMember, ...pairs, ...flags], this.env);
    node.runtime = this.runtime;
    peers.push(node);
    await node.start();
    return node;
  }

  /** `config` is merged into the table config. For example `{ segmentsConfig: { replication: "2" } }`. */
  async createTable(name, columns, config = {}, schema = {}) {
    const body = {
      tableName: name,
      schema: { ...schemaOf(name, columns), ...schema },
      offline: { ...configOf(name), ...config },
    };
    const { status, text } = await this.client.controller("POST /tableConfigs", body);
    if (status !== 200) throw new Error(text);
  }

  /** Resolves once every broker knows of all that has happened so far. */
  async settled() {
    if (this.controllers.length > 0) await this.client.controller("POST /cluster/configs", {});
  }

  async close() {
    await Promise.all([...this.brokers, ...this.servers, ...this.controllers].map((node) => node.stop("SIGKILL")));
    rmSync(this.folder, { recursive: true, force: true });
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

/** Has `id`, `url`, `pid`, `folder`, and in `output` all that it has printed. */
class ClusterNode {
  port = "0";
  output = "";

  constructor(role, folder, flags, env) {
    Object.assign(this, { role, folder, flags, env });
  }

  get pid() {
    return this.child.pid;
  }

  get isRunning() {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** After a stop, it comes back on the same port and folder, and so as the same instance. */
  async start() {
    const command = [...this.runtime, MAIN, this.role, "--port", this.port, ...this.flags];
    const child = Bun.spawn(command, { env: { ...process.env, ...this.env }, stderr: "pipe" });
    this.child = child;
    const from = this.output.length;
    const write = (text) => {
      this.output += text;
    };
    const read = [child.stdout, child.stderr].map((stream) =>
      stream.pipeThrough(new TextDecoderStream()).pipeTo(new WritableStream({ write })),
    );
    [, this.id, this.url, this.port] = await patiently(async () => {
      if (this.isRunning) return this.output.slice(from).match(/(\S+) is ready at (\S+:(\d+))\n/);
      await Promise.all(read);
      throw new Error(`The ${this.role} did not start: ${this.output.slice(from)}`);
    });
  }

  /** The bytes that it holds for queries, by the name of their gauge. A controller has none. */
  async gauges() {
    const text = await (await fetch(`${this.url}/metrics`)).text();
    const gauges = Array.from(text.matchAll(GAUGES), ([, name, value]) => [name, Number(value)]);
    expect(gauges).toHaveLength(this.role === "controller" ? 0 : 4);
    return Object.fromEntries(gauges);
  }

  async isAtRest() {
    return Object.values(await this.gauges()).every((bytes) => bytes === 0);
  }

  /** For SIGSTOP and SIGCONT. */
  signal(name) {
    this.child.kill(name);
  }

  /** Resolves with its exit code. */
  stop(name = "SIGTERM") {
    this.child.kill(name);
    return this.child.exited;
  }

  async restart(name) {
    await this.stop(name);
    await this.start();
  }
}
