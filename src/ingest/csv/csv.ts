// Reads CSV and its relatives.
import { assert } from "../../errors/errors.ts";
import { chunksOf, piecesOf, readBytes } from "../formats/chunks.ts";
import { badRow, type Layout, type Piece, type Reject, type Rows, type Source } from "../formats/format.ts";
import { CellRows } from "./cell-rows.ts";
import { findHeader, type Header } from "./header.ts";
import { measureOf } from "./quotes.ts";
import { Cells } from "./split.ts";

const FOOTER_BYTES_MAX = 2 ** 20;
const TOTALS = /^[\s"',;|]*(grand )?totals?:?[\s"']*[,;|\t]/i;

export function plan(source: Source, threadCount: number): Layout {
  const header = findHeader(source);
  const { dialect, names, notes, start, firstRow } = header;
  const { end, doubt } = findFooter(source, header);
  const pieces = piecesOf(source, { start, end, firstRow }, measureOf(dialect), threadCount);
  return { pieces, names, dialect, notes, doubt: header.doubt ?? doubt };
}

function findFooter(source: Source, { dialect, start }: Header): Readonly<{ end: number; doubt?: string }> {
  const { footerRows } = source.options;
  const tailStart = Math.max(start, source.byteLength - FOOTER_BYTES_MAX);
  const lines = readBytes(source, tailStart, FOOTER_BYTES_MAX).toString("latin1").split(dialect.newline);
  const isFilled = (line: string) => line.replaceAll(dialect.delimiter, "").trim() !== "";
  if (footerRows === undefined) {
    const isDoubtful =
      TOTALS.test(lines.findLast(isFilled) ?? "") && lines.filter((line) => TOTALS.test(line)).length === 1;
    const doubt =
      "Its last row looks like totals. Leave it out with the reader option footerRows=1, or set footerRows=0.";
    return { end: source.byteLength, doubt: isDoubtful ? doubt : undefined };
  }
  for (let count = 0; count < footerRows && lines.length > 0; count++) {
    lines.length = Math.max(0, lines.findLastIndex(isFilled));
  }
  return { end: tailStart + lines.join(dialect.newline).length };
}

export function* read(source: Source, { dialect, names }: Layout, piece: Piece, reject: Reject): Iterable<Rows> {
  assert(dialect && names, "the layout of a CSV file");
  const { nullStringValue, ignoreEmptyLines = true, allowShortRows } = source.options;
  const cells = new Cells(dialect);
  for (const { bytes, firstRow } of chunksOf(source, piece, measureOf(dialect))) {
    cells.split(bytes);
    const firstCells: number[] = [];
    const rowNumbers: number[] = [];
    for (let record = 0; record < cells.recordCount; record++) {
      const rowNumber = firstRow + cells.lines[record];
      const first = cells.firstCells[record];
      const width = cells.firstCells[record + 1] - first;
      let filled = width;
      while (filled > 0 && cells.isEmpty(first + filled - 1)) filled--;
      if (filled === 0 && ignoreEmptyLines) continue;
      if (filled > names.length || (width < names.length && filled > 0 && !allowShortRows)) {
        reject(badRow(source, rowNumber, ragged(width, names.length)));
        continue;
      }
      firstCells.push(width < names.length ? padded(cells, first, width, names.length) : first);
      rowNumbers.push(rowNumber);
    }
    if (cells.problem) throw badRow(source, firstRow + cells.lines[cells.recordCount], cells.problem);
    if (nullStringValue) emptyCellsEqualTo(Buffer.from(nullStringValue), cells);
    yield new CellRows(cells, names, firstCells, rowNumbers);
  }
}

function ragged(width: number, headerWidth: number): string {
  const advice =
    width < headerWidth
      ? "To read the missing ones as NULL, set the reader option allowShortRows=true"
      : "A cell that holds the delimiter needs quotes";
  return `it has ${width} ${width === 1 ? "cell" : "cells"}, but the header has ${headerWidth}. ${advice}`;
}

/** Adds a copy of a short record with empty cells after it, and returns its first cell. */
function padded(cells: Cells, first: number, width: number, headerWidth: number): number {
  for (let cell = first; cell < first + width; cell++) cells.add(cells.bounds[2 * cell], cells.bounds[2 * cell + 1]);
  for (let index = width; index < headerWidth; index++) cells.add(0, 0);
  return cells.cellCount - headerWidth;
}

function emptyCellsEqualTo(text: Buffer, { bytes, bounds, cellCount }: Cells): void {
  for (let cell = 0; cell < cellCount; cell++) {
    const start = bounds[2 * cell];
    const end = bounds[2 * cell + 1];
    const isEqual = end - start === text.length && bytes[start] === text[0] && text.compare(bytes, start, end) === 0;
    if (isEqual) bounds[2 * cell + 1] = start;
  }
}
