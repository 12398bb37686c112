// Finds the records and cells of CSV bytes. Cells stay in place, as offsets, so that none needs a string.
import { resized } from "../../storage/buffers/arrays.ts";
import type { CsvDialect } from "../formats/format.ts";
import { closingQuote, isEscaped, type Marks, marksOf, SPACE } from "./quotes.ts";

const [TAB, RETURN] = Buffer.from("\t\r");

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

  private readonly marks: Marks;

  constructor(dialect: CsvDialect) {
    this.marks = marksOf(dialect);
  }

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
    this.addRecords();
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

  private addRecords(): void {
    const { bytes } = this;
    const { delimiter, newline, quote, comment, trims } = this.marks;
    const ends = endsOfCells(bytes, delimiter, newline);
    let start = 0;
    let line = 0;
    let isFirstCell = true;
    for (let index = 0; index < ends.length; index++) {
      if (isFirstCell && start < bytes.length && bytes[start] === comment) {
        while (index + 1 < ends.length && bytes[ends[index]] !== newline) index++;
        start = ends[index] + 1;
        this.lines[this.recordCount] = ++line;
        continue;
      }
      while (trims && start < ends[index] && bytes[start] === SPACE) start++;
      if (start < bytes.length && bytes[start] === quote) {
        const closing = closingQuote(bytes, start, this.marks);
        // The marks inside the quotes are text.
        for (; index + 1 < ends.length && ends[index] < closing; index++)
          line += bytes[ends[index]] === newline ? 1 : 0;
        if (closing === bytes.length || !isBlank(bytes, closing + 1, ends[index])) {
          this.problem = "a quoted cell is never closed, or has a quote inside it that is not doubled";
          return;
        }
        this.addQuoted(start + 1, closing);
      } else {
        this.addUnquoted(start, ends[index]);
      }
      start = ends[index] + 1;
      isFirstCell = start > bytes.length || bytes[start - 1] === newline;
      if (isFirstCell) this.endRecord(++line);
    }
  }

  /** Closes up the escape characters. */
  private addQuoted(start: number, closing: number): void {
    const { bytes, marks } = this;
    const escaper = marks.escape;
    let end = start;
    for (let position = start; position < closing; position++) {
      if (bytes[position] === escaper && isEscaped(bytes, position + 1, marks)) position++;
      bytes[end++] = bytes[position];
    }
    this.add(start, end);
  }

  private addUnquoted(cellStart: number, cellEnd: number): void {
    const { bytes } = this;
    let start = cellStart;
    let end = cellEnd;
    if (start < end && (bytes[start] <= SPACE || bytes[end - 1] <= SPACE)) {
      while (start < end && bytes[end - 1] === RETURN) end--;
      while (this.marks.trims && start < end && (bytes[start] === SPACE || bytes[start] === TAB)) start++;
      while (this.marks.trims && start < end && (bytes[end - 1] === SPACE || bytes[end - 1] === TAB)) end--;
    }
    this.add(start, end);
  }

  private endRecord(nextLine: number): void {
    this.firstCells.push(this.cellCount);
    this.lines.push(nextLine);
  }
}

let cellEnds = new Int32Array();

/**
 * Where `bytes` has either mark, and then its length if its last line is open. It is valid until the next call.
 * The loop has no branch to mispredict at each cell's end.
 */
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
  if (bytes.length > 0 && bytes[bytes.length - 1] !== newline) ends[count++] = bytes.length;
  return ends.subarray(0, count);
}

function isBlank(bytes: Uint8Array, start: number, end: number): boolean {
  for (let position = start; position < end; position++) {
    if (bytes[position] > SPACE) return false;
  }
  return true;
}
