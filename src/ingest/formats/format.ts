// What a reader of any format does: cut a file into pieces, then give the rows of a piece in batches.
import type { Field } from "../../catalog/schema.ts";
import type { Spelling } from "../../catalog/values/convert.ts";
import type { DataType, Value } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import type { ColumnBuffer } from "../../storage/buffers/column-buffer.ts";
import type { ReaderOptions } from "../options.ts";

export type FormatName = "csv" | "json" | "avro" | "parquet" | "arrow";

export type Source = Readonly<{
  path: string;
  name: string;
  format: FormatName;
  byteLength: number;
  options: ReaderOptions;
  /** Those of the table, if it exists. They help to find the header. */
  columnNames?: readonly string[];
  /** What it was decoded from, if no option said. */
  guessedEncoding?: string;
}>;

/** A part of a file that one thread reads. `start` and `end` count bytes, or rows in a Parquet file. */
export type Piece = Readonly<{ start: number; end: number; firstRow: number }>;

export type CsvDialect = Readonly<{
  delimiter: string;
  newline: "\n" | "\r";
  quote: string;
  escape: string;
  comment?: string;
  trims: boolean;
}>;

/** What was learnt from a first look at the file. */
export type Layout = Readonly<{
  pieces: readonly Piece[];
  /** If the file lists its columns. */
  names?: readonly string[];
  /** If it declares their types too. */
  types?: readonly DataType[];
  dialect?: CsvDialect;
  /** Why the file's first or last row may not be data. */
  doubt?: string;
  /** Choices that the user may want to know of. */
  notes?: readonly string[];
}>;

/** One column of a segment. `general` converts any value for it, or throws `BadValue`. */
export type Destination = Readonly<{
  field: Field;
  buffer: ColumnBuffer;
  spelling: Spelling;
  general(raw: unknown): Value;
}>;

/** It is valid until the next one is read. */
export interface Rows {
  readonly rowCount: number;
  /** How much of the file they took. */
  readonly byteLength: number;
  readonly names: readonly string[];
  /** For each row, the value of the first of `names` that it has. */
  values(names: readonly string[]): unknown[];
  /** A quicker way for a whole column, where the format has one. */
  appendColumn?(name: string, destination: Destination): void;
  /** What messages call a row: its line in a CSV file, else its place among the records. Both count from 1. */
  rowNumber(row: number): number;
}

/** Told of a malformed row. If it returns, the row is left out. */
export type Reject = (error: SoleraError) => void;

export type Format = Readonly<{
  plan(source: Source, threadCount: number): Layout | Promise<Layout>;
  read(source: Source, layout: Layout, piece: Piece, reject: Reject): Iterable<Rows> | AsyncIterable<Rows>;
}>;

export function badRow(source: Source, rowNumber: number, problem: string, column?: string): SoleraError {
  const place = column === undefined ? "" : `, column ${column}`;
  return new SoleraError("badInput", `${source.name}, row ${rowNumber}${place}: ${problem}.`);
}
