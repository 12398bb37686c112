// Appends a column of CSV cells to a segment. Plain cells go from bytes to the buffer; the rest go through `general`.
import { BytesBuffer } from "../../storage/buffers/bytes.ts";
import { type ColumnBuffer, POWERS_OF_TEN } from "../../storage/buffers/column-buffer.ts";
import { DecimalBuffer } from "../../storage/buffers/decimals.ts";
import { viewOf } from "../../storage/buffers/distinct-values.ts";
import { DoubleBuffer } from "../../storage/buffers/doubles.ts";
import type { IntegerBuffer } from "../../storage/buffers/integers.ts";
import { CompactJson } from "../compact-json.ts";
import type { Destination } from "../formats/format.ts";
import { PlainArray } from "./plain-arrays.ts";
import { PlainNumber, plainTimestamp } from "./plain-cells.ts";
import type { Cells } from "./split.ts";

/** One column of a batch. */
type CellColumn = Destination &
  Readonly<{ rows: Readonly<{ cells: Cells; firstCells: readonly number[] }>; index: number }>;

// A loop for each type lets the compiler specialise it.
export function appendCells(column: CellColumn): void {
  const { buffer } = column;
  const typeName = column.field.type.name;
  if (typeName === "STRING" && buffer instanceof BytesBuffer) appendTexts(column, buffer);
  else if (typeName === "JSON" && buffer instanceof BytesBuffer) appendDocuments(column, buffer);
  else if (typeName === "ARRAY" && buffer instanceof BytesBuffer) appendArrays(column, buffer);
  else if (typeName === "INT" || typeName === "LONG") appendIntegers(column, buffer as IntegerBuffer);
  else if (typeName === "TIMESTAMP") appendTimestamps(column, buffer as IntegerBuffer);
  else if (buffer instanceof DoubleBuffer) appendDoubles(column, buffer);
  else if (buffer instanceof DecimalBuffer) appendDecimals(column, buffer);
  else for (const first of column.rows.firstCells) appendGeneral(column, first + column.index, buffer);
}

function appendGeneral({ rows: { cells }, general }: CellColumn, cell: number, buffer: ColumnBuffer): void {
  buffer.append(cells.isEmpty(cell) ? null : general(cells.text(cell)));
}

function appendTexts(column: CellColumn, buffer: BytesBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bounds } = cells;
  const view = viewOf(cells.bytes);
  const lengthMax = column.field.lengthLimit?.max ?? cells.bytes.length;
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    const start = bounds[2 * cell];
    const end = bounds[2 * cell + 1];
    if (start < end && end - start <= lengthMax) buffer.appendBytes(view, start, end);
    else appendGeneral(column, cell, buffer);
  }
}

function appendDocuments(column: CellColumn, buffer: BytesBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bounds } = cells;
  const view = viewOf(cells.bytes);
  const json = column.field.lengthLimit ? undefined : new CompactJson();
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    if (!json?.append(view, bounds[2 * cell], bounds[2 * cell + 1], buffer)) appendGeneral(column, cell, buffer);
  }
}

function appendArrays(column: CellColumn, buffer: BytesBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bytes, bounds } = cells;
  const array = PlainArray.of(column);
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    if (array?.read(bytes, bounds[2 * cell], bounds[2 * cell + 1])) buffer.appendBytes(array.view, 0, array.byteLength);
    else appendGeneral(column, cell, buffer);
  }
}

function appendIntegers(column: CellColumn, buffer: IntegerBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bytes, bounds } = cells;
  const number = new PlainNumber();
  const limit = column.field.type.name === "INT" ? 2 ** 31 : 2 ** 53;
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    const isPlain = number.read(bytes, bounds[2 * cell], bounds[2 * cell + 1]) && number.scale === 0;
    if (isPlain && Math.abs(number.units) < limit) buffer.appendInteger(number.units);
    else appendGeneral(column, cell, buffer);
  }
}

function appendDoubles(column: CellColumn, buffer: DoubleBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bytes, bounds } = cells;
  const number = new PlainNumber(column.spelling.decimalSeparator?.charCodeAt(0));
  const isFloat = column.field.type.name === "FLOAT";
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    if (number.read(bytes, bounds[2 * cell], bounds[2 * cell + 1])) {
      // Both operands are exact, so the quotient is the correctly rounded value.
      const value = number.units / POWERS_OF_TEN[number.scale];
      buffer.appendDouble(isFloat ? Math.fround(value) : value);
    } else {
      appendGeneral(column, cell, buffer);
    }
  }
}

function appendDecimals(column: CellColumn, buffer: DecimalBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bytes, bounds } = cells;
  const number = new PlainNumber(column.spelling.decimalSeparator?.charCodeAt(0));
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    if (number.read(bytes, bounds[2 * cell], bounds[2 * cell + 1])) buffer.appendUnits(number.units, number.scale);
    else appendGeneral(column, cell, buffer);
  }
}

function appendTimestamps(column: CellColumn, buffer: IntegerBuffer): void {
  const { cells, firstCells } = column.rows;
  const { bytes, bounds } = cells;
  const number = new PlainNumber();
  for (let row = 0; row < firstCells.length; row++) {
    const cell = firstCells[row] + column.index;
    const start = bounds[2 * cell];
    const end = bounds[2 * cell + 1];
    const epochMs = plainTimestamp(bytes, start, end);
    if (!Number.isNaN(epochMs)) buffer.appendInteger(epochMs);
    else if (number.read(bytes, start, end) && number.scale === 0) buffer.appendInteger(number.units);
    else appendGeneral(column, cell, buffer);
  }
}
