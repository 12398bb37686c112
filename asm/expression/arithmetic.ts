// Arithmetic on two vectors of one kind.
import { get, isValid, put } from "../common/vector";

/** Mirrors `OPERATORS` in `src/expressions/arithmetic.ts`. */
enum Operator {
  Plus = 0,
  Minus = 1,
  Times = 2,
  Divide = 3,
  Mod = 4,
}

// @inline
function applyToPair<T>(operator: Operator, left: v128, right: v128): v128 {
  if (operator === Operator.Plus) return v128.add<T>(left, right);
  if (operator === Operator.Minus) return v128.sub<T>(left, right);
  if (operator === Operator.Times) return v128.mul<T>(left, right);
  return f64x2.div(left, right);
}

// @inline
function applyToAll<T>(operator: Operator, left: usize, right: usize, count: usize, target: usize): void {
  for (let offset: usize = 0; offset < count * 8; offset += 32) {
    const first = applyToPair<T>(operator, v128.load(left + offset), v128.load(right + offset));
    const second = applyToPair<T>(operator, v128.load(left + offset, 16), v128.load(right + offset, 16));
    v128.store(target + offset, first);
    v128.store(target + offset, second, 16);
  }
}

export function calculateDoubles(operator: Operator, left: usize, right: usize, count: usize, target: usize): void {
  if (operator === Operator.Plus) applyToAll<f64>(Operator.Plus, left, right, count, target);
  else if (operator === Operator.Minus) applyToAll<f64>(Operator.Minus, left, right, count, target);
  else if (operator === Operator.Times) applyToAll<f64>(Operator.Times, left, right, count, target);
  else if (operator === Operator.Divide) applyToAll<f64>(Operator.Divide, left, right, count, target);
  else {
    for (let row: usize = 0; row < count; row++)
      put<f64>(target, row, remainder(get<f64>(left, row), get<f64>(right, row)));
  }
}

/** Whole numbers, the usual case, are far quicker as integers. */
// @inline
function remainder(dividend: f64, divisor: f64): f64 {
  const areWhole = trunc(dividend) === dividend && trunc(divisor) === divisor;
  if (!areWhole || divisor === 0 || max(abs(dividend), abs(divisor)) > 9e18) return dividend % divisor;
  return copysign(<f64>(<i64>dividend % <i64>divisor), dividend);
}

/** Plus, minus or times, where bounds have shown that no result passes 64 bits. */
export function calculateIntegers(operator: Operator, left: usize, right: usize, count: usize, target: usize): void {
  if (operator === Operator.Plus) applyToAll<i64>(Operator.Plus, left, right, count, target);
  else if (operator === Operator.Minus) applyToAll<i64>(Operator.Minus, left, right, count, target);
  else {
    for (let row: usize = 0; row < count; row++) put<i64>(target, row, get<i64>(left, row) * get<i64>(right, row));
  }
}

// @inline
function fails(operator: Operator, left: i64, right: i64): bool {
  if (operator === Operator.Plus) return ((left ^ (left + right)) & (right ^ (left + right))) < 0;
  if (operator === Operator.Minus) return ((left ^ right) & (left ^ (left - right))) < 0;
  // A wrapped product is off by a multiple of 2^64, which a double's rounding cannot hide.
  if (operator === Operator.Times) return abs(<f64>left * <f64>right - <f64>(left * right)) > 1e18;
  return right === 0 || (operator === Operator.Divide && right === -1 && left === i64.MIN_VALUE);
}

// @inline
function apply(operator: Operator, left: i64, right: i64): i64 {
  if (operator === Operator.Plus) return left + right;
  if (operator === Operator.Minus) return left - right;
  if (operator === Operator.Times) return left * right;
  return operator === Operator.Divide ? left / right : left % right;
}

// @inline
function checkAll(operator: Operator, left: usize, right: usize, validity: usize, count: usize, target: usize): i32 {
  for (let row: usize = 0; row < count; row++) {
    const first = get<i64>(left, row);
    const second = get<i64>(right, row);
    if (!fails(operator, first, second)) put<i64>(target, row, apply(operator, first, second));
    else if (isValid(validity, row)) return row;
  }
  return -1;
}

/** Returns the first row that overflows or divides by zero, or -1. */
export function calculateChecked(
  operator: Operator,
  left: usize,
  right: usize,
  validity: usize,
  count: usize,
  target: usize,
): i32 {
  if (operator === Operator.Plus) return checkAll(Operator.Plus, left, right, validity, count, target);
  if (operator === Operator.Minus) return checkAll(Operator.Minus, left, right, validity, count, target);
  if (operator === Operator.Times) return checkAll(Operator.Times, left, right, validity, count, target);
  if (operator === Operator.Divide) return checkAll(Operator.Divide, left, right, validity, count, target);
  return checkAll(Operator.Mod, left, right, validity, count, target);
}
