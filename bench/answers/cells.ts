// One form for the cells of Solera's and DuckDB's answers, and its text.

/**
 * As in Pinot's JSON, but an integer that a double cannot hold is a bigint, and a decimal is a number unless it has
 * more than 15 digits.
 */
export type Cell = null | boolean | number | bigint | string | readonly Cell[] | { readonly [key: string]: Cell };
export type Row = readonly Cell[];

const DOUBLE_DIGITS = 15;

export function integerCell(integer: bigint): Cell {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** `text` has no trailing zeros. */
export function decimalCell(text: string): Cell {
  if (!text.includes(".")) return integerCell(BigInt(text));
  return text.replace(/^[-0.]+/, "").replace(".", "").length > DOUBLE_DIGITS ? text : Number(text);
}

/** `JSON.parse` that keeps every digit of an integer. */
export function parseExactly<T = Cell>(json: string): T {
  // A reviver makes parsing several times slower.
  if (!/\d{16}/.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_key, value, context?: { source?: string }) => {
    const source = context?.source ?? "";
    return typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? BigInt(source) : value;
  });
}

/** Rows of a reply, whose columns have these type names. */
export function withDecimalCells(rows: readonly Row[], typeNames: readonly string[]): readonly Row[] {
  const isDecimal = typeNames.map((name) => name.startsWith("BIG_DECIMAL"));
  return rows.map((row) => row.map((cell, column) => (isDecimal[column] ? readDecimals(cell) : cell)));
}

function readDecimals(cell: Cell): Cell {
  if (Array.isArray(cell)) return cell.map(readDecimals);
  return typeof cell === "string" ? decimalCell(cell) : cell;
}

/** A JSON array without its brackets. */
export function formatRow(row: Row): string {
  return row.map(formatCell).join(", ");
}

export function parseRow(text: string): Row {
  return parseExactly<Row>(`[${text}]`);
}

function formatCell(cell: Cell): string {
  if (Array.isArray(cell)) return `[${formatRow(cell)}]`;
  if (typeof cell === "bigint") return String(cell);
  if (cell === null || typeof cell !== "object") return Object.is(cell, -0) ? "-0.0" : JSON.stringify(cell);
  const entries = Object.entries(cell).map(([key, value]) => `${JSON.stringify(key)}: ${formatCell(value)}`);
  return `{${entries.join(", ")}}`;
}

export function timestampCell(epochMs: number): string {
  return new Date(epochMs)
    .toISOString()
    .replace("T", " ")
    .replace(/0{0,2}Z$/, "");
}
