// What the roles see of the engine. All of it is called on the main thread.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { DataType } from "../columns/types.ts";
import type { ErrorData } from "../errors/errors.ts";
import type { Settings } from "../settings/settings.ts";

export interface Engine {
  /** Queries that start from now on see these tables. Resolves once no query reads an older snapshot. */
  publish(catalog: CatalogSnapshot): Promise<void>;
  run(request: QueryRequest): RunningQuery;
  close(): Promise<void>;
}

export type QueryRequest = Readonly<{
  sql: string;
  /** With the request's options applied. The statement's own `SET`s come on top. */
  settings: Settings;
}>;

export interface RunningQuery {
  /** The query's next event. The last is always `end`. A reader that stops asking stalls the query. */
  next(): Promise<QueryEvent>;
  /** Stops the query. Nothing more needs to be read. */
  cancel(): void;
}

export type QueryEvent =
  /** Comes once, before any rows, unless planning fails. `settings` include the statement's own. */
  | Readonly<{ kind: "columns"; columns: readonly Readonly<{ name: string; type: DataType }>[]; settings: Settings }>
  /** Rows as JSON arrays with Pinot's cell rendering, each one preceded by a comma. */
  | Readonly<{ kind: "rows"; json: Uint8Array; rowCount: number }>
  /** The error's message is complete, with line, column and suggestion. */
  | Readonly<{ kind: "end"; summary: QuerySummary; error?: ErrorData }>;

export type QuerySummary = Readonly<{
  /** The dialect in which the query was read. */
  multiStage: boolean;
  tables: readonly string[];
  /** Rows in the tables that were scanned. */
  rowsTotal: number;
  /** Rows that passed the scans' filters. */
  rowsScanned: number;
  segmentsQueried: number;
}>;
