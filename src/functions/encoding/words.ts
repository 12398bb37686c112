// Unsigned 64-bit arithmetic, for the hashes that no library offers in the form that Pinot uses.

export function wrap(value: bigint): bigint {
  return BigInt.asUintN(64, value);
}

export function rotateRight(value: bigint, bits: number): bigint {
  return wrap((wrap(value) >> BigInt(bits)) | (value << BigInt(64 - bits)));
}

/** Folds the bits from `shift` up onto the low ones. */
export function shiftMix(value: bigint, shift = 47n): bigint {
  return wrap(value) ^ (wrap(value) >> shift);
}
