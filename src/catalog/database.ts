// What the catalog needs of a SQL database, and SQLite's way of giving it.
import { join } from "node:path";
import { DatabaseSync, type StatementSync } from "node:sqlite";
import { SoleraError } from "../errors/errors.ts";

export const CATALOG_FILE = "catalog.sqlite";

const SQLITE_BUSY = 5;

export type Parameter = string | number | null;
export type Statement = readonly [sql: string, parameters: readonly Parameter[]];

/** One connection. Parameters are written `?`. */
export interface Database {
  /** Names it in errors, without any password. */
  readonly description: string;
  /** Other processes may write to it. */
  readonly isShared: boolean;
  /** The kind of table whose rows are not worth a write to disk. */
  readonly volatile: "TEMPORARY" | "UNLOGGED";
  /** Starts a transaction, once no other is under way. */
  begin(): void;
  /** Runs the statements in order, and gives the rows of the last. */
  run<Row>(statements: readonly Statement[]): Row[];
  commit(): void;
  rollback(): void;
  close(): void;
}

export class SqliteDatabase implements Database {
  readonly description: string;
  readonly isShared = false;
  readonly volatile = "TEMPORARY";
  private readonly connection: DatabaseSync;
  private readonly prepared = new Map<string, StatementSync>();

  /** Holds the file until it is closed or the process ends, however that happens. */
  constructor(folder: string, fileName = CATALOG_FILE) {
    this.description = join(folder, fileName);
    let connection: DatabaseSync | undefined;
    try {
      connection = new DatabaseSync(this.description);
      connection.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
      connection.exec("PRAGMA temp_store = MEMORY; BEGIN EXCLUSIVE; COMMIT");
      this.connection = connection;
    } catch (error) {
      connection?.close();
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) {
        throw new SoleraError("conflict", `Another Solera is using ${folder}. Stop it, or choose another --data-dir.`);
      }
      throw new SoleraError("badInput", `The catalog ${this.description} cannot be read: ${(error as Error).message}.`);
    }
  }

  begin(): void {
    this.connection.exec("BEGIN");
  }

  run<Row>(statements: readonly Statement[]): Row[] {
    let rows: unknown[] = [];
    for (const [sql, parameters] of statements) {
      const statement = this.prepared.getOrInsertComputed(sql, () => this.connection.prepare(sql));
      rows = statement.all(...parameters);
    }
    return rows as Row[];
  }

  commit(): void {
    this.connection.exec("COMMIT");
  }

  rollback(): void {
    // After a full disk, SQLite has rolled back already.
    if (this.connection.isTransaction) this.connection.exec("ROLLBACK");
  }

  close(): void {
    this.connection.close();
  }
}
