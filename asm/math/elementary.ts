// Roots, powers, logarithms and trigonometry.
import { get, put } from "../common/vector";

export function absDoubles(rowCount: usize, result: usize, values: usize): void {
  for (let offset: usize = 0; offset < rowCount * 8; offset += 16) {
    v128.store(result + offset, f64x2.abs(v128.load(values + offset)));
  }
}

export function squareRoots(rowCount: usize, result: usize, values: usize): void {
  for (let offset: usize = 0; offset < rowCount * 8; offset += 16) {
    v128.store(result + offset, f64x2.sqrt(v128.load(values + offset)));
  }
}

export function pow(rowCount: usize, result: usize, bases: usize, exponents: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const base = get<f64>(bases, row);
    const exponent = get<f64>(exponents, row);
    put<f64>(result, row, exponent === 2 ? base * base : base ** exponent);
  }
}

// @inline
function map(rowCount: usize, result: usize, values: usize, operation: (value: f64) => f64): void {
  for (let row: usize = 0; row < rowCount; row++) put<f64>(result, row, operation(get<f64>(values, row)));
}

export function exp(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.exp(value));
}

export function ln(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.log(value));
}

export function log2(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.log2(value));
}

export function log10(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.log10(value));
}

export function sin(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.sin(value));
}

export function cos(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.cos(value));
}

export function tan(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.tan(value));
}

export function cbrt(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.cbrt(value));
}

export function log1p(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.log1p(value));
}

export function asin(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.asin(value));
}

export function acos(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.acos(value));
}

export function atan(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.atan(value));
}

export function sinh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.sinh(value));
}

export function cosh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.cosh(value));
}

export function tanh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.tanh(value));
}

export function asinh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.asinh(value));
}

export function acosh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.acosh(value));
}

export function atanh(rowCount: usize, result: usize, values: usize): void {
  map(rowCount, result, values, (value) => Math.atanh(value));
}

export function atan2(rowCount: usize, result: usize, first: usize, second: usize): void {
  for (let row: usize = 0; row < rowCount; row++)
    put<f64>(result, row, Math.atan2(get<f64>(first, row), get<f64>(second, row)));
}

export function hypot(rowCount: usize, result: usize, first: usize, second: usize): void {
  for (let row: usize = 0; row < rowCount; row++)
    put<f64>(result, row, Math.hypot(get<f64>(first, row), get<f64>(second, row)));
}
