// The shortest decimal that reads back as a given binary fraction, by Raffaello Giulietti's Schubfach method.

/** The table of powers starts at 10 to this. See `src/columns/powers-of-ten.ts`. */
const POWER_MIN: i32 = -292;
const POWER_BYTES: i32 = 16;
const LOW_HALF: u64 = 0xffffffff;

/**
 * The exponent of the largest power of ten that fits between the neighbours' midpoints, for a significand
 * that counts units of 2^`exponent`. The gap below is half as wide at the start of a binade.
 */
// @inline
export function decimalExponentOf(exponent: i32, startsBinade: bool): i32 {
  return (exponent * 1262611 - (startsBinade ? 524031 : 0)) >> 22;
}

/** In units of 10^`decimalExponentOf(...)`, so it may end in zeros. Like Java, it keeps two digits if it has them. */
export function shortestDigits(significand: u64, exponent: i32, startsBinade: bool, powers: usize): u64 {
  const power = -decimalExponentOf(exponent, startsBinade);
  const entry = powers + (power - POWER_MIN) * POWER_BYTES;
  const shift = <u64>(exponent + ((power * 1741647) >> 19) + 1);

  // All three count quarters of the decimal unit. An odd significand does not own the midpoints.
  const quarters = 4 * significand;
  const isOdd = significand & 1;
  const lowest = scaled(entry, (quarters - 2 + <u64>startsBinade) << shift) + isOdd;
  const exact = scaled(entry, quarters << shift);
  const highest = scaled(entry, (quarters + 2) << shift) - isOdd;

  const below = exact >> 2;
  if (below >= 100) {
    const roundBelow = (below / 10) * 10;
    if (lowest <= 4 * roundBelow) return roundBelow;
    if (4 * (roundBelow + 10) <= highest) return roundBelow + 10;
  }
  const belowFits = lowest <= 4 * below;
  const aboveFits = 4 * (below + 1) <= highest;
  if (belowFits !== aboveFits) return below + <u64>aboveFits;
  const midpoint = 4 * below + 2;
  return below + <u64>(exact + (below & 1) > midpoint);
}

/** The top word of a 128-bit power times `factor`, made odd if inexact so that comparisons with it stay exact. */
// @inline
function scaled(entry: usize, factor: u64): u64 {
  const high = load<u64>(entry, 8);
  const carried = multiplyHigh(load<u64>(entry), factor);
  const middle = high * factor + carried;
  return (multiplyHigh(high, factor) + <u64>(middle < carried)) | <u64>(middle > 1);
}

// @inline
function multiplyHigh(left: u64, right: u64): u64 {
  const low = (left & LOW_HALF) * (right & LOW_HALF);
  const first = (left >> 32) * (right & LOW_HALF) + (low >> 32);
  const second = (left & LOW_HALF) * (right >> 32) + (first & LOW_HALF);
  return (left >> 32) * (right >> 32) + (first >> 32) + (second >> 32);
}
