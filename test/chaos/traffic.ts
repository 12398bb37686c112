// Clients that query and load while faults strike, and check every answer.
import { realtimeConfig } from "../../bench/kafka/server.ts";
import { Random } from "../../bench/workloads/generate.ts";
import { any } from "../sql/fuzz/tables.ts";
import { ingestionPath, schemaOf } from "../support/client.ts";
import { BATCH_COLUMNS, Ledger } from "./ledger.ts";
import { anyQuestion, csvOf, loadFixedTables, REPLICATED } from "./questions.ts";

const TOPIC = "streamed";
const PARTITION_COUNT = 3;
const INTERNAL_ERROR = 450;
const QUERY_TIMEOUT_MS = 10_000;
/** No fault lasts nearly this long, so a request that has no reply by then has hung. */
const HANG_MS = 90_000;

export class Traffic {
  uploaded = new Ledger("uploaded");
  appended = new Ledger("appended");
  replaced = new Ledger("replaced", { isReplaced: true });
  streamed = new Ledger(TOPIC);
  ledgers = [this.uploaded, this.appended, this.replaced, this.streamed];
  answerCount = 0;
  /** How often each message came, without its numbers and names. */
  errors = new Map();
  /** The first broken promise. */
  violation = undefined;
  #loops = [];
  #isOver = false;
  #producer = undefined;

  /** `watchLag` gives a function that says whether a broker may have answered from an old catalog since. */
  constructor(world, seed, watchLag) {
    Object.assign(this, { world, seed, watchLag });
  }

  async start() {
    const { cluster, kafka, kafkaAddress } = this.world;
    await loadFixedTables(cluster.client);
    for (const { table } of [this.uploaded, this.appended, this.replaced]) {
      await cluster.createTable(table, BATCH_COLUMNS, REPLICATED);
    }
    await kafka.admin().createTopics({ topics: [TOPIC], partitions: PARTITION_COUNT, replicas: 1 });
    const realtime = realtimeConfig(TOPIC, kafkaAddress, {}, REPLICATED);
    const configs = { tableName: TOPIC, schema: schemaOf(TOPIC, BATCH_COLUMNS), realtime };
    await cluster.client.controller("POST /tableConfigs", configs);

    const { brokers, controllers } = cluster;
    const upload = ingestionPath("uploaded");
    const replace = `${ingestionPath("replaced")}&mode=replace`;
    for (const broker of brokers) {
      this.#repeat(300, (random) => this.ask(broker, ...anyQuestion(random)));
      this.#repeat(700, (random) => this.audit(broker, any(random, this.ledgers)));
    }
    const loading = (ledger, path) => (random) => this.#load(ledger, path, () => any(random, controllers), random);
    this.#repeat(1500, loading(this.uploaded, upload));
    this.#repeat(700, loading(this.appended, "/tables/appended/rows"));
    this.#repeat(2000, loading(this.replaced, replace));
    this.#repeat(700, () => this.produce());
  }

  async stop() {
    this.#isOver = true;
    await Promise.all(this.#loops);
  }

  /** Says whether it was answered. */
  async ask(broker, sql, expected) {
    const rows = await this.#query(broker, sql);
    if (rows && !Bun.deepEquals(rows, expected)) {
      throw new Error(`${broker.name} gave ${JSON.stringify(rows).slice(0, 500)} for ${sql}`);
    }
    return rows !== undefined;
  }

  /** Says whether the broker shows the first `count` batches that were acknowledged. */
  async audit(broker, ledger, count = ledger.acknowledged.length) {
    const mayLag = this.watchLag(broker);
    const answer = await this.#query(broker, ledger.sql);
    if (!answer) return false;
    ledger.checkWhole(answer);
    const missing = ledger.missingFrom(answer, count);
    if (missing.length > 0 && ledger !== this.streamed && !mayLag()) {
      throw new Error(`${broker.name} lacks the acknowledged batches ${missing} of ${ledger.table}.`);
    }
    return missing.length === 0;
  }

  /** One try at one more batch. Says whether it was acknowledged. */
  appendAt(controller) {
    return this.#send(controller, this.appended, "/tables/appended/rows", this.appended.nextBatch(), {});
  }

  /** Once only, so that the topic has no batch twice. Says whether it was acknowledged. */
  async produce() {
    const { batch, rows } = this.streamed.nextBatch();
    const partition = batch % PARTITION_COUNT;
    const messages = rows.map((row) => ({ topic: TOPIC, partition, value: JSON.stringify(row) }));
    this.#producer ??= this.world.kafka.producer({ idempotent: false, retries: 0, repeatOnStaleMetadata: false });
    const producer = this.#producer;
    try {
      await producer.send({ messages });
      this.streamed.acknowledged.push(batch);
      return true;
    } catch {
      this.#producer = undefined;
      await producer.close(true).catch(() => {});
      return false;
    }
  }

  /** Most batches have a key and are sent until they are acknowledged. The others are sent once, and may be lost. */
  async #load(ledger, path, anyController, random) {
    const batch = ledger.nextBatch();
    const hasKey = !ledger.isReplaced && random.below(4) > 0;
    const headers = hasKey ? { "Idempotency-Key": `batch-${batch.batch}` } : {};
    while (!(await this.#send(anyController(), ledger, path, batch, headers)) && hasKey && !this.#isOver) {
      await Bun.sleep(200);
    }
  }

  async #send(controller, ledger, path, { batch, rows }, headers) {
    const reply = await this.#post(controller, path, csvOf(rows), { "Content-Type": "text/csv", ...headers });
    if (reply?.status === 200) ledger.acknowledged.push(batch);
    else if (reply) this.#count(`load ${reply.status}: ${reply.body.error}`);
    return reply?.status === 200;
  }

  /** Nothing after an error. */
  async #query(broker, sql) {
    const request = JSON.stringify({ sql, queryOptions: `timeoutMs=${QUERY_TIMEOUT_MS}` });
    const reply = await this.#post(broker, "/query", request);
    if (!reply) return undefined;
    const [error] = reply.body.exceptions ?? [{ errorCode: reply.status, message: reply.body.error }];
    if (error?.errorCode === INTERNAL_ERROR) throw new Error(`${broker.name} failed on ${sql}: ${error.message}`);
    if (error) return this.#count(`query ${error.errorCode}: ${error.message}`);
    this.answerCount++;
    return reply.body.resultTable.rows;
  }

  /** Nothing if the connection fails. */
  async #post(node, path, body, headers) {
    const signal = AbortSignal.timeout(HANG_MS);
    try {
      const response = await fetch(node.url + path, { method: "POST", body, headers, signal });
      const text = await response.text();
      return { status: response.status, body: JSON.parse(text) };
    } catch (error) {
      if (signal.aborted) throw new Error(`${node.name} never answered ${path}: ${body.slice(0, 200)}`);
      if (error instanceof SyntaxError) throw new Error(`${node.name} answered ${path} with broken JSON.`);
      return this.#count(`no reply from a ${node.role}`);
    }
  }

  #count(message) {
    const kind = message.replace(/\S*[\da-f]{8}-[\da-f-]{27}\S*/g, "FILE").replace(/(?<!^\w+ \d*)\d[\d.:]*\b/g, "N");
    this.errors.set(kind, (this.errors.get(kind) ?? 0) + 1);
  }

  #repeat(restMs, step) {
    const random = new Random(`${this.seed} client ${this.#loops.length}`);
    const loop = async () => {
      while (!this.#isOver) {
        await step(random);
        await Bun.sleep(random.below(2 * restMs));
      }
    };
    this.#loops.push(loop().catch((error) => (this.violation ??= error)));
  }
}
