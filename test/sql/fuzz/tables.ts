// Makes random tables. They share their column names, and differ in types, values, NULLs, sizes and layout.
import { timestampCell } from "../../../bench/answers/cells.ts";
import { Random, scramble } from "../../../bench/workloads/generate.ts";

/** Each column's family: the types that can stand for one another in a query. */
export const COLUMNS = {
  a: "integer",
  b: "integer",
  c: "integer",
  d: "double",
  e: "double",
  s: "text",
  t: "text",
  m: "decimal",
  w: "time",
  f: "boolean",
  y: "bytes",
  r: "array",
  q: "texts",
  j: "json",
  p: "map",
  /** In a stored table it is unique, and never NULL. */
  k: "integer",
};

/** For each size of round, the row counts of its tables. */
const ROW_COUNTS = {
  small: { few: [4, 0, 1, 2, 7, 3], more: [5, 8, 9, 12], many: [15, 16, 17, 20], most: [25, 33, 40, 65] },
  medium: { few: [4, 0, 1, 2, 7], more: [12, 30, 65], many: [127, 129, 256, 300], most: [700, 1025, 2049] },
  large: {
    few: [4, 0, 1, 2, 7],
    more: [12, 30, 65],
    many: [129, 700, 2049, 4200],
    most: [8193, 8192, 12_000, 16_385, 26_000, 70_000],
  },
};

/** Each gives a different number for each row. */
const KEY_ORDERS = [
  (row) => row,
  (row, rowCount) => rowCount - row,
  (row) => (row * 40_503) % 2 ** 17,
  (row) => row ^ 5,
];

const LONG_TEXT = "a text that is too long for a view";
const TEXTS = ["a", "ab", "b", "", "twelve bytes", "twelve bytes.", LONG_TEXT, "é", "日本語", "a b"];
const EXTREMES = {
  INT: [2 ** 31 - 1, -(2 ** 31), 2 ** 31 - 2, 2 ** 30, 65_536, -32_769],
  LONG: [2n ** 63n - 1n, -(2n ** 63n), 2n ** 63n - 2n, 2n ** 62n, 2n ** 53n + 1n, 2 ** 32, 2 ** 31, -(2 ** 31) - 1],
  DOUBLE: ["NaN", -0, "Infinity", "-Infinity", 1.5e308, -1.5e308, 5e-324, 0.1, 2 ** 53],
  // UTF-16 and UTF-8 put these in different orders.
  STRING: ["abcde😀", "abcde\uFFFD", `${LONG_TEXT} 😀`, `${LONG_TEXT} \uFFFD`, "abcde\uFFFD😀", "abcde日"],
};

/** Each gives a row's rank among the column's values, of which there are about `span`. */
const SPREADS = [
  (random, _row, span) => random.below(span),
  (random, _row, span) => random.skewed(span),
  (_random, row) => row,
  (random, row) => row - random.below(2),
  (_random, row, span, rowCount) => Math.floor((row * span) / rowCount),
  (_random, row, span) => row % span,
  (_random, row, _span, rowCount) => rowCount - row,
  (random, _row, span) => (random.below(400) === 0 ? random.below(span) : 1),
];

/** Only extreme tables have numbers that overflow, or whose sums depend on their order. */
export function makeTables(seed, size) {
  const random = new Random(`tables ${seed}`);
  const isExtreme = random.below(3) === 0;
  // Most columns of a family draw from the same values, or few joins would match.
  const streamFor = (family) => (random.below(3) === 0 ? random : new Random(`${family} ${seed}`));
  const tables = Object.entries(ROW_COUNTS[size]).map(([name, counts]) => {
    const rowCount = any(random, counts);
    const made = Object.entries(COLUMNS).map(([column, family]) =>
      column === "k"
        ? makeKey(random, rowCount)
        : makeColumn(random, valuesOf(streamFor(family), family, isExtreme), rowCount, isExtreme),
    );
    const columns = Object.keys(COLUMNS).map((column, index) => ({ name: column, type: made[index].type }));
    const rows = Array.from({ length: rowCount }, (_, row) => made.map(({ cells }) => cells[row]));
    const segmentRows = Math.max(Math.ceil(rowCount * any(random, [1, 1, 0.75, 0.5, 0.2])), 1);
    const sortedColumn = random.below(4) === 0 ? [any(random, ["a", "b", "s", "d", "k", "w"])] : [];
    return { name, columns, rows, options: { segmentRows, tableIndexConfig: { sortedColumn } } };
  });
  return { tables, isExtreme, size };
}

export function any(random, choices) {
  return choices[random.below(choices.length)];
}

