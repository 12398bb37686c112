// A stored result, and the replies that show it: a page of its rows, or its fields alone.
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Reply } from "./reply.ts";
import { HELD_BYTES_MAX } from "./retry.ts";
import type { RowFile } from "./row-file.ts";

export type Cursor = Readonly<{
  id: string;
  userName: string;
  pageRows: number;
  /** What comes before a reply's first row. */
  head: Uint8Array;
  rows: RowFile;
  /** Those that all its replies share. */
  fields: Readonly<{ expirationTimeMs: number }>;
}>;

export function fieldsOf(cursor: Cursor, offset = 0, numRows = cursor.rows.rowCount, fetchMs = 0): object {
  return { ...cursor.fields, offset, numRows, cursorFetchTimeMs: Math.round(fetchMs) };
}

/** As in Pinot, a result without rows has no `resultTable`. */
export async function pageOf(cursor: Cursor, offset: number, rowCountMax: number): Promise<Reply> {
  const startMs = performance.now();
  const rowCount = Math.min(rowCountMax, cursor.rows.rowCount - offset);
  const fields = () => JSON.stringify(fieldsOf(cursor, offset, rowCount, performance.now() - startMs));
  if (rowCount === 0) return { body: fields() };
  const rows = await cursor.rows.read(offset, rowCount);
  async function* parts(): AsyncIterable<Uint8Array> {
    yield cursor.head;
    yield* rows;
    yield Buffer.from(`]},${fields().slice(1)}`);
  }
  if (cursor.rows.byteCount <= HELD_BYTES_MAX) return { body: await buffer(parts()) };
  return { body: Readable.toWeb(Readable.from(parts(), { objectMode: false })) as ReadableStream<Uint8Array> };
}
