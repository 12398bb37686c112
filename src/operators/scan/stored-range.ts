// Restates a range of values as a range of one segment's stored integers. Every encoding keeps order, so it is exact.
import { fromOrderedBits, intersect, orderedBits } from "../../columns/bounds.ts";
import type { DataType } from "../../columns/types.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import { heap } from "../../memory/arena.ts";
import type { Encoding } from "../../storage/format.ts";
import { countWhile } from "../../storage/indexes/lookup.ts";

const SCALED_BOUNDS: Bounds = { min: -(2n ** 51n), max: 2n ** 51n };
const NUMBERS: Bounds = { min: orderedBits(Number.NEGATIVE_INFINITY), max: orderedBits(Number.POSITIVE_INFINITY) };
const NOTHING: Bounds = { min: 1n, max: 0n };

/** What takes a segment's decimals to the table's scale. */
export function factorOf(encoding: Encoding, type: DataType): bigint {
  if (encoding.kind !== "decimals" || type.name !== "BIG_DECIMAL" || !type.fixed) return 1n;
  return 10n ** BigInt(type.fixed.scale - encoding.scale);
}

/** `factor` takes the segment's decimals to the table's scale, and `codeMap` its codes to the merged dictionary's. */
export function storedRange(range: Bounds, encoding: Encoding, factor: bigint, codeMap: Pointer): Bounds {
  if (range.min > range.max) return NOTHING;
  switch (encoding.kind) {
    case "integers":
    case "bytes":
      return range;
    case "decimals":
      return { min: -floorDivide(-range.min, factor), max: floorDivide(range.max, factor) };
    case "doubles":
      // Stored, -0 lies just below 0, and it must go wherever 0 does.
      return { min: range.min === 0n ? -1n : range.min, max: range.max === -1n ? -2n : range.max };
    case "scaledDoubles":
      return scaledRange(intersect(range, NUMBERS), 10 ** encoding.scale);
    case "dictionary": {
      if (codeMap === 0) return range;
      const below = (bound: bigint) => countWhile(encoding.count, (code) => heap.integers[codeMap / 8 + code] < bound);
      return { min: BigInt(below(range.min)), max: BigInt(below(range.max + 1n) - 1) };
    }
  }
}

function scaledRange(range: Bounds, divisor: number): Bounds {
  if (range.min > range.max) return NOTHING;
  const low = fromOrderedBits(range.min);
  // The ordered bits just below zero's are those of -0, which must not let 0 in.
  const high = range.max === -1n ? -Number.MIN_VALUE : fromOrderedBits(range.max);
  const first = Number(SCALED_BOUNDS.min);
  const count = Number(SCALED_BOUNDS.max - SCALED_BOUNDS.min);
  const min = first + countWhile(count, (offset) => (first + offset) / divisor < low);
  const max = first + countWhile(count, (offset) => (first + offset) / divisor <= high) - 1;
  return { min: BigInt(min), max: BigInt(max) };
}

function floorDivide(dividend: bigint, divisor: bigint): bigint {
  const quotient = dividend / divisor;
  return quotient * divisor > dividend ? quotient - 1n : quotient;
}
