// A result's JSON rows in a file, from which any run of rows can be read without reading the rest.
import { createReadStream } from "node:fs";
import { appendFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";

/** Rows are written, and their places remembered, in blocks of about this size. */
const BLOCK_BYTES = 2 ** 18;

const [QUOTE, BACKSLASH, OPENING, CLOSING] = Buffer.from('"\\[]');

type Place = Readonly<{ row: number; byte: number }>;

export class RowFile {
  rowCount = 0;
  byteCount = 0;
  /** Where each block starts, and the last one ends. */
  readonly #bounds: Place[] = [{ row: 0, byte: 0 }];
  #unwritten: Uint8Array[] = [];

  constructor(readonly path: string) {}

  /** `bytes` are JSON arrays with a comma before each. */
  async append(bytes: Uint8Array, rowCount: number): Promise<void> {
    this.#unwritten.push(bytes);
    this.rowCount += rowCount;
    this.byteCount += bytes.length;
    if (this.byteCount - this.#bounds[this.#bounds.length - 1].byte >= BLOCK_BYTES) await this.flush();
  }

  async flush(): Promise<void> {
    await appendFile(this.path, Buffer.concat(this.#unwritten), { mode: 0o600 });
    this.#unwritten = [];
    this.#bounds.push({ row: this.rowCount, byte: this.byteCount });
  }

  /** One or more rows, with commas between. */
  async read(firstRow: number, rowCount: number): Promise<AsyncIterable<Uint8Array>> {
    const [start, end] = await Promise.all([this.#byteOf(firstRow), this.#byteOf(firstRow + rowCount)]);
    return this.#bytesBetween(start + ",".length, end);
  }

  async #byteOf(row: number): Promise<number> {
    const block = this.#bounds.findLastIndex((bound) => bound.row <= row);
    const start = this.#bounds[block];
    if (start.row === row) return start.byte;
    const bytes = await buffer(this.#bytesBetween(start.byte, this.#bounds[block + 1].byte));
    return start.byte + lengthOfRows(bytes, row - start.row);
  }

  /** The file is not opened until the first bytes are asked for. */
  async *#bytesBetween(start: number, end: number): AsyncIterable<Uint8Array> {
    yield* createReadStream(this.path, { start, end: end - 1, highWaterMark: BLOCK_BYTES });
  }
}

function lengthOfRows(bytes: Uint8Array, rowCount: number): number {
  let length = 0;
  let depth = 0;
  let isInText = false;
  for (let rowsLeft = rowCount; rowsLeft > 0 && length < bytes.length; length++) {
    const byte = bytes[length];
    if (byte === BACKSLASH) length++;
    else if (byte === QUOTE) isInText = !isInText;
    else if (isInText) continue;
    else if (byte === OPENING) depth++;
    else if (byte === CLOSING && --depth === 0) rowsLeft--;
  }
  return length;
}
