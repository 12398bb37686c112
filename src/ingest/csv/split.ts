// Finds the records and cells of CSV bytes. Cells stay in place, as offsets, so that none needs a string.
import Papa from "papaparse";
import { resized } from "../../storage/buffers/arrays.ts";
import type { Extent, Measure } from "../formats/chunks.ts";
import type { CsvDialect } from "../formats/format.ts";

const [SPACE, TAB, RETURN] = Buffer.from(" \t\r");

/** Measures the records that are whole. `rowCount` counts their lines. */
export function measureOf(dialect: CsvDialect): Measure<Extent> {
  const newline = dialect.newline.charCodeAt(0);
  return (bytes, isLast) => {
    const byteLength = isLast ? bytes.length : endOfRecords(bytes, dialect);
    let rowCount = 0;
    for (let at = bytes.indexOf(newline); at >= 0 && at < byteLength; at = bytes.indexOf(newline, at + 1)) rowCount++;
    return { byteLength, rowCount };
  };
}

/** Just past the last line break that is outside quotes. */
function endOfRecords(bytes: Buffer, dialect: CsvDialect): number {
  const newline = dialect.newline.charCodeAt(0);
  if (!bytes.includes(dialect.quote)) return bytes.lastIndexOf(newline) + 1;
  return walkQuotes(bytes, dialect);
}

/** Visits each quoted cell, and returns where the last record starts. A quote inside a cell is just text. */
function walkQuotes(
  bytes: Buffer,
  dialect: CsvDialect,
  visit?: (cellStart: number, opening: number, closing: number) => void,
): number {
  const [newline, delimiter, quote, escaper] = Buffer.from(
    dialect.newline + dialect.delimiter + dialect.quote + dialect.escape,
  );
  const comment = dialect.comment?.charCodeAt(0) ?? -1;
  let recordStart = 0;
  let cellStart = 0;
  let isBlank = true;
  for (let position = 0; position < bytes.length; position++) {
    const byte = bytes[position];
    if (byte === delimiter || byte === newline) {
      cellStart = position + 1;
      isBlank = true;
      if (byte === newline) recordStart = cellStart;
    } else if (byte === quote && isBlank && bytes[recordStart] !== comment) {
      const opening = position;
      while (++position < bytes.length) {
        if (bytes[position] === escaper && bytes[position + 1] === quote) position++;
        else if (bytes[position] === quote) break;
      }
      visit?.(cellStart, opening, position);
      isBlank = false;
    } else if (byte !== SPACE || !dialect.trims) {
      isBlank = false;
    }
  }
  return recordStart;
}

/** The cells of some whole records. */
export class Cells {
  bytes: Buffer = Buffer.alloc(0);
  /** The start and end of each cell. */
  bounds = new Int32Array(2 ** 12);
  cellCount = 0;
  /** For each record, and then for the end: its first cell, and how many lines come before it. */
  firstCells: number[] = [];
  lines: number[] = [];
  /** Set if the records stop short, at a cell whose quotes are wrong. */
  problem?: string;

  constructor(private readonly dialect: CsvDialect) {}

  get recordCount(): number {
    return this.firstCells.length - 1;
  }

  /** Takes over `bytes`, and may change them. */
  split(bytes: Buffer): this {
    this.bytes = bytes;
    this.cellCount = 0;
    this.firstCells = [0];
    this.lines = [0];
    this.problem = undefined;
    const { quote, comment } = this.dialect;
    if (bytes.includes(quote) || (comment && bytes.includes(comment))) this.splitQuoted();
    else this.splitPlain();
    return this;
  }

  text(cell: number): string {
    return this.bytes.toString("utf8", this.bounds[2 * cell], this.bounds[2 * cell + 1]);
  }

  isEmpty(cell: number): boolean {
    return this.bounds[2 * cell] === this.bounds[2 * cell + 1];
  }

  add(start: number, end: number): void {
    if (2 * this.cellCount === this.bounds.length) this.bounds = resized(this.bounds, 2 * this.bounds.length);
    this.bounds[2 * this.cellCount] = start;
    this.bounds[2 * this.cellCount++ + 1] = end;
  }

