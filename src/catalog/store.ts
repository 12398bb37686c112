// The catalog's rows in SQLite. Apart from opening the file, the SQL is plain enough for PostgreSQL.
import { join } from "node:path";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { SoleraError } from "../errors/errors.ts";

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

  all<Row>(sql: string, ...parameters: SQLInputValue[]): Row[] {
    return this.database.prepare(sql).all(...parameters) as Row[];
  }

  run(sql: string, ...parameters: SQLInputValue[]): void {
    this.database.prepare(sql).run(...parameters);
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
