// Turns stored integers back into doubles, in place.

/** Adding an integer below 2^51 to the bits of this double adds it to the double, which converts two at a time. */
const CONVERSION_BIAS: f64 = 6755399441055744.0;
const SMALL_MAX: i64 = 0xffffffff;
const SMALL_DIVISOR_MAX: f64 = 1e6;

// @inline
function pairAt(pair: usize, bias: v128): v128 {
  return f64x2.sub(i64x2.add(v128.load(pair), bias), bias);
}

/** Gives exactly what dividing does. The divisor is a power of ten, and no integer is outside `least` to `greatest`. */
export function divideToDoubles(values: usize, count: usize, divisor: f64, least: i64, greatest: i64): void {
  const bias = f64x2.splat(CONVERSION_BIAS);
  const end = values + 8 * count;
  if (divisor === 1) {
    for (let pair = values; pair < end; pair += 16) v128.store(pair, pairAt(pair, bias));
  } else if (divisor > SMALL_DIVISOR_MAX || least < -SMALL_MAX || greatest > SMALL_MAX) {
    for (let pair = values; pair < end; pair += 16)
      v128.store(pair, f64x2.div(pairAt(pair, bias), f64x2.splat(divisor)));
  } else {
    // The first 21 bits of the reciprocal multiply 32 exactly, so the sum is within 2^-72 of the quotient. That is
    // nearer than such a quotient ever is to a midpoint between doubles (2^-54 / 5^6), so both round alike.
    const head = reinterpret<f64>(reinterpret<u64>(1 / divisor) & 0xffffffff00000000);
    const heads = f64x2.splat(head);
    const tails = f64x2.splat((1 - head * divisor) / divisor);
    for (let pair = values; pair < end; pair += 16) {
      const whole = pairAt(pair, bias);
      v128.store(pair, f64x2.add(f64x2.mul(whole, heads), f64x2.mul(whole, tails)));
    }
  }
}

export function unorderDoubles(values: usize, count: usize): void {
  for (let pair = values; pair < values + count * 8; pair += 16) {
    const bits = v128.load(pair);
    v128.store(pair, v128.xor(bits, i64x2.shr_u(i64x2.shr_s(bits, 63), 1)));
  }
}
