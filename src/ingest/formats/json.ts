// Reads JSON: a run of objects, one to a line or not, or one array of them.

import { type JsonObject, parseJson } from "../../catalog/json.ts";
import { SoleraError } from "../../errors/errors.ts";
import { excerpt } from "../../errors/excerpt.ts";
import { chunksOf, type Extent, piecesOf, readBytes, textStart } from "./chunks.ts";
import { badRow, type Layout, type Piece, type Reject, type Rows, type Source } from "./format.ts";
import { RecordRows } from "./records.ts";

const [QUOTE, BACKSLASH, COMMA, COLON, SPACE, NEWLINE] = Buffer.from('"\\,: \n');
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_ARRAY, CLOSE_ARRAY] = Buffer.from("{}[]");
const EDGE_BYTES = 2 ** 16;
const NESTING_MAX = 512;

export function plan(source: Source, threadCount: number): Layout {
  let start = textStart(source);
  let end = source.byteLength;
  const opening = /^\s*\[/.exec(readBytes(source, start, EDGE_BYTES).toString("latin1"));
  if (opening) {
    const tailStart = Math.max(start, end - EDGE_BYTES);
    const tail = readBytes(source, tailStart, EDGE_BYTES).toString("latin1").trimEnd();
    if (!tail.endsWith("]")) {
      throw new SoleraError("badInput", `${source.name} begins with [ but does not end with ]. It may be cut short.`);
    }
    start += opening[0].length;
    end = tailStart + tail.length - 1;
  }
  return { pieces: piecesOf(source, { start, end, firstRow: 1 }, measureOf(source), threadCount) };
}

export function* read(source: Source, _layout: Layout, piece: Piece, reject: Reject): Iterable<Rows> {
  for (const { bytes, firstRow, found } of chunksOf(source, piece, measureOf(source))) {
    const records: JsonObject[] = [];
    const rowNumbers: number[] = [];
    for (let index = 0; index < found.rowCount; index++) {
      const text = bytes.toString("utf8", found.bounds[2 * index], found.bounds[2 * index + 1]);
      try {
        if (!text.startsWith("{")) throw new Error(`expected an object, and found ${excerpt(text.trim())}`);
        records.push(parseJson(text) as JsonObject);
        rowNumbers.push(firstRow + index);
      } catch (error) {
        reject(badRow(source, firstRow + index, `this is not a JSON record (${(error as Error).message})`));
      }
    }
    yield new RecordRows(records, bytes.length, (row) => rowNumbers[row]);
  }
}

/** Finds where each record starts and ends, without parsing it. What is no object ends with its line. */
function measureOf(source: Source) {
  return (bytes: Buffer, isLast: boolean, firstRow: number): Extent & Readonly<{ bounds: readonly number[] }> => {
    const bounds: number[] = [];
    let start = 0;
    while (start < bytes.length) {
      if (bytes[start] <= SPACE || bytes[start] === COMMA) {
        start++;
        continue;
      }
      const end = bytes[start] === OPEN_OBJECT ? endOfObject(bytes, start) : bytes.indexOf(NEWLINE, start);
      if (end === Number.POSITIVE_INFINITY) {
        throw badRow(source, firstRow + bounds.length / 2, `the record nests more than ${NESTING_MAX} deep`);
      }
      if (end < 0 && !isLast) break;
      bounds.push(start, end < 0 ? bytes.length : end);
      start = bounds[bounds.length - 1];
    }
    return { byteLength: start, rowCount: bounds.length / 2, bounds };
  };
}

/** Just past the object, or -1 if it goes on, or infinity if it nests too deep. A broken one ends with its line. */
function endOfObject(bytes: Buffer, start: number): number {
  let depth = 0;
  let previous = 0;
  for (let position = start; position < bytes.length; position++) {
    const byte = bytes[position];
    if (byte === QUOTE) {
      while (++position < bytes.length && bytes[position] !== QUOTE) {
        if (bytes[position] === NEWLINE) return position;
        if (bytes[position] === BACKSLASH) position++;
      }
    } else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      // Directly inside a record, an object comes only after a colon. So this is the next record.
      if (depth === 1 && bytes[position - 1] === NEWLINE && previous !== COLON) return position;
      if (++depth > NESTING_MAX) return Number.POSITIVE_INFINITY;
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) {
      return position + 1;
    }
    if (byte > SPACE) previous = byte;
  }
  return -1;
}
