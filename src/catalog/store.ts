// The catalog's rows in SQLite. Apart from opening the file, the SQL is plain enough for PostgreSQL.
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { assert, SoleraError } from "../errors/errors.ts";
import type { ColumnSummary } from "../storage/summary.ts";
import { parseJson, stringifyJson } from "./json.ts";
import { readSchema, type Schema } from "./schema.ts";
import type { SegmentSummary, Table } from "./table.ts";
import { readTableConfig } from "./table-config.ts";

export const CATALOG_VERSION = 1;
export const CATALOG_FILE = "catalog.sqlite";

const SQLITE_BUSY = 5;

const TABLES = `
  CREATE TABLE schemas (name TEXT PRIMARY KEY, body TEXT NOT NULL);
  CREATE TABLE cluster_config (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE tables (
    name TEXT PRIMARY KEY REFERENCES schemas (name),
    config TEXT NOT NULL,
    summaries TEXT NOT NULL
  );
  CREATE TABLE segments (
    table_name TEXT NOT NULL REFERENCES tables (name),
    name TEXT NOT NULL,
    file_name TEXT NOT NULL UNIQUE,
    row_count BIGINT NOT NULL,
    byte_length BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    summaries TEXT NOT NULL,
    PRIMARY KEY (table_name, name)
  );`;

export class Store {
  private constructor(private readonly database: DatabaseSync) {}

  /** Holds the folder until it is closed or the process ends, however that happens. */
  static open(folder: string): Store {
    const path = join(folder, CATALOG_FILE);
    let database: DatabaseSync | undefined;
    try {
      database = new DatabaseSync(path);
      database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
      const store = new Store(database);
      store.transaction(() => store.checkVersion(path));
      return store;
    } catch (error) {
      database?.close();
      if (error instanceof SoleraError) throw error;
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) {
        throw new SoleraError("conflict", `Another Solera is using ${folder}. Stop it, or choose another --data-dir.`);
      }
      throw new SoleraError("badInput", `The catalog ${path} cannot be read: ${(error as Error).message}.`);
    }
  }

  close(): void {
    this.database.close();
  }

  clusterConfig(): Record<string, string> {
    const rows = this.all("SELECT name, value FROM cluster_config ORDER BY name");
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  }

  saveClusterConfig(entries: Readonly<Record<string, string>>): void {
    this.transaction(() => {
      this.run("DELETE FROM cluster_config");
      for (const entry of Object.entries(entries)) this.run("INSERT INTO cluster_config VALUES (?, ?)", ...entry);
    });
  }

  schemas(): Schema[] {
    return this.all("SELECT body FROM schemas").map(({ body }) => readSchema(parseJson(body)));
  }

  saveSchema({ name, json }: Schema): void {
    const sql = "INSERT INTO schemas VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET body = excluded.body";
    this.run(sql, name, stringifyJson(json));
  }

  deleteSchema(name: string): void {
    this.run("DELETE FROM schemas WHERE name = ?", name);
  }

  tables(schemas: ReadonlyMap<string, Schema>): Table[] {
    return this.all("SELECT name, config, summaries FROM tables").map(({ name, config, summaries }) => {
      const schema = schemas.get(name);
      assert(schema, "a schema for every table");
      const segments = this.all<SegmentSummary>(
        `SELECT name, file_name AS "fileName", row_count AS "rowCount", byte_length AS "byteLength",
          created_ms AS "createdMs" FROM segments WHERE table_name = ? ORDER BY created_ms`,
        name,
      );
      return { schema, config: readTableConfig(parseJson(config)), segments, summaries: JSON.parse(summaries) };
    });
  }

  /** Leaves its segments as they are. */
  saveTable({ config, summaries }: Table): void {
    const sql = `INSERT INTO tables VALUES (?, ?, ?)
      ON CONFLICT (name) DO UPDATE SET config = excluded.config, summaries = excluded.summaries`;
    this.run(sql, config.name, stringifyJson(config.json), JSON.stringify(summaries));
  }

  deleteTable(name: string): void {
    this.transaction(() => {
      this.run("DELETE FROM segments WHERE table_name = ?", name);
      this.run("DELETE FROM tables WHERE name = ?", name);
    });
  }

  addSegment(table: string, segment: SegmentSummary, summaries: readonly ColumnSummary[]): void {
    const { name, fileName, rowCount, byteLength, createdMs } = segment;
    const row = [table, name, fileName, rowCount, byteLength, createdMs, JSON.stringify(summaries)];
    this.run("INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)", ...row);
  }

  summariesOf({ fileName }: SegmentSummary): ColumnSummary[] {
    return JSON.parse(this.all("SELECT summaries FROM segments WHERE file_name = ?", fileName)[0].summaries);
  }

  deleteSegment({ fileName }: SegmentSummary): void {
    this.run("DELETE FROM segments WHERE file_name = ?", fileName);
  }

  transaction(work: () => void): void {
    this.database.exec("BEGIN");
    try {
      work();
      this.database.exec("COMMIT");
    } catch (error) {
      // After a full disk, SQLite has rolled back already.
      if (this.database.isTransaction) this.database.exec("ROLLBACK");
      throw error;
    }
  }

  private all<Row = Record<string, string>>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.database.prepare(sql).all(...parameters) as Row[];
  }

  private run(sql: string, ...parameters: SQLInputValue[]): void {
    this.database.prepare(sql).run(...parameters);
  }

  private checkVersion(path: string): void {
    this.run("CREATE TABLE IF NOT EXISTS format (version INTEGER NOT NULL)");
    const [format] = this.all<{ version: number }>("SELECT version FROM format");
    if (!format) {
      this.database.exec(TABLES);
      this.run("INSERT INTO format VALUES (?)", CATALOG_VERSION);
    } else if (format.version !== CATALOG_VERSION) {
      throw new SoleraError(
        "unsupported",
        `The catalog ${path} has format version ${format.version}, and this Solera reads version ` +
          `${CATALOG_VERSION}. Use the release that wrote it.`,
      );
    }
  }
}
