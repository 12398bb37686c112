// Strikes a busy cluster with faults, and after each waits until it is whole again.
import { Random } from "../../bench/workloads/generate.ts";
import { QUESTIONS } from "./questions.ts";
import { Traffic } from "./traffic.ts";
import { World } from "./world.ts";

/** Counted and not timed, since the whole machine may stall. */
const RECOVERY_TRIES = 240;
const RECOVERY_REST_MS = 250;

export class Trial {
  #struck = [];
  /** How much each controller had printed when the cluster was last whole. */
  #printed = new Map();

  static async start(seed, options = { catalog: "postgres", store: "folder" }) {
    const trial = new Trial();
    trial.world = await World.start(options);
    trial.traffic = new Traffic(trial.world, seed, (broker) => trial.#watchLag(broker));
    trial.random = new Random(`${seed} recovery`);
    try {
      await trial.traffic.start();
      await trial.#recover();
      return trial;
    } catch (error) {
      await trial[Symbol.asyncDispose]();
      throw error;
    }
  }

  /** Throws if a promise is broken. */
  async endure(faults, lastingMs) {
    this.#struck = faults;
    for (const fault of faults) await fault.strike();
    await Bun.sleep(lastingMs);
    await Promise.all(faults.map((fault) => fault.heal()));
    await this.#recover();
  }

  /** With the clients stopped, every row must be in its place and no query may hold memory. */
  async finish() {
    await this.traffic.stop();
    await this.#recover();
    for (const node of this.world.nodes) await this.#until(`${node.name} to be at rest`, () => node.isAtRest());
  }

  async [Symbol.asyncDispose]() {
    const stopping = this.traffic.stop();
    await this.world[Symbol.asyncDispose]();
    await stopping;
  }

  async #recover() {
    const { traffic, random } = this;
    const { brokers, controllers } = this.world.cluster;
    for (const controller of controllers) {
      await this.#until(`${controller.name} to take rows`, () => traffic.appendAt(controller));
    }
    await this.#until("Kafka to take rows", () => traffic.produce());
    // On a busy machine a broker may be taken out at any time, so only what the audits below cover is forgotten.
    let printed = this.#printed;
    await this.#until("every node to come back", () => {
      printed = new Map(controllers.map((controller) => [controller, controller.output.length]));
      return this.#areAllLive();
    });
    for (const ledger of traffic.ledgers) {
      const count = ledger.acknowledged.length;
      for (const broker of brokers) {
        await this.#until(`${broker.name} to show all of ${ledger.table}`, () => traffic.audit(broker, ledger, count));
      }
    }
    for (const broker of brokers) {
      const question = QUESTIONS[3](1 + random.below(1000));
      await this.#until(`${broker.name} to join`, () => traffic.ask(broker, ...question));
      await this.#until(`${broker.name} to use every server`, () => this.#usesEveryServer(broker));
    }
    for (const table of ["orders", "shops", ...traffic.ledgers.map((ledger) => ledger.table)]) {
      await this.#until(`two copies of ${table}`, () => this.#isReplicated(table));
    }
    await this.#until("every node to be live", () => this.#areAllLive());
    this.#struck = [];
    this.#printed = printed;
  }

  async #until(goal, isReached) {
    for (let tries = 0; tries < RECOVERY_TRIES; tries++) {
      if (this.traffic.violation) throw this.traffic.violation;
      const dead = this.world.nodes.find((node) => !node.isRunning);
      if (dead) throw new Error(`${dead.name} has ended by itself:\n${dead.output.slice(-3000)}`);
      if (await isReached()) return;
      if (tries === RECOVERY_TRIES / 6) console.log(`  still waiting for ${goal}`);
      await Bun.sleep(RECOVERY_REST_MS);
    }
    throw new Error(`The cluster did not recover: it waited in vain for ${goal}.`);
  }

  /** Replicas would hide a server that it has given up on. */
  async #usesEveryServer(broker) {
    const { cluster } = this.world;
    const { body } = await cluster.clientOf(broker).broker("POST /query", { sql: "SELECT max(note) FROM orders" });
    return body.numServersQueried === cluster.servers.length;
  }

  async #isReplicated(table) {
    const { body } = await this.world.cluster.client.controller(`GET /tables/${table}/externalview`);
    return Object.values(body.OFFLINE ?? body.REALTIME).every((servers) => Object.keys(servers).length === 2);
  }

  async #areAllLive() {
    const { client, brokers, servers } = this.world.cluster;
    const { instances } = (await client.controller("GET /liveinstances")).body;
    return [...brokers, ...servers].every(({ id }) => instances.includes(id));
  }

  /**
   * A load is acknowledged without a broker that has been taken out, or by a controller that can no longer ask.
   * The result says whether either has held since this call, for a slow query may outlast a recovery.
   */
  #watchLag(broker) {
    const [struck, printed] = [this.#struck, this.#printed];
    const isAboutCatalog = ({ victim, name }) => /PostgreSQL/.test(victim + name) || /^controller/.test(victim);
    const hasTakenOut = (controller) =>
      controller.output.includes(`${broker.id} has been silent`, printed.get(controller));
    return () => [...struck, ...this.#struck].some(isAboutCatalog) || this.world.cluster.controllers.some(hasTakenOut);
  }
}
