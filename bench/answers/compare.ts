// Decides whether two answers to a query are the same, allowing only what SQL leaves open.
import { type Cell, formatRow, type Row } from "./cells.ts";

/** Sums of doubles depend on the order of their terms. */
const ROUNDING_TOLERANCE = 1e-9;

export type Expectation = Readonly<{
  rows: readonly Row[];
  /** The columns whose order the query fixes: see `orderedColumnsOf`. */
  orderedColumns: readonly number[];
  /** The relative error allowed in any number, for estimates. Without it, integers must be equal. */
  tolerance?: number;
}>;

/** Nothing if the rows are the expected ones. */
export function describeDifference(actual: readonly Row[], expectation: Expectation): string | undefined {
  const { rows: expected, orderedColumns, tolerance } = expectation;
  const compare = (left: Row, right: Row) => compareCells(left, right, tolerance);

  function firstDifference(got: readonly Row[], wanted: readonly Row[]): string | undefined {
    for (let index = 0; index < Math.max(got.length, wanted.length); index++) {
      if (got[index] && wanted[index] && compare(got[index], wanted[index]) === 0) continue;
      const [gotText, wantedText] = [got[index], wanted[index]].map((row) => (row ? formatRow(row) : "no row"));
      return `got (${gotText}), expected (${wantedText})`;
    }
    return undefined;
  }

  const content = firstDifference(actual.toSorted(compare), expected.toSorted(compare));
  if (content) return `${actual.length} rows for ${expected.length}; ${content}`;
  const keysOf = (rows: readonly Row[]) => rows.map((row) => orderedColumns.map((column) => row[column]));
  const order = firstDifference(keysOf(actual), keysOf(expected));
  return order && `rows are out of order; ${order}`;
}

/** The result columns of the outermost ORDER BY. All of them if it sorts by anything else, none if there is none. */
export function orderedColumnsOf(sql: string, names: readonly string[]): number[] {
  const clause = /\bORDER\s+BY\s+(.*?)\s*(?:\b(?:LIMIT|OFFSET|FETCH)\b|;|$)/is.exec(outermostText(sql));
  if (!clause) return [];
  const columns = clause[1].split(",").map((key) => {
    const name = key.trim().replace(/(\s+(ASC|DESC))?(\s+NULLS\s+\w+)?$/i, "");
    return /^\d+$/.test(name) ? Number(name) - 1 : names.indexOf(name);
  });
  return columns.includes(-1) ? [...names.keys()] : columns;
}

function outermostText(sql: string): string {
  let text = sql.replace(/'[^']*'|--.*/g, " ");
  for (let before = ""; text !== before; ) {
    before = text;
    text = text.replace(/\([^()]*\)/g, "?");
  }
  return text;
}

/** A total order on cells, in which numbers that are close enough are equal. */
export function compareCells(left: Cell, right: Cell, tolerance?: number): number {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right, tolerance);
  if (left === null || right === null) return Number(left === null) - Number(right === null);
  if (typeof left !== typeof right) return isNumeric(left) || typeof left < typeof right ? -1 : 1;
  if (typeof left !== "object" || typeof right !== "object") return Number(left > right) - Number(left < right);
  const [leftItems, rightItems] = [itemsOf(left), itemsOf(right)];
  for (let index = 0; index < Math.min(leftItems.length, rightItems.length); index++) {
    const order = compareCells(leftItems[index], rightItems[index], tolerance);
    if (order !== 0) return order;
  }
  return leftItems.length - rightItems.length;
}

function itemsOf(collection: Extract<Cell, object>): Row {
  return Array.isArray(collection) ? collection : Object.entries(collection).sort(compareCells);
}

function isNumeric(cell: Cell): cell is number | bigint {
  return typeof cell === "number" || typeof cell === "bigint";
}

function compareNumbers(left: number | bigint, right: number | bigint, tolerance?: number): number {
  const isExact = (number: number | bigint) => typeof number === "bigint" || Number.isSafeInteger(number);
  const allowed = tolerance ?? (isExact(left) && isExact(right) ? 0 : ROUNDING_TOLERANCE);
  const size = Math.max(Math.abs(Number(left)), Math.abs(Number(right)));
  if (Math.abs(Number(left) - Number(right)) < allowed * size) return 0;
  return Number(left > right) - Number(left < right);
}
