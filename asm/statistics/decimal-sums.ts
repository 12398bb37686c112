// Exact sums of wide decimals, whose bytes `src/columns/decimal.ts` describes.
//
// A state has an i64 limb for each run of nine decimal places that its terms reach. Limbs are added without
// carrying, which leaves room for nine billion terms.
import { stateOf } from "../common/states";
import { isValid } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { take } from "./states";

// The words of a state: its limbs, which are 0 until it has a term, the power of 10^9 of the first, and their count.
const LIMBS = 0;
const FIRST = 4;
const COUNT = 8;

const LIMB_DIGITS = 9;
const HEADER_BYTES = 5;
const NEGATIVE = 0;
const ZERO = 1;

export function addDecimals(
  views: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  for (let row = first; row < count; row++) {
    if (isValid(validity, row) && !addTerm(stateOf(rows, row, offset), viewAt(views, row), room)) return row;
  }
  return count;
}

export function mergeDecimals(
  sources: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  for (let row = first; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const source = stateOf(sources, row, offset);
    if (load<usize>(source, LIMBS) === 0) continue;
    if (!cover(state, load<i32>(source, FIRST), lastPowerOf(source), room)) return row;
    for (let power = load<i32>(source, FIRST); power <= lastPowerOf(source); power++) {
      addToLimb(state, power, load<i64>(limbAt(source, power)));
    }
  }
  return count;
}

// @inline
function addTerm(state: usize, view: usize, room: usize): bool {
  const bytes = bytesOf(view);
  if (load<u8>(bytes) === ZERO) return cover(state, 0, 0, room);
  const inversion = load<u8>(bytes) === NEGATIVE ? -1 : 0;
  const digitCount = <i32>lengthOf(view) - HEADER_BYTES - 1;
  const point = bswap(load<i32>(bytes, 1)) ^ inversion ^ i32.MIN_VALUE;
  const highest = powerOf(point - 1);
  const lowest = powerOf(point - digitCount);
  if (!cover(state, lowest, highest, room)) return false;
  let index = 0;
  for (let power = highest; power >= lowest; power--) {
    let limb: i64 = 0;
    for (; index < point - power * LIMB_DIGITS; index++) {
      limb = limb * 10 + (index < digitCount ? (load<u8>(bytes + index, HEADER_BYTES) ^ inversion) & 0xf : 0);
    }
    addToLimb(state, power, inversion === 0 ? limb : -limb);
  }
  return true;
}

/** The limb that holds the digit worth 10^`exponent`. */
// @inline
function powerOf(exponent: i32): i32 {
  return (exponent < 0 ? exponent - (LIMB_DIGITS - 1) : exponent) / LIMB_DIGITS;
}

// @inline
function lastPowerOf(state: usize): i32 {
  return load<i32>(state, FIRST) + load<i32>(state, COUNT) - 1;
}

// @inline
function limbAt(state: usize, power: i32): usize {
  return load<usize>(state, LIMBS) + <usize>(power - load<i32>(state, FIRST)) * sizeof<i64>();
}

// @inline
function addToLimb(state: usize, power: i32, amount: i64): void {
  store<i64>(limbAt(state, power), load<i64>(limbAt(state, power)) + amount);
}

/** Gives the state limbs for these powers. False if it needs more room. */
// @inline
function cover(state: usize, lowest: i32, highest: i32, room: usize): bool {
  return (lowest >= load<i32>(state, FIRST) && highest <= lastPowerOf(state)) || widen(state, lowest, highest, room);
}

/** Always covers the limbs on both sides of the point, so that everyday amounts never widen again. */
function widen(state: usize, lowest: i32, highest: i32, room: usize): bool {
  const first = min(min(lowest, -1), load<i32>(state, FIRST));
  const count = max(max(highest, 0), lastPowerOf(state)) - first + 1;
  const limbs = take(room, <usize>count * sizeof<i64>());
  if (limbs === 0) return false;
  memory.fill(limbs, 0, <usize>count * sizeof<i64>());
  const kept = limbs + <usize>(load<i32>(state, FIRST) - first) * sizeof<i64>();
  memory.copy(kept, load<usize>(state, LIMBS), load<usize>(state, COUNT) * sizeof<i64>());
  store<usize>(state, limbs, LIMBS);
  store<i32>(state, first, FIRST);
  store<i32>(state, count, COUNT);
  return true;
}
