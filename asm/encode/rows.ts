// A batch as `,[cell,cell]` for each row.

import { writeByte } from "../common/digits";
import { isValid } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { CLOSE_BRACKET, COMMA, closeList, Form, formOf, OPEN_BRACKET, writeNull, writeValue } from "./cells";
import { measureText } from "./text";

/** A column is three u32: its style, values and validity. */
export const COLUMN_BYTES: usize = 12;
/** With its comma. The longest is a timestamp in a year of nine digits and a sign. */
const NUMBER_BYTES_MAX: u64 = 32;
/** `null` or a pair of quotes, and a comma. */
const FRAME_BYTES_MAX: u64 = 5;
/** No byte of an array or map grows more than a control character in a string does. */
const GROWTH_MAX: u64 = 6;

/** At least the bytes that `encodeRows` writes for one column's cells and their commas. */
export function measureColumn(style: usize, values: usize, validity: usize, rowCount: usize): f64 {
  const form = formOf(style);
  if (form < Form.Text) return <f64>(NUMBER_BYTES_MAX * rowCount);
  let byteLength = FRAME_BYTES_MAX * rowCount;
  for (let row: usize = 0; row < rowCount; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(values, row);
    if (form === Form.Text) byteLength += measureText(bytesOf(view), lengthOf(view));
    else byteLength += <u64>lengthOf(view) * (form === Form.Hex ? 2 : GROWTH_MAX);
  }
  return <f64>byteLength;
}

/** Returns the address after the last row. */
export function encodeRows(columns: usize, columnCount: usize, rowCount: usize, output: usize): usize {
  const columnsEnd = columns + columnCount * COLUMN_BYTES;
  let end = output;
  for (let row: usize = 0; row < rowCount; row++) {
    end = writeByte(writeByte(end, COMMA), OPEN_BRACKET);
    for (let column = columns; column < columnsEnd; column += COLUMN_BYTES) {
      end = writeByte(writeCell(end, column, row), COMMA);
    }
    end = closeList(end, columnCount === 0, CLOSE_BRACKET);
  }
  return end;
}

// @inline
export function writeCell(output: usize, column: usize, row: usize): usize {
  if (!isValid(load<u32>(column, 8), row)) return writeNull(output);
  const style = <usize>load<u32>(column);
  const values = <usize>load<u32>(column, 4);
  let value = values + (formOf(style) <= Form.Boolean ? row : row * 8);
  let length: usize = 0;
  if (formOf(style) >= Form.Text) {
    value = bytesOf(viewAt(values, row));
    length = lengthOf(viewAt(values, row));
  }
  return writeValue(output, style, value, length);
}
