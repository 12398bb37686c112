// Totals and moments of each row's array. An array with no number gives NULL.
import { get, isValid, put } from "../common/vector";
import { arrayAt, countOf, firstElement, isPresent, presentCount, STRIDE } from "./layout";

/** False if a total does not fit in 64 bits. A NULL element is zeros, so it needs no test. */
export function totals<T>(views: usize, validity: usize, rowCount: usize, out: usize, outValidity: usize): bool {
  for (let row: usize = 0; row < rowCount; row++) {
    const array = arrayAt(views, row);
    const hasNumbers = isValid(validity, row) && presentCount(array) > 0;
    put<bool>(outValidity, row, hasNumbers);
    if (!hasNumbers) continue;
    if (isFloat<T>()) put<f64>(out, row, doubleTotal(array));
    else if (!storeIntegerTotal(array, out + row * sizeof<i64>())) return false;
  }
  return true;
}

// @inline
function doubleTotal(array: usize): f64 {
  const elements = firstElement(array);
  let total: f64 = 0;
  for (let index: usize = 0, count = countOf(array); index < count; index += STRIDE) {
    for (let place = index; place < index + STRIDE; place++) {
      total += reinterpret<f64>(select<i64>(get<i64>(elements, place), 0, place < count));
    }
  }
  return total;
}

// @inline
function storeIntegerTotal(array: usize, target: usize): bool {
  const elements = firstElement(array);
  let low: u64 = 0;
  let high: i64 = 0;
  for (let index: usize = 0, count = countOf(array); index < count; index += STRIDE) {
    for (let place = index; place < index + STRIDE; place++) {
      const value = select<i64>(get<i64>(elements, place), 0, place < count);
      low += <u64>value;
      high += (value >> 63) + <i64>(low < <u64>value);
    }
  }
  store<u64>(target, low);
  return high === <i64>low >> 63;
}

/** A sample's skewness (`order` 3) or excess kurtosis (`order` 4): NaN for too few numbers, and 0 if all are equal. */
export function shapes(
  views: usize,
  validity: usize,
  rowCount: usize,
  order: i32,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const array = arrayAt(views, row);
    const count = isValid(validity, row) ? presentCount(array) : 0;
    put<bool>(outValidity, row, count > 0);
    put<f64>(out, row, count < <usize>order ? NaN : shapeOf(array, <f64>count, order));
  }
}

function shapeOf(array: usize, size: f64, order: i32): f64 {
  const elements = firstElement(array);
  const count = countOf(array);
  // A second pass takes out the rounding of the first, so that equal numbers are at no distance from their mean.
  let mean = doubleTotal(array) / size;
  let drift: f64 = 0;
  for (let index: usize = 0; index < count; index++) {
    if (isPresent(array, index)) drift += get<f64>(elements, index) - mean;
  }
  mean += drift / size;
  let squares: f64 = 0;
  let powers: f64 = 0;
  for (let index: usize = 0; index < count; index++) {
    const distance = select<f64>(get<f64>(elements, index) - mean, 0, isPresent(array, index));
    const square = distance * distance;
    squares += square;
    powers += square * select<f64>(distance, square, order === 3);
  }
  if (squares === 0) return 0;
  const variance = squares / (size - 1);
  if (order === 3) return (size * powers) / ((size - 1) * (size - 2) * variance * sqrt(variance));
  const scaled = (size * (size + 1) * powers) / ((size - 1) * variance * variance);
  return (scaled - 3 * (size - 1) * (size - 1)) / ((size - 2) * (size - 3));
}
