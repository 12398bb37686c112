// A batch as lines of CSV, as RFC 4180 has them. Values look as they do in JSON, and NULL is an empty field.
import { POINT, QUOTE, writeByte } from "../common/digits";
import { isValid } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt } from "../common/view";
import { COMMA, closeList, Form, formOf } from "./cells";
import { COLUMN_BYTES, writeCell } from "./rows";

const TAB: u8 = 0x09;
const LINE_FEED: u8 = 0x0a;
const CARRIAGE_RETURN: u8 = 0x0d;
const APOSTROPHE: u8 = 0x27;
const PLUS: u8 = 0x2b;
const MINUS: u8 = 0x2d;
const ZERO: u8 = 0x30;
const EQUALS: u8 = 0x3d;
const AT: u8 = 0x40;

/**
 * Takes at most twice the bytes that `measureColumn` gives. If `isGuarded`, text that a spreadsheet
 * would run gets an apostrophe before it, as in `src/results/formulas.ts`. Returns the address after the last line.
 */
export function encodeCsv(columns: usize, columnCount: usize, isGuarded: bool, rowCount: usize, output: usize): usize {
  let end = output;
  for (let row: usize = 0; row < rowCount; row++) {
    for (let index: usize = 0; index < columnCount; index++) {
      end = writeByte(writeField(end, columns + index * COLUMN_BYTES, row, isGuarded), COMMA);
    }
    end = closeList(end, columnCount === 0, LINE_FEED);
  }
  return end;
}

// @inline
function writeField(output: usize, column: usize, row: usize, isGuarded: bool): usize {
  const form = formOf(load<u32>(column));
  if (form === Form.Null || !isValid(load<u32>(column, 8), row)) return output;
  if (form === Form.Text) return writePlainText(output, viewAt(load<u32>(column, 4), row), isGuarded);
  const end = writeCell(output, column, row);
  if (form >= Form.List) return quote(output, end);
  // Empty bytes keep their quotes, which tell them from NULL.
  if (load<u8>(output) !== QUOTE || end - output === 2) return end;
  copyBytes(output, output + 1, end - output - 2);
  return end - 2;
}

// @inline
function writePlainText(output: usize, view: usize, isGuarded: bool): usize {
  const bytes = bytesOf(view);
  const length = <usize>lengthOf(view);
  const start = isGuarded && isFormula(bytes, length) ? writeByte(output, APOSTROPHE) : output;
  copyBytes(start, bytes, length);
  return length === 0 || hasSeparators(bytes, length) ? quote(output, start + length) : start + length;
}

// @inline
function isFormula(bytes: usize, length: usize): bool {
  if (length === 0) return false;
  const first = load<u8>(bytes);
  if (first === PLUS || first === MINUS) return !isPlainNumber(bytes + 1, bytes + length);
  return first === EQUALS || first === AT || first === TAB || first === CARRIAGE_RETURN;
}

function isPlainNumber(start: usize, end: usize): bool {
  const point = skipDigits(start, end);
  if (point === start || point === end) return point > start;
  return load<u8>(point) === POINT && point + 1 < end && skipDigits(point + 1, end) === end;
}

function skipDigits(start: usize, end: usize): usize {
  let position = start;
  while (position < end && <u8>(load<u8>(position) - ZERO) < 10) position++;
  return position;
}

// @inline
function hasSeparators(bytes: usize, length: usize): bool {
  for (let offset: usize = 0; offset < length; offset += 16) {
    const block = v128.load(bytes + offset);
    const marks = v128.or(i8x16.eq(block, i8x16.splat(QUOTE)), i8x16.eq(block, i8x16.splat(COMMA)));
    const breaks = i8x16.le_u(block, i8x16.splat(CARRIAGE_RETURN));
    const wanted = (1 << (<u32>min<usize>(length - offset, 16))) - 1;
    if ((i8x16.bitmask(v128.or(marks, breaks)) & wanted) !== 0) return true;
  }
  return false;
}

/** Puts quotes around the field just written, and doubles those in it. */
function quote(start: usize, end: usize): usize {
  let quotedEnd = end + 2;
  for (let source = start; source < end; source++) quotedEnd += <usize>(load<u8>(source) === QUOTE);
  let target = quotedEnd;
  store<u8>(--target, QUOTE);
  for (let source = end; source > start; ) {
    const byte = load<u8>(--source);
    store<u8>(--target, byte);
    if (byte === QUOTE) store<u8>(--target, QUOTE);
  }
  store<u8>(start, QUOTE);
  return quotedEnd;
}
