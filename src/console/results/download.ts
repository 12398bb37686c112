// Saves the rows that the page holds as a CSV file for spreadsheets.
import papa from "papaparse";
import { guardFormula } from "../../results/formulas.ts";
import { isNumeric, type Rows, textOf } from "./rows.ts";

/** Without it, Excel does not take the file for UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";
/** The browser reads the file after the click has returned. */
const LINK_LIFE_MS = 60_000;

export async function downloadCsv({ columns, batches }: Rows, fileName: string): Promise<void> {
  const parts: BlobPart[] = [BYTE_ORDER_MARK, linesOf([columns.map(({ name }) => guardFormula(name))])];
  for (const batch of batches) {
    const texts = columns.map((column, index) => {
      const cells = batch.column(index).map((cell) => textOf(cell, column));
      return isNumeric(column) ? cells : cells.map((text) => text && guardFormula(text));
    });
    parts.push(
      new Blob([linesOf(Array.from({ length: batch.rowCount }, (_, row) => texts.map((cells) => cells[row])))]),
    );
    // Lets the page draw.
    await new Promise((resolve) => setTimeout(resolve));
  }
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}

/** Every field but NULL is quoted, so that a spreadsheet which splits at semicolons cannot start a cell inside one. */
function linesOf(rows: (string | null)[][]): string {
  return `${papa.unparse(rows, { quotes: true })}\r\n`;
}
