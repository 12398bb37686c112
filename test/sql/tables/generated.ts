// Tables large enough to span blocks and segments. Their doubles are quarters, so sums do not depend on order.
import { timestampCell } from "../../../bench/answers/cells.ts";
import { scramble } from "../../../bench/workloads/generate.ts";

const COLOURS = [
  "red",
  "green",
  "blue",
  "",
  "ultramarine with a hint of grey",
  "ultramarine with a hint of gold",
  "青",
];
const START_MS = Date.UTC(2023, 11, 20);

const wideKey = (number) => (BigInt(scramble(number)) << 31n) - 2n ** 62n + BigInt(number);
const textKey = (number) => (number % 3 === 0 ? `k${number}` : `a key with a long prefix ${number}`);

export const generatedTables = {
  facts: {
    rowCount: 26_000,
    segmentRows: 10_000,
    columns: {
      id: ["INT", (_, row) => row],
      small: ["INT", (random) => random.below(7) - 3],
      item: ["INT", (random) => random.orNull(0.05, random.skewed(3300))],
      wide: ["LONG", (random) => random.orNull(0.02, wideKey(random.below(12_000)))],
      amount: ["DOUBLE", (random) => random.orNull(0.1, (random.below(8000) - 2000) / 4)],
      price: ["BIG_DECIMAL(9, 2)", (random) => random.orNull(0.1, random.below(100_000) / 100)],
      colour: ["STRING", (random) => random.orNull(0.1, random.pick(COLOURS))],
      label: ["STRING", (random) => random.orNull(0.02, textKey(random.below(40_000)))],
      // Each segment has a dictionary of its own, and one has only NULLs.
      phase: ["STRING", (random, row) => (row >= 20_000 ? null : `phase ${Math.floor(row / 3000) + random.below(2)}`)],
      // The blocks need different widths.
      growing: ["LONG", (random, row) => random.below(100) * 300 ** Math.floor(row / 6000)],
      flag: ["BOOLEAN", (random) => random.orNull(0.2, random.below(3) === 0)],
      seen: ["TIMESTAMP", (random, row) => timestampCell(START_MS + row * 300_000 + random.below(300_000))],
      tags: ["INT ARRAY", (random) => random.list(3, () => random.below(20))],
    },
  },
  items: {
    rowCount: 3000,
    segmentRows: 1700,
    columns: {
      item: ["INT", (_, row) => row + 2],
      wide: ["LONG", (_, row) => wideKey(row * 5)],
      label: ["STRING", (_, row) => textKey(row * 7)],
      colour: ["STRING", (random) => random.orNull(0.1, random.pick([...COLOURS.slice(2), "black"]))],
      kind: ["INT", (random) => random.orNull(0.05, random.below(12))],
      weight: ["DOUBLE", (random) => random.below(4000) / 4],
    },
  },
};
