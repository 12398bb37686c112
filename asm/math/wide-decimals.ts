// Exact arithmetic on wide decimals of everyday length. Each kernel clears the `pending` marks of the rows that it did,
// writes their bytes end to end in `room`, and only the lengths of their views, as those of `asm/string/build.ts` do.
import { get, put } from "../common/vector";
import { viewAt } from "../common/view";
import {
  digitCountOf,
  isNegative,
  LIMB_BASE,
  LIMB_DIGITS,
  limbCountFor,
  lowestOf,
  pointOf,
  readLimbs,
  writeWide,
} from "./wide-digits";

const ADD = 0;
const SUBTRACT = 1;
const MULTIPLY = 2;
const DIVIDE = 3;

const LIMBS_MAX = 12;
/** So that twice a remainder fits an i64. */
const DIVISOR_DIGITS_MAX = 18;
const QUOTIENT_DIGITS = 34;
/** What a step gives in place of a length. */
const NOT_DONE: u32 = 0;

// What `work` holds: the limbs of two operands and a result, and that result's digits.
const RIGHT: usize = 4 * LIMBS_MAX;
const PRODUCT: usize = 2 * RIGHT;
const TEXT: usize = 3 * RIGHT;

export function wideWorkBytes(): usize {
  return TEXT + LIMB_DIGITS * (LIMBS_MAX + 1);
}

export function wideResultBytes(): usize {
  return LIMB_DIGITS * (LIMBS_MAX + 1);
}

/** Gives the end of the result. */
// @inline
function finishRow(row: usize, length: u32, result: usize, pending: usize, room: usize): usize {
  store<u32>(viewAt(result, row), length);
  if (length !== NOT_DONE) put<bool>(pending, row, false);
  return room + length;
}

export function unitsToWide(rowCount: usize, result: usize, values: usize, scale: i32, room: usize, work: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const magnitude = <u64>abs(get<i64>(values, row));
    const high = magnitude / LIMB_BASE;
    put<u32>(work, 0, <u32>(magnitude - high * LIMB_BASE));
    put<u32>(work, 1, <u32>(high % LIMB_BASE));
    put<u32>(work, 2, <u32>(high / LIMB_BASE));
    const length = writeWide(work, high === 0 ? 1 : 3, -scale, get<i64>(values, row) < 0, -scale, 0, work + TEXT, room);
    store<u32>(viewAt(result, row), length);
    room += length;
  }
}

export function operateOnWide(
  operation: i32,
  rowCount: usize,
  result: usize,
  lefts: usize,
  rights: usize,
  pending: usize,
  room: usize,
  work: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const left = viewAt(lefts, row);
    const right = viewAt(rights, row);
    let length = NOT_DONE;
    if (get<bool>(pending, row)) {
      if (operation === ADD || operation === SUBTRACT) length = add(left, right, operation === SUBTRACT, work, room);
      else if (operation === MULTIPLY) length = multiply(left, right, work, room);
      else if (operation === DIVIDE) length = divide(left, right, work, room);
    }
    room = finishRow(row, length, result, pending, room);
  }
}

/** Rounds halves away from zero. */
export function roundWide(
  rowCount: usize,
  result: usize,
  values: usize,
  places: usize,
  pending: usize,
  room: usize,
  work: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const value = viewAt(values, row);
    const count = limbCountFor(digitCountOf(value));
    let length = NOT_DONE;
    if (get<bool>(pending, row) && count <= LIMBS_MAX && abs(get<i64>(places, row)) < LIMB_DIGITS * LIMBS_MAX) {
      readLimbs(value, lowestOf(value), work, count);
      length = writeWide(
        work,
        count,
        lowestOf(value),
        isNegative(value),
        -(<i32>get<i64>(places, row)),
        0,
        work + TEXT,
        room,
      );
    }
    room = finishRow(row, length, result, pending, room);
  }
}

