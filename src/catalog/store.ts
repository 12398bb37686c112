// The catalog's rows, by the same queries in SQLite and PostgreSQL. All of it is named JSON documents, each with the
// version that last changed it, so that "what is new since version n" is one query.
import { randomUUID } from "node:crypto";
import { SoleraError } from "../errors/errors.ts";
import type { ColumnSummary } from "../storage/summary.ts";
import type { Changes, Entry } from "./copy.ts";
import type { Database, Parameter, Statement } from "./database.ts";

export const CATALOG_FORMAT = 2;

/** A deletion is remembered for this many versions. A reader that is further behind starts afresh. */
const REMEMBERED_VERSIONS = 10_000;

const TABLES = [
  "CREATE TABLE clock (catalog_id TEXT NOT NULL, version BIGINT NOT NULL)",
  "CREATE TABLE documents (kind TEXT, name TEXT, body TEXT, version BIGINT NOT NULL, PRIMARY KEY (kind, name))",
  "CREATE INDEX documents_by_version ON documents (version)",
  "CREATE INDEX deleted_documents ON documents (version) WHERE body IS NULL",
  // Large, and needed only when segments are deleted, so kept out of every node's copy.
  "CREATE TABLE summaries (file_name TEXT PRIMARY KEY, body TEXT NOT NULL)",
];

const CLOCK = "SELECT catalog_id AS id, version AS latest FROM clock";

const HEARTBEATS =
  "heartbeats (node_id TEXT PRIMARY KEY, beats BIGINT NOT NULL, applied BIGINT NOT NULL, released BIGINT NOT NULL)";

/** `applied` is the version that a node's new queries see, and `released` the oldest that any of them still reads. */
export type Progress = Readonly<{ applied: number; released: number }>;
export type Heartbeat = Progress & Readonly<{ nodeId: string; beats: number }>;

type Clock = Readonly<{ id: string; latest: number }>;
type DocumentRow = Readonly<{ kind: string; name: string; body: string | null; version: number }>;

export class Store {
  /** Tells this catalog's versions from those of any other. */
  readonly catalogId: string;
  /** The writes of the transaction under way, which are sent together. */
  private pending: Statement[] = [];

  constructor(readonly database: Database) {
    try {
      this.transaction(() => this.prepareTables());
      this.catalogId = this.all<Clock>(CLOCK)[0].id;
    } catch (error) {
      database.close();
      throw error;
    }
  }

  transaction<Result>(work: () => Result): Result {
    this.database.begin();
    try {
      const result = work();
      if (this.pending.length > 0) this.database.run(this.pending.splice(0));
      this.database.commit();
      return result;
    } catch (error) {
      this.pending = [];
      this.database.rollback();
      throw error;
    }
  }

  /** Nothing if `known` is the latest version. */
  changesSince(known: number): Changes | undefined {
    const [{ id, latest }] = this.all<Clock>(CLOCK);
    if (id !== this.catalogId) {
      throw new SoleraError(
        "unavailable",
        `${this.database.description} now holds another catalog. Restart this node.`,
      );
    }
    if (latest === known) return undefined;
    const isWhole = known === 0 || known > latest || latest - known >= REMEMBERED_VERSIONS / 2;
    const sql = "SELECT kind, name, body, version FROM documents WHERE version > ?";
    const rows = this.all<DocumentRow>(sql, isWhole ? 0 : known);
    return {
      // Another controller may have written between the two queries.
      version: rows.reduce((newest, { version }) => Math.max(newest, version), latest),
      isWhole,
      entries: rows.map(({ kind, name, body }) => ({ kind, name, body: body ?? undefined })),
    };
  }

  save(version: number, entries: readonly Entry[]): void {
    const sql = `INSERT INTO documents VALUES (?, ?, ?, ?)
      ON CONFLICT (kind, name) DO UPDATE SET body = excluded.body, version = excluded.version`;
    for (const { kind, name, body } of entries) this.write(sql, kind, name, body ?? null, version);
    this.write("DELETE FROM documents WHERE body IS NULL AND version < ?", version - REMEMBERED_VERSIONS);
    this.write("UPDATE clock SET version = ?", version);
  }

  summariesOf(fileName: string): ColumnSummary[] {
    return JSON.parse(this.all<{ body: string }>("SELECT body FROM summaries WHERE file_name = ?", fileName)[0].body);
  }

  saveSummaries(fileName: string, summaries: readonly ColumnSummary[]): void {
    this.write("INSERT INTO summaries VALUES (?, ?)", fileName, JSON.stringify(summaries));
  }

  deleteSummaries(fileName: string): void {
    this.write("DELETE FROM summaries WHERE file_name = ?", fileName);
  }

  heartbeats(): Heartbeat[] {
    return this.all('SELECT node_id AS "nodeId", beats, applied, released FROM heartbeats');
  }

  /** Beats are counted and not timed, since controllers' clocks may disagree. */
  saveHeartbeat(nodeId: string, { applied, released }: Progress): void {
    const sql = `INSERT INTO heartbeats VALUES (?, 1, ?, ?) ON CONFLICT (node_id)
      DO UPDATE SET beats = heartbeats.beats + 1, applied = excluded.applied, released = excluded.released`;
    this.all(sql, nodeId, applied, released);
  }

  deleteHeartbeat(nodeId: string): void {
    this.all("DELETE FROM heartbeats WHERE node_id = ?", nodeId);
  }

  private write(sql: string, ...parameters: Parameter[]): void {
    this.pending.push([sql, parameters]);
  }

  private all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.database.run([...this.pending.splice(0), [sql, parameters]]);
  }

  private prepareTables(): void {
    this.all("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
    const [format] = this.all<{ version: number }>("SELECT version FROM format");
    if (!format) {
      for (const sql of TABLES) this.all(sql);
      this.write("INSERT INTO format VALUES (?)", CATALOG_FORMAT);
      this.write("INSERT INTO clock VALUES (?, 0)", randomUUID());
    } else if (format.version !== CATALOG_FORMAT) {
      throw new SoleraError(
        "unsupported",
        `The catalog ${this.database.description} has format version ${format.version}, and this Solera reads ` +
          `version ${CATALOG_FORMAT}. Use the release that wrote it.`,
      );
    }
    this.all(`CREATE ${this.database.volatile} TABLE IF NOT EXISTS ${HEARTBEATS}`);
  }
}
