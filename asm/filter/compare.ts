// Comparisons. Swapping inputs and negating make all six from "equal" and "less".
import { orderedPair, put } from "../common/vector";
import { compareViews, viewAt, viewsEqual } from "../common/view";

enum Test {
  EqualIntegers = 0,
  LessIntegers = 1,
  EqualDoubles = 2,
  LessDoubles = 3,
  IntegerOutside = 4,
  DoubleOutside = 5,
}

/** Two rows. A range test reads `low` and `high` in place of `right`. */
// @inline
function testPair(test: Test, left: usize, right: usize, low: v128, high: v128): v128 {
  const first = v128.load(left);
  if (test === Test.IntegerOutside || test === Test.DoubleOutside) {
    const ordered = test === Test.DoubleOutside ? orderedPair(first) : first;
    return v128.or(i64x2.lt_s(ordered, low), i64x2.gt_s(ordered, high));
  }
  const second = v128.load(right);
  if (test === Test.EqualIntegers) return i64x2.eq(first, second);
  if (test === Test.LessIntegers) return i64x2.lt_s(first, second);
  const firstIsNumber = f64x2.eq(first, first);
  if (test === Test.LessDoubles) return v128.andnot(firstIsNumber, f64x2.ge(first, second));
  return v128.or(f64x2.eq(first, second), v128.not(v128.or(firstIsNumber, f64x2.eq(second, second))));
}

// @inline
function testFour(test: Test, left: usize, right: usize, low: v128, high: v128): v128 {
  const first = testPair(test, left, right, low, high);
  return i16x8.narrow_i32x4_s(first, testPair(test, left + 16, right + 16, low, high));
}

// @inline
function testAll(
  test: Test,
  left: usize,
  right: usize,
  low: v128,
  high: v128,
  negate: bool,
  count: usize,
  target: usize,
): void {
  const flip = i8x16.splat(negate);
  for (let row: usize = 0; row < count; row += 8) {
    const first = testFour(test, left + row * 8, right + row * 8, low, high);
    const second = testFour(test, left + row * 8 + 32, right + row * 8 + 32, low, high);
    const lanes = i16x8.narrow_i32x4_s(first, second);
    const flags = v128.and(i8x16.narrow_i16x8_s(lanes, lanes), i8x16.splat(1));
    v128.store64_lane(target + row, v128.xor(flags, flip), 0);
  }
}

export function compareIntegers(
  less: bool,
  left: usize,
  right: usize,
  negate: bool,
  count: usize,
  target: usize,
): void {
  const unused = i64x2.splat(0);
  if (less) testAll(Test.LessIntegers, left, right, unused, unused, negate, count, target);
  else testAll(Test.EqualIntegers, left, right, unused, unused, negate, count, target);
}

export function compareDoubles(less: bool, left: usize, right: usize, negate: bool, count: usize, target: usize): void {
  const unused = i64x2.splat(0);
  if (less) testAll(Test.LessDoubles, left, right, unused, unused, negate, count, target);
  else testAll(Test.EqualDoubles, left, right, unused, unused, negate, count, target);
}

export function compareBooleans(
  less: bool,
  left: usize,
  right: usize,
  negate: bool,
  count: usize,
  target: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const holds = less ? load<u8>(left + row) < load<u8>(right + row) : load<u8>(left + row) === load<u8>(right + row);
    put<u8>(target, row, holds !== negate);
  }
}

export function compareBytes(less: bool, left: usize, right: usize, negate: bool, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const first = viewAt(left, row);
    const second = viewAt(right, row);
    const holds = less ? compareViews(first, second) < 0 : viewsEqual(first, second);
    put<u8>(target, row, holds !== negate);
  }
}

/** Whether each value is from `low` to `high`. Bounds on doubles are given as their ordered bits. */
export function inRange(
  isDouble: bool,
  values: usize,
  low: i64,
  high: i64,
  negate: bool,
  count: usize,
  target: usize,
): void {
  if (isDouble) testAll(Test.DoubleOutside, values, 0, i64x2.splat(low), i64x2.splat(high), !negate, count, target);
  else testAll(Test.IntegerOutside, values, 0, i64x2.splat(low), i64x2.splat(high), !negate, count, target);
}
