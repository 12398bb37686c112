// The formats in which a result is printed. Numbers keep the digits that the broker sent.

import type { ResultColumn, Row } from "../pinot/reply-reader.ts";
import { guardFormula } from "../results/formulas.ts";
import { counted, note, printable } from "./terminal.ts";

export type FormatFlags = Readonly<{ format: "table" | "csv" | "json"; verbatim?: boolean }>;

/** Each call returns the next text to print. */
interface Formatter {
  rows(columns: readonly ResultColumn[], rows: readonly Row[]): string;
  end(columns: readonly ResultColumn[]): string;
}

/** A table's columns are as wide as its first rows need. */
const MEASURED_ROWS_MAX = 1000;
/** A longer cell is printed whole, but does not widen the others. */
const COLUMN_WIDTH_MAX = 80;
const PADDINGS = Array.from({ length: COLUMN_WIDTH_MAX + 1 }, (_, width) => " ".repeat(width));
const PLAIN_ASCII = /^[ -~]*$/;
/** NULL is an empty field, so empty text needs quotes. Some readers drop spaces at the ends, and a byte order mark. */
const NEEDS_QUOTES = /^$|^ | $|[",\r\n\uFEFF]/;
const NUMERIC_TYPES = new Set(["INT", "LONG", "FLOAT", "DOUBLE", "BIG_DECIMAL"]);

export async function formatterFor({ format, verbatim = false }: FormatFlags): Promise<Formatter> {
  switch (format) {
    case "table":
      return tableFormatter((await import("string-width")).default);
    case "csv":
      return csvFormatter(verbatim);
    case "json":
      return jsonFormatter();
  }
}

function tableFormatter(measure: (text: string) => number): Formatter {
  let waiting: Row[] = [];
  let widths: number[] | undefined;
  let rowCount = 0;

  function flush(columns: readonly ResultColumn[]): string {
    const isNumeric = columns.map(({ type }) => NUMERIC_TYPES.has(type));
    const lines = waiting.map((row) => row.map((cell) => textOf(cell) ?? "NULL"));
    waiting = [];
    if (!widths) {
      const names = columns.map(({ name }) => name);
      widths = names.map((name, index) => widest([name, ...lines.map((cells) => cells[index])]));
      const rule = widths.map((width) => "-".repeat(width));
      lines.unshift(names, rule);
    }
    let text = "";
    for (const cells of lines) text += `${align(cells, isNumeric, widths)}\n`;
    return text;
  }

  function widest(cells: readonly string[]): number {
    return cells.reduce((width, cell) => Math.max(width, Math.min(measure(printable(cell)), COLUMN_WIDTH_MAX)), 1);
  }

  function align(cells: readonly string[], isNumeric: readonly boolean[], widths: readonly number[]): string {
    let line = "";
    for (let index = 0; index < cells.length; index++) {
      const isPlain = PLAIN_ASCII.test(cells[index]);
      const cell = isPlain ? cells[index] : printable(cells[index]);
      const padding = PADDINGS[Math.max(widths[index] - (isPlain ? cell.length : measure(cell)), 0)];
      if (index > 0) line += "  ";
      line += isNumeric[index] ? padding + cell : cell + padding;
    }
    return line.trimEnd();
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

function csvFormatter(verbatim: boolean): Formatter {
  let hasHeader = false;
  let guardedCount = 0;

  function fieldOf(text: string | null): string {
    if (text === null) return "";
    const guarded = verbatim ? text : guardFormula(text);
    if (guarded !== text) guardedCount += 1;
    return NEEDS_QUOTES.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
  }

  function format(columns: readonly ResultColumn[], rows: readonly Row[]): string {
    const isNumeric = columns.map(({ type }) => NUMERIC_TYPES.has(type));
    let text = hasHeader ? "" : `${columns.map(({ name }) => fieldOf(name)).join()}\n`;
    hasHeader = true;
    for (const row of rows) {
      for (let index = 0; index < row.length; index++) {
        text += isNumeric[index] ? (textOf(row[index]) ?? "") : fieldOf(textOf(row[index]));
        text += index === row.length - 1 ? "\n" : ",";
      }
    }
    return text;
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
      const keys = distinctNames(columns).map((name, index) => `${index > 0 ? "," : "{"}${JSON.stringify(name)}:`);
      let text = "";
      for (const row of rows) {
        text += isOpen ? ",\n" : "[\n";
        isOpen = true;
        for (let index = 0; index < row.length; index++) text += keys[index] + row[index];
        text += "}";
      }
      return text;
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
  if (cell[0] !== '"') return cell === "null" ? null : cell;
  return cell.includes("\\") ? JSON.parse(cell) : cell.slice(1, -1);
}
