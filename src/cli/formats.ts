// The formats in which a result is printed. Numbers keep the digits that the broker sent.

import type { ResultColumn, Row } from "../pinot/reply-reader.ts";
import { guardFormula } from "../results/formulas.ts";
import { counted, note, printable } from "./terminal.ts";

export type FormatFlags = Readonly<{ format: "table" | "csv" | "json"; verbatim?: boolean }>;

/** Each call returns the next text to print. */
export interface Formatter {
  rows(columns: readonly ResultColumn[], rows: readonly Row[]): string;
  end(columns: readonly ResultColumn[]): string;
}

/** A table's columns are as wide as its first rows need. */
const MEASURED_ROWS_MAX = 1000;
/** A longer cell is printed whole, but does not widen the others. */
const COLUMN_WIDTH_MAX = 80;
const NUMERIC_TYPES = new Set(["INT", "LONG", "FLOAT", "DOUBLE", "BIG_DECIMAL"]);

export async function formatterFor({ format, verbatim = false }: FormatFlags): Promise<Formatter> {
  switch (format) {
    case "table":
      return tableFormatter((await import("string-width")).default);
    case "csv":
      return csvFormatter((await import("papaparse")).default, verbatim);
    case "json":
      return jsonFormatter();
  }
}

function tableFormatter(widthOf: (text: string) => number): Formatter {
  let waiting: Row[] = [];
  let widths: number[] | undefined;
  let rowCount = 0;

  function flush(columns: readonly ResultColumn[]): string {
    const lines = waiting.map((row) => row.map((cell) => printable(textOf(cell) ?? "NULL")));
    waiting = [];
    if (!widths) {
      const names = columns.map(({ name }) => printable(name));
      widths = names.map((name, index) => widest([name, ...lines.map((cells) => cells[index])]));
      lines.unshift(
        names,
        widths.map((width) => "-".repeat(width)),
      );
    }
    return lines
      .map(
        (cells) =>
          `${align(cells, columns, widths ?? [])
            .join("  ")
            .trimEnd()}\n`,
      )
      .join("");
  }

  function widest(cells: readonly string[]): number {
    return cells.reduce((width, cell) => Math.max(width, Math.min(widthOf(cell), COLUMN_WIDTH_MAX)), 1);
  }

  function align(cells: readonly string[], columns: readonly ResultColumn[], widths: readonly number[]): string[] {
    return cells.map((cell, index) => {
      const padding = " ".repeat(Math.max(widths[index] - widthOf(cell), 0));
      return NUMERIC_TYPES.has(columns[index].type) ? padding + cell : cell + padding;
    });
  }

  return {
    rows(columns, rows) {
      waiting = waiting.concat(rows);
      rowCount += rows.length;
      return rowCount < MEASURED_ROWS_MAX ? "" : flush(columns);
    },
    end(columns) {
      const plan = rowCount === 1 ? planIn(columns, waiting[0]) : undefined;
      return plan ?? `${flush(columns)}(${counted(rowCount, "row")})\n`;
    },
  };
}

/** The result of EXPLAIN is one cell of many lines, which a table would run together. */
function planIn(columns: readonly ResultColumn[], row: Row): string | undefined {
  if (columns[0].name !== "SQL" || columns[1]?.name !== "PLAN") return undefined;
  return `${(textOf(row[1]) ?? "").trimEnd().split("\n").map(printable).join("\n")}\n`;
}

function csvFormatter(papa: Pick<typeof import("papaparse"), "unparse">, verbatim: boolean): Formatter {
  let hasHeader = false;
  let guardedCount = 0;

  function guard(text: string | null): string | null {
    if (verbatim || text === null) return text;
    const guarded = guardFormula(text);
    if (guarded !== text) guardedCount += 1;
    return guarded;
  }

  function format(columns: readonly ResultColumn[], rows: readonly Row[]): string {
    const isNumeric = columns.map(({ type }) => NUMERIC_TYPES.has(type));
    const lines = rows.map((row) => row.map((cell, index) => (isNumeric[index] ? textOf(cell) : guard(textOf(cell)))));
    if (!hasHeader) lines.unshift(columns.map(({ name }) => guard(name)));
    hasHeader = true;
    // NULL is an empty field, so empty text needs quotes.
    return lines.length === 0 ? "" : `${papa.unparse(lines, { newline: "\n", quotes: (text) => text === "" })}\n`;
  }

  return {
    rows: format,
    end(columns) {
      const header = format(columns, []);
      const guarded = counted(guardedCount, "value");
      if (guardedCount > 0) note(`solera: Put ' before ${guarded} that a spreadsheet would run; --verbatim does not.`);
      return header;
    },
  };
}

/** An array of objects, one on each line. */
function jsonFormatter(): Formatter {
  let isOpen = false;
  return {
    rows(columns, rows) {
      const keys = distinctNames(columns).map((name) => JSON.stringify(name));
      const objects = rows.map((row) => `{${row.map((cell, index) => `${keys[index]}:${cell}`).join(",")}}`);
      const opening = isOpen ? ",\n" : "[\n";
      isOpen = true;
      return opening + objects.join(",\n");
    },
    end: () => (isOpen ? "\n]\n" : "[]\n"),
  };
}

/** A reader keeps only one value for each key, so a repeated name gets a number. */
function distinctNames(columns: readonly ResultColumn[]): string[] {
  const given = new Set(columns.map(({ name }) => name));
  const used = new Set<string>();
  for (const { name } of columns) {
    let key = name;
    for (let copy = 2; used.has(key) || (key !== name && given.has(key)); copy++) key = `${name}_${copy}`;
    used.add(key);
  }
  return [...used];
}

/** A string without its quotes; a number, an array or a map as it is. */
function textOf(cell: string): string | null {
  return cell === "null" || cell.startsWith('"') ? JSON.parse(cell) : cell;
}