  /** Without quotes there is nothing to parse, and this is several times quicker than making strings. */
  private splitPlain(): void {
    const { bytes } = this;
    const delimiter = this.dialect.delimiter.charCodeAt(0);
    const newline = this.dialect.newline.charCodeAt(0);
    const ends = endsOfCells(bytes, delimiter, newline);
    let start = 0;
    for (let index = 0; index < ends.length; index++) {
      const end = ends[index];
      this.addUnquoted(start, end);
      start = end + 1;
      if (bytes[end] === newline) this.endRecord(this.lines.length);
    }
    if (bytes.length === 0 || bytes[bytes.length - 1] === newline) return;
    this.addUnquoted(start, bytes.length);
    this.endRecord(this.lines.length);
  }

  /** Papa Parse gives the cells. Following them through the text tells where each lies and whether it had quotes. */
  private splitQuoted(): void {
    const { bytes } = this;
    const { delimiter, newline, quote, escape: escapeChar, comment, trims } = this.dialect;
    if (trims && bytes.includes(` ${quote}`)) moveSpacesBehindQuotes(bytes, this.dialect);
    // In Latin-1 a character is a byte, so offsets carry over and UTF-8 passes through untouched.
    const text = bytes.toString("latin1") + (bytes.at(-1) === newline.charCodeAt(0) ? "" : newline);
    const options = { delimiter, newline, quoteChar: quote, escapeChar, comments: comment };
    const { data, errors } = Papa.parse<string[]>(text, options);
    const problemAt = errors[0]?.index ?? Number.POSITIVE_INFINITY;
    let position = 0;
    let line = 0;
    for (const record of data) {
      for (; comment && text[position] === comment; line++) position = text.indexOf(newline, position) + 1;
      this.lines[this.recordCount] = line;
      if (position >= text.length) break;
      for (let index = 0; index < record.length; index++) {
        const cell = record[index];
        if (text[position] !== quote) {
          this.addUnquoted(position, position + cell.length);
          position += cell.length + 1;
          continue;
        }
        if (position + 1 >= problemAt) {
          this.problem = "a quoted cell is never closed, or has a quote inside it that is not doubled";
          return;
        }
        const quoteCount = countOf(quote, cell);
        if (quoteCount > 0) bytes.write(cell, position + 1, "latin1");
        this.add(position + 1, position + 1 + cell.length);
        line += countOf(newline, cell);
        position += cell.length + quoteCount + 2;
        while (position < text.length && text[position] !== delimiter && text[position] !== newline) position++;
        position++;
      }
      this.endRecord(++line);
    }
  }

  private addUnquoted(cellStart: number, cellEnd: number): void {
    const { bytes } = this;
    let start = cellStart;
    let end = cellEnd;
    if (start < end && (bytes[start] <= SPACE || bytes[end - 1] <= SPACE)) {
      while (start < end && bytes[end - 1] === RETURN) end--;
      while (this.dialect.trims && start < end && (bytes[start] === SPACE || bytes[start] === TAB)) start++;
      while (this.dialect.trims && start < end && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
    }
    this.add(start, end);
  }

  private endRecord(nextLine: number): void {
    this.firstCells.push(this.cellCount);
    this.lines.push(nextLine);
  }
}

let cellEnds = new Int32Array();

/** Where `bytes` has either mark, valid until the next call. It has no branch to mispredict at each cell's end. */
function endsOfCells(bytes: Uint8Array, delimiter: number, newline: number): Int32Array {
  if (cellEnds.length <= bytes.length) cellEnds = new Int32Array(bytes.length + 1);
  const ends = cellEnds;
  const isMark = new Uint8Array(256);
  isMark[delimiter] = 1;
  isMark[newline] = 1;
  let count = 0;
  for (let position = 0; position < bytes.length; position++) {
    ends[count] = position;
    count = (count + isMark[bytes[position]]) | 0;
  }
  return ends.subarray(0, count);
}

/** Papa Parse sees a quote only at the very start of a cell, but allows spaces after the closing one. */
function moveSpacesBehindQuotes(bytes: Buffer, dialect: CsvDialect): void {
  walkQuotes(bytes, dialect, (cellStart, opening, closing) => {
    if (cellStart === opening || closing >= bytes.length) return;
    bytes.copyWithin(cellStart, opening, closing + 1);
    bytes.fill(SPACE, closing + 1 - (opening - cellStart), closing + 1);
  });
}

function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
