// What a program sees of an embedded engine.
import type { Table as ArrowTable } from "apache-arrow";
import type { QueryOptions, Result, ResultStream, Row } from "../client/client.ts";

export type OpenOptions = Readonly<{
  /** Where tables are kept, as by `solera start --data-dir`. Without one they last until `close`. */
  dataFolder?: string;
  /** One for each core by default. */
  threads?: number;
  /** For all queries together. Half of the machine's memory by default. */
  memoryBytesMax?: number;
  /** Query options that every query starts from. */
  options?: QueryOptions["options"];
}>;

/** A file, folder, pattern or `s3://` address; the bytes of a file; or an Arrow table. */
export type Data = string | Uint8Array | ArrowTable;

export type LoadOptions = Readonly<{
  /** For a table that exists. `once` skips a file that is already in it, and is the default for paths. */
  mode?: "append" | "once" | "replace";
  /** For a new table, types that take the place of inferred ones, such as `{ zip: "STRING" }`. */
  types?: Readonly<Record<string, string>>;
  /** Reader options, such as `delimiter`. */
  reader?: Readonly<Record<string, string>>;
  signal?: AbortSignal;
}>;

/** `notes` are sentences on what was chosen or left out. */
export type Loaded = Readonly<{ rowCount: number; notes: readonly string[] }>;

export interface Database extends AsyncDisposable {
  /** Makes the table if it is missing. */
  load(table: string, data: Data, options?: LoadOptions): Promise<Loaded>;
  drop(table: string): void;
  /** The whole result, with each row as an object. */
  query<Shape = Row>(sql: string, options?: QueryOptions): Promise<Result<Shape>>;
  /** The whole result, in columns. */
  arrow(sql: string, options?: QueryOptions): Promise<ArrowTable>;
  /** Resolves once the query is planned. Leaving a loop over the stream stops the query. */
  stream(sql: string, options?: QueryOptions): Promise<ResultStream>;
  /** Stops what is under way and ends the threads, so that the process can exit. */
  close(): Promise<void>;
}
