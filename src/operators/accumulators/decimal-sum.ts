// Exact sums of wide decimals, as limbs that `asm/statistics/decimal-sums.ts` adds up.
import { shapeOf } from "../../columns/bounds.ts";
import { formatDecimal } from "../../columns/decimal.ts";
import type { Pointer } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import { vectorOf } from "../../memory/values.ts";
import type { AccumulatorKind } from "./accumulator.ts";
import { withRoom } from "./room.ts";

const LIMB_DIGITS = 9;
const LIMB_BASE = 10n ** BigInt(LIMB_DIGITS);

export const decimalSum: AccumulatorKind = {
  create: ({ type }) => ({
    stateBytes: 12,
    shape: () => shapeOf(type, true),
    update(states, [{ values, validity }], lasting) {
      const { rows, offset, rowCount } = states;
      withRoom(states, lasting, (firstRow, room) =>
        kernels.statistics.addDecimals(values, validity, rows, offset, firstRow, rowCount, room),
      );
    },
    merge(states, sources, lasting) {
      const { rows, offset, rowCount } = states;
      withRoom(states, lasting, (firstRow, room) =>
        kernels.statistics.mergeDecimals(sources, rows, offset, firstRow, rowCount, room),
      );
    },
    finish({ rows, offset, rowCount, scratch }) {
      const totals = Array.from(heap.words.subarray(rows / 4, rows / 4 + rowCount), (row) => totalAt(row + offset));
      return vectorOf(type, totals, scratch);
    },
  }),
};

function totalAt(state: Pointer): string | null {
  const limbs = heap.bytes.readUInt32LE(state);
  if (limbs === 0) return null;
  let units = 0n;
  for (let index = heap.bytes.readInt32LE(state + 8) - 1; index >= 0; index--) {
    units = units * LIMB_BASE + heap.bytes.readBigInt64LE(limbs + 8 * index);
  }
  return formatDecimal({ units, scale: -LIMB_DIGITS * heap.bytes.readInt32LE(state + 4) });
}