function add(left: usize, right: usize, subtracts: bool, work: usize, target: usize): u32 {
  const lowest = min(lowestOf(left), lowestOf(right));
  const count = limbCountFor(max(pointOf(left), pointOf(right)) + 1 - lowest);
  if (count > LIMBS_MAX) return NOT_DONE;
  readLimbs(left, lowest, work, count);
  readLimbs(right, lowest, work + RIGHT, count);
  const isRightNegative = isNegative(right) !== subtracts;
  let top = count - 1;
  while (top > 0 && get<u32>(work, top) === get<u32>(work + RIGHT, top)) top--;
  const isLeftLarger = get<u32>(work, top) >= get<u32>(work + RIGHT, top);
  const larger = isLeftLarger ? work : work + RIGHT;
  const smaller = isLeftLarger ? work + RIGHT : work;
  const sign = isNegative(left) === isRightNegative ? 1 : -1;
  for (let limb = 0, carry = 0; limb < count; limb++) {
    const sum = get<i32>(larger, limb) + sign * get<i32>(smaller, limb) + carry;
    carry = i32(sum >= <i32>LIMB_BASE) - i32(sum < 0);
    put<i32>(work, limb, sum - carry * <i32>LIMB_BASE);
  }
  return writeWide(
    work,
    count,
    lowest,
    isLeftLarger ? isNegative(left) : isRightNegative,
    lowest,
    0,
    work + TEXT,
    target,
  );
}

function multiply(left: usize, right: usize, work: usize, target: usize): u32 {
  const leftCount = limbCountFor(digitCountOf(left));
  const rightCount = limbCountFor(digitCountOf(right));
  const count = leftCount + rightCount;
  if (count > LIMBS_MAX || max(abs(pointOf(left)), abs(pointOf(right))) > LIMB_DIGITS * LIMBS_MAX) return NOT_DONE;
  readLimbs(left, lowestOf(left), work, leftCount);
  readLimbs(right, lowestOf(right), work + RIGHT, rightCount);
  let sum: u64 = 0;
  for (let limb = 0; limb < count; limb++) {
    for (let index = max(limb - rightCount + 1, 0); index <= min(limb, leftCount - 1); index++) {
      sum += <u64>get<u32>(work, index) * get<u32>(work + RIGHT, limb - index);
    }
    put<u32>(work + PRODUCT, limb, <u32>(sum % LIMB_BASE));
    sum /= LIMB_BASE;
  }
  const lowest = lowestOf(left) + lowestOf(right);
  return writeWide(
    work + PRODUCT,
    count,
    lowest,
    isNegative(left) !== isNegative(right),
    lowest,
    0,
    work + TEXT,
    target,
  );
}

/** To 34 significant digits, or to as many places as an operand has if that keeps more. */
function divide(left: usize, right: usize, work: usize, target: usize): u32 {
  if (digitCountOf(right) === 0 || digitCountOf(right) > DIVISOR_DIGITS_MAX) return NOT_DONE;
  const keptLowest = min(min(lowestOf(left), lowestOf(right)), 0);
  // At least one digit more than is kept, to round by.
  const wanted = min(pointOf(left) - pointOf(right) - QUOTIENT_DIGITS, keptLowest) - 1;
  const lowest = min(wanted + lowestOf(right), lowestOf(left));
  const count = limbCountFor(pointOf(left) - lowest);
  if (count > LIMBS_MAX) return NOT_DONE;
  readLimbs(left, lowest, work, count);
  readLimbs(right, lowestOf(right), work + RIGHT, 3);
  const base = <i64>LIMB_BASE;
  const divisor =
    (<i64>get<u32>(work + RIGHT, 2) * base + get<u32>(work + RIGHT, 1)) * base + get<u32>(work + RIGHT, 0);
  const inverse = 1 / <f64>divisor;
  let rest: i64 = 0;
  for (let limb = count - 1; limb >= 0; limb--) {
    // The guess is off by at most one, so the rest is right even where its terms pass 64 bits.
    const guess = <i64>((<f64>rest * <f64>base + <f64>get<u32>(work, limb)) * inverse);
    rest = rest * base + get<u32>(work, limb) - guess * divisor;
    const correction = i64(rest >= divisor) - i64(rest < 0);
    rest -= correction * divisor;
    put<u32>(work, limb, <u32>(guess + correction));
  }
  const hasMinus = isNegative(left) !== isNegative(right);
  return writeWide(work, count, lowest - lowestOf(right), hasMinus, keptLowest, QUOTIENT_DIGITS, work + TEXT, target);
}
