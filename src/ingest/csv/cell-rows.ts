// Rows of CSV cells.
import type { Destination, Rows } from "../formats/format.ts";
import { appendCells } from "./append-cells.ts";
import type { Cells } from "./split.ts";

/** An empty cell is NULL, as in Pinot. */
export class CellRows implements Rows {
  readonly rowCount: number;
  readonly byteLength: number;

  constructor(
    readonly cells: Cells,
    readonly names: readonly string[],
    readonly firstCells: readonly number[],
    private readonly rowNumbers: readonly number[],
  ) {
    this.rowCount = firstCells.length;
    this.byteLength = cells.bytes.length;
  }

  values([name]: readonly string[]): unknown[] {
    const field = this.names.indexOf(name);
    const { cells } = this;
    return this.firstCells.map((first) =>
      field < 0 || cells.isEmpty(first + field) ? null : cells.text(first + field),
    );
  }

  appendColumn(name: string, destination: Destination): void {
    appendCells({ ...destination, rows: this, index: this.names.indexOf(name) });
  }

  rowNumber(row: number): number {
    return this.rowNumbers[row];
  }
}
