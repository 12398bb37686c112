// PostgreSQL as the catalog's database. Its client lives on a thread, for which the caller waits as it does for
// SQLite: so a transaction is one plain function, and nothing else in the process sees it half done.
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from "node:worker_threads";
import { SoleraError } from "../errors/errors.ts";
import type { Database, Statement } from "./database.ts";

export type ConnectionSetup = Readonly<{ url: string; port: MessagePort; answered: Int32Array }>;
export type Answer = Readonly<{ rows: unknown[] } | { problem: string }>;

type Connection = Omit<ConnectionSetup, "url">;

/** Long enough to read a million segments. */
const ANSWER_TIMEOUT_MS = 60_000;
const RECONNECT_MS = 500;

/** Any number will do, so long as all controllers take the same lock. */
const WRITER_LOCK = 7_265_772;

const BEGINNING = [
  "BEGIN ISOLATION LEVEL READ COMMITTED",
  // A controller that freezes must not keep the others from writing. A pooler would refuse this as a startup option.
  "SET LOCAL idle_in_transaction_session_timeout = '30s'",
  // Rows are acknowledged on the word of the commit.
  "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
  `SELECT pg_advisory_xact_lock(${WRITER_LOCK})`,
];

export class PostgresDatabase implements Database {
  readonly description: string;
  readonly isShared = true;
  readonly volatile = "UNLOGGED";
  private connection?: Connection;
  private isInTransaction = false;
  private lastFailure?: Readonly<{ problem: string; atMs: number }>;

  constructor(private readonly url: string) {
    const parts = URL.parse(url);
    if (!parts || !/^postgres(ql)?:$/.test(parts.protocol)) {
      throw new SoleraError("badInput", "The catalog must be an address such as postgres://user@host:5432/database.");
    }
    this.description = `postgres://${parts.host}${parts.pathname}`;
  }

  begin(): void {
    this.run(BEGINNING.map((sql) => [sql, []]));
    this.isInTransaction = true;
  }

  run<Row>(statements: readonly Statement[]): Row[] {
    // A new connection would run the rest of a transaction outside it.
    if (this.isInTransaction && !this.connection) throw this.failure("the connection was lost");
    this.connection ??= this.connect();
    const { port, answered } = this.connection;
    Atomics.store(answered, 0, 0);
    port.postMessage(statements);
    // The call to wake up for the last answer may come only now, if that answer was there without waiting.
    while (Atomics.wait(answered, 0, 0, ANSWER_TIMEOUT_MS) === "ok");
    const answer: Answer = receiveMessageOnPort(port)?.message ?? { problem: "it does not answer" };
    if ("rows" in answer) return answer.rows as Row[];
    this.close();
    this.lastFailure = { problem: answer.problem, atMs: performance.now() };
    throw this.failure(answer.problem);
  }

  commit(): void {
    try {
      this.run([["COMMIT", []]]);
    } catch (error) {
      // Not a refusal, after which a load would remove its files.
      throw new Error(`${(error as Error).message} The change may or may not have been made.`);
    }
    this.isInTransaction = false;
  }

  rollback(): void {
    this.isInTransaction = false;
    if (this.connection) this.run([["ROLLBACK", []]]);
  }

  close(): void {
    this.connection?.port.postMessage("close");
    this.connection = undefined;
  }

  private connect(): Connection {
    if (this.lastFailure && performance.now() < this.lastFailure.atMs + RECONNECT_MS) {
      throw this.failure(this.lastFailure.problem);
    }
    const { port1, port2 } = new MessageChannel();
    const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const workerData: ConnectionSetup = { url: this.url, port: port2, answered };
    const worker = new Worker(new URL("./postgres-thread.ts", import.meta.url), { workerData, transferList: [port2] });
    worker.unref();
    return { port: port1, answered };
  }

  private failure(problem: string): SoleraError {
    return new SoleraError("unavailable", `The catalog ${this.description} cannot be used: ${problem}.`);
  }
}
