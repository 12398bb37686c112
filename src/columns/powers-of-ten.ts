// The table from which `asm/encode/shortest.ts` finds the shortest digits of a double.

const POWER_MIN = -292;
const POWER_MAX = 324;
const SIGNIFICAND_BITS = 128;

let table: Uint8Array | undefined;

/** For each power of ten, its leading 128 bits rounded up, low word first. */
export function powersOfTen(): Uint8Array {
  table ??= computeTable();
  return table;
}

function computeTable(): Uint8Array {
  const words: bigint[] = [];
  for (let power = POWER_MIN; power <= POWER_MAX; power++) {
    const shift = SIGNIFICAND_BITS - 1 - Math.floor(power * Math.log2(10));
    const numerator = (10n ** BigInt(Math.max(power, 0))) << BigInt(Math.max(shift, 0));
    const denominator = (10n ** BigInt(Math.max(-power, 0))) << BigInt(Math.max(-shift, 0));
    const significand = (numerator + denominator - 1n) / denominator;
    words.push(BigInt.asUintN(64, significand), significand >> 64n);
  }
  return new Uint8Array(BigUint64Array.from(words).buffer);
}
