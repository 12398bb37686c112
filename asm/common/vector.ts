// Typed access to the rows of a vector.

// @inline
export function get<T>(values: usize, row: usize): T {
  return load<T>(values + row * sizeof<T>());
}

// @inline
export function put<T>(values: usize, row: usize, value: T): void {
  store<T>(values + row * sizeof<T>(), value);
}

/** A vector with no NULL has no validity bytes. */
// @inline
export function isValid(validity: usize, row: usize): bool {
  return validity === 0 || load<u8>(validity + row) !== 0;
}

/** All ones in the 64-bit lane of each of two rows that is not NULL. */
// @inline
export function validPair(validity: usize): v128 {
  const flags = i8x16.swizzle(v128.load16_splat(validity), i8x16(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1));
  return i8x16.neg(flags);
}

/** `orderedBits` of two doubles. */
// @inline
export function orderedPair(doubles: v128): v128 {
  const unsignedZero = f64x2.add(doubles, f64x2.splat(0));
  const bits = v128.bitselect(unsignedZero, i64x2.splat(0x7ff8000000000000), f64x2.eq(doubles, doubles));
  return v128.xor(bits, i64x2.shr_u(i64x2.shr_s(bits, 63), 1));
}

/** An integer that orders as SQL orders doubles: -0 equals 0, and every NaN is equal and largest. */
// @inline
export function orderedBits(value: f64): i64 {
  const bits = select<i64>(0x7ff8000000000000, reinterpret<i64>(value + 0.0), isNaN(value));
  return bits ^ ((bits >> 63) >>> 1);
}

// @inline
export function between(lower: f64, upper: f64, fraction: f64): f64 {
  const gap = upper - lower;
  return isFinite(gap) ? lower + gap * fraction : lower * (1 - fraction) + upper * fraction;
}
