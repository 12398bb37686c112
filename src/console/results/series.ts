// Turns rows into the series of a chart.
import type { Cell, Column } from "../../client/client.ts";
import { counted } from "../common/format.ts";
import { isNumeric, type Rows, textOf } from "./rows.ts";

/** Columns are given by their positions. */
export type Choice = Readonly<{ kind: "line" | "bar"; x: number; y: number; split?: number }>;

export type Plot = Readonly<{
  /** Rising. With `labels`, they only number those. */
  xs: number[];
  labels?: readonly string[];
  xName: string;
  isTime: boolean;
  series: readonly Readonly<{ name: string; values: (number | null)[] }>[];
  /** What the chart leaves out or merges. */
  notes: readonly string[];
}>;

const SERIES_MAX = 8;
const ROWS_MAX = 200_000;
const LABELS_MAX = 200;

/** A first guess: the last number, along time or else the first other column, split by some text. */
export function suggestChoice(columns: readonly Column[]): Choice | undefined {
  const y = columns.findLastIndex(isNumeric);
  if (y < 0) return undefined;
  const time = columns.findIndex(({ type }) => type === "TIMESTAMP");
  const x = time >= 0 ? time : Number(y === 0 && columns.length > 1);
  const texts = [...columns.keys()].filter((index) => index !== x && columns[index].type === "STRING");
  return { kind: isContinuous(columns[x]) ? "line" : "bar", x, y, split: texts.length === 1 ? texts[0] : undefined };
}

export function plotOf(rows: Rows, { kind, x, y, split }: Choice): Plot {
  const { columns } = rows;
  const [xCells, yCells] = [x, y].map((column) => rows.head(column, ROWS_MAX));
  const labelsOf = (cells: Cell[], column: number) => cells.map((cell) => textOf(cell, columns[column]) ?? "NULL");
  const names = split === undefined ? yCells.map(() => columns[y].name) : labelsOf(rows.head(split, ROWS_MAX), split);
  const isLabelled = kind === "bar" || !isContinuous(columns[x]);
  const keys: readonly (string | number | null)[] = isLabelled ? labelsOf(xCells, x) : xCells.map(numberOf);

  const allKeys = [...new Set(keys)].filter((key) => key !== null);
  const shownKeys = isLabelled
    ? allKeys.slice(0, LABELS_MAX)
    : allKeys.sort((left, right) => Number(left) - Number(right));
  const positions = new Map<unknown, number>(shownKeys.map((key, position) => [key, position]));
  const allNames = [...new Set(names)];
  const series = new Map(allNames.slice(0, SERIES_MAX).map((name) => [name, shownKeys.map((): number | null => null)]));

  let hasSums = false;
  for (const [row, cell] of yCells.entries()) {
    const [values, position, value] = [series.get(names[row]), positions.get(keys[row]), numberOf(cell)];
    if (!values || position === undefined || value === null) continue;
    hasSums ||= values[position] !== null;
    values[position] = (values[position] ?? 0) + value;
  }

  const notes = [
    rows.count > ROWS_MAX && `Only the first ${counted(ROWS_MAX, "row")} are drawn.`,
    allKeys.length > shownKeys.length &&
      `Only the first ${LABELS_MAX} of ${counted(allKeys.length, "label")} are drawn.`,
    allNames.length > SERIES_MAX && `Only the first ${SERIES_MAX} of ${allNames.length} series are drawn.`,
    hasSums && `Rows with the same ${columns[x].name} are added up.`,
  ];
  return {
    xs: shownKeys.map((key, position) => (isLabelled ? position : Number(key))),
    labels: isLabelled ? shownKeys.map(String) : undefined,
    xName: columns[x].name,
    isTime:
      !isLabelled && (columns[x].type === "TIMESTAMP" || (columns[x].type === "LONG" && shownKeys.every(isEpochMs))),
    series: Array.from(series, ([name, values]) => ({ name, values })),
    notes: notes.filter((note) => note !== false),
  };
}

function isContinuous(column: Column): boolean {
  return isNumeric(column) || column.type === "TIMESTAMP";
}

/** Pinot's functions give times as LONG milliseconds. These are from 1990 to 2100. */
function isEpochMs(key: string | number): boolean {
  return Number(key) > 631e9 && Number(key) < 4103e9;
}

function numberOf(cell: Cell): number | null {
  return cell !== null && Number.isFinite(Number(cell)) ? Number(cell) : null;
}
