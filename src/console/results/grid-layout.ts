// Where the grid's rows and columns are. Only those in view are drawn.
import type { Rows } from "./rows.ts";

const ROW_HEIGHT = 26;
const HEADER_HEIGHT = 44;

/** Browsers cut off taller elements, so past this a pixel of scrolling stands for several. */
const SCROLL_HEIGHT_MAX = 15_000_000;
const CHARACTER_WIDTH = 7.6;
const PADDING = 26;
const WIDTH_MAX = 460;
const SAMPLED_ROWS = 40;

export class Vertical {
  readonly scrollHeight: number;
  /** Rows that fit whole. */
  readonly pageRows: number;
  private readonly pixelsPerRow: number;
  private readonly lastTop: number;

  constructor(rowCount: number, viewHeight: number) {
    this.pageRows = Math.max(Math.floor((viewHeight - HEADER_HEIGHT) / ROW_HEIGHT), 1);
    this.lastTop = Math.max(rowCount - this.pageRows, 0);
    this.pixelsPerRow = Math.min(ROW_HEIGHT, SCROLL_HEIGHT_MAX / this.lastTop);
    this.scrollHeight = viewHeight + this.lastTop * this.pixelsPerRow;
  }

  topRowAt(scrollTop: number): number {
    return Math.min(Math.max(Math.round(scrollTop / this.pixelsPerRow), 0), this.lastTop);
  }

  /** The nearest scroll position at which `row` shows. */
  revealing(row: number, scrollTop: number): number {
    return Math.min(Math.max(this.topRowAt(scrollTop), row - this.pageRows + 1), row) * this.pixelsPerRow;
  }
}

export function widthOf(characterCount: number): number {
  return Math.min(Math.ceil(characterCount * CHARACTER_WIDTH) + PADDING, WIDTH_MAX);
}

/** Where each column starts, and then where the last ends. Widths come from rows spread over those that have come. */
export function columnEdges(rows: Rows, rowCount: number): number[] {
  const sampleSize = Math.min(rowCount, SAMPLED_ROWS);
  const sample = Array.from({ length: sampleSize }, (_, index) => Math.ceil(((index + 1) * rowCount) / sampleSize) - 1);
  const edges = [0];
  for (const [index, { name, type }] of rows.columns.entries()) {
    const lengths = sample.map((row) => (rows.text(row, index) ?? "NULL").length);
    edges.push(edges[index] + widthOf(Math.max(name.length, type.length * 0.85, ...lengths) + 1));
  }
  return edges;
}
