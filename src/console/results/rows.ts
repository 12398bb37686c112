// The rows that have come so far. They stay in their Arrow batches, and only the cells that are shown become text.
import type { Batch, Cell, Column } from "../../client/client.ts";

const NUMERIC_TYPE = /^(INT|LONG|FLOAT|DOUBLE|BIG_DECIMAL(\(.*\))?)$/;
const FLOAT_DIGITS_MAX = 9;

export class Rows {
  count = 0;
  byteCount = 0;
  readonly batches: Batch[] = [];
  private readonly starts: number[] = [];

  constructor(readonly columns: readonly Column[]) {}

  add(batch: Batch): void {
    this.batches.push(batch);
    this.starts.push(this.count);
    this.count += batch.rowCount;
    this.byteCount += batch.ipc.length;
  }

  cell(row: number, column: number): Cell {
    const index = this.starts.findLastIndex((start) => start <= row);
    return this.batches[index].cell(row - this.starts[index], column);
  }

  /** Nothing for NULL. */
  text(row: number, column: number): string | null {
    return textOf(this.cell(row, column), this.columns[column]);
  }

  /** The first `count` cells of a column. */
  head(column: number, count: number): Cell[] {
    const batches = this.batches.filter((_, index) => this.starts[index] < count);
    return batches.flatMap((batch) => batch.column(column)).slice(0, count);
  }
}

export function isNumeric({ type }: Column): boolean {
  return NUMERIC_TYPE.test(type);
}

export function textOf(cell: Cell, column: Column): string | null {
  if (cell === null) return null;
  if (typeof cell === "number" && column.type.includes("FLOAT")) return floatText(cell);
  if (typeof cell !== "object") return String(cell);
  if (cell instanceof Date)
    return (
      cell
        .toJSON()
        ?.replace("T", " ")
        .replace(/(\.000)?Z$/, "") ?? "out of range"
    );
  if (cell instanceof Uint8Array) return Array.from(cell, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const nested = (item: Cell) => (typeof item === "string" ? JSON.stringify(item) : (textOf(item, column) ?? "null"));
  if (Array.isArray(cell)) return `[${cell.map(nested).join(", ")}]`;
  return `{${Array.from(cell, ([key, value]) => `${nested(key)}: ${nested(value)}`).join(", ")}}`;
}

/** The fewest digits that mean the same 32-bit number. */
function floatText(value: number): string {
  for (let digits = 1; digits <= FLOAT_DIGITS_MAX; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}