function makeKey(random, rowCount) {
  const keyOf = any(random, KEY_ORDERS);
  return {
    type: any(random, ["INT", "LONG"]),
    cells: Array.from({ length: rowCount }, (_, row) => keyOf(row, rowCount)),
  };
}

function makeColumn(random, { type, cellOf }, rowCount, isExtreme) {
  const spread = any(random, SPREADS);
  const span = any(random, [2, 7, 7, 40, ...(rowCount > 100 ? [256, 257, 3000, 70_000] : [4, 12, 12, 300, 70_000])]);
  const nullShare = any(random, [0, 0, 0, 0, 0, 0, 0, 0.001, 0.1, 0.1, 0.2, 0.2, 0.5, 0.98, 1]);
  const nullsEnd = any(random, [rowCount, rowCount, 8192, rowCount / 2, rowCount * 0.8]);
  const extremes = isExtreme && random.below(2) === 0 ? EXTREMES[type]?.filter(() => random.below(2) === 0) : [];
  const extremeShare = extremes?.length ? any(random, [2 / rowCount, 0.2, 1]) : 0;
  const cells = Array.from({ length: rowCount }, (_, row) => {
    const isOdd = random.fraction() < extremeShare;
    const cell = isOdd ? any(random, extremes) : cellOf(spread(random, row, span, rowCount), row);
    return random.orNull(row < nullsEnd ? nullShare : 0, cell);
  });
  return { type, cells };
}

function valuesOf(random, family, isExtreme) {
  const first = any(random, [0, 0, 0, 0, 0, 1, 1, -3, -3, -128]);
  switch (family) {
    case "integer": {
      const type = any(random, ["INT", "LONG"]);
      const step = any(random, type === "INT" ? [1, 1, 1, 3] : [1, 1, 1, 100, isExtreme ? 2 ** 33 : 1]);
      const start = isExtreme && random.below(6) === 0 ? 2 ** 31 - 220_000 : first;
      return { type, cellOf: (rank) => start + rank * step };
    }
    case "double": {
      const divisor = any(random, isExtreme ? [4, 100, 3] : [1, 4, 4, 2 ** 16]);
      const type = !isExtreme && divisor <= 4 ? any(random, ["DOUBLE", "FLOAT"]) : "DOUBLE";
      return { type, cellOf: (rank) => (first + rank) / divisor };
    }
    case "decimal": {
      const scale = any(random, [0, 1, 2, 4]);
      const wide = isExtreme && random.below(3) === 0 ? any(random, [17, 22]) : 0;
      const isWide = (rank) => wide > 0 && rank % 5 === 4;
      // Early rows are whole, so that segments differ in scale.
      const narrow = (rank, row) => (row % 9000 < 3 ? first + rank : (first + rank) / 10 ** scale).toFixed(scale);
      const cellOf = (rank, row) => (isWide(rank) ? `${rank}`.padEnd(wide, "9") : narrow(rank, row));
      return { type: "BIG_DECIMAL", cellOf };
    }
    case "text": {
      const prefix = any(random, ["k", "k", `${LONG_TEXT} `, "é"]);
      return { type: "STRING", cellOf: (rank) => TEXTS[rank] ?? `${prefix}${rank}` };
    }
    case "time": {
      const stepMs = any(random, [1, 1000, 3_600_000, 86_400_000]);
      const startMs = any(random, [1_709_164_800_000, 1_709_164_800_000, 0]);
      return { type: "TIMESTAMP", cellOf: (rank) => timestampCell(startMs + (first + rank) * stepMs) };
    }
    case "boolean":
      return { type: "BOOLEAN", cellOf: (rank) => rank % 2 === 1 };
    case "bytes":
      return { type: "BYTES", cellOf: (rank) => (scramble(rank) % 2 ** 16).toString(16).repeat(2 * (rank & 7)) };
    case "array":
      return {
        type: "LONG ARRAY",
        cellOf: (rank) => Array.from({ length: rank & 3 }, (_, index) => rank + (index ^ 1)),
      };
    case "texts":
      return { type: "STRING ARRAY", cellOf: (rank) => TEXTS.slice(Math.abs(rank) % 7).slice(0, rank & 3) };
    case "json":
      return { type: "JSON", cellOf: (rank) => JSON.stringify(documentOf(rank)) };
    case "map":
      return { type: "MAP(STRING, LONG)", cellOf: (rank) => [{ x: rank }, { x: 1, y: rank }, {}][Math.abs(rank) % 3] };
  }
}

function documentOf(rank) {
  const inner = { tag: TEXTS[rank % 10], list: [rank, rank % 3].slice(rank & 1) };
  return [{ n: rank, name: `k${rank}`, inner }, { inner, name: 'a "b"', n: null }, { n: -rank }][Math.abs(rank) % 3];
}
