// A HyperLogLog sketch of a column's distinct values. Its standard error is 1.6%.
import { deflateRawSync, inflateRawSync } from "node:zlib";

const INDEX_BITS = 12;
const REGISTER_COUNT = 2 ** INDEX_BITS;
const RANK_MAX = 32 - INDEX_BITS + 1;

/** Spreads every bit of `word` over the result. Stored sketches depend on it, so it may not change. */
export function mix(word: number): number {
  let mixed = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

/** Of a 64-bit value. Stored sketches and Bloom filters depend on it. */
export function hashWords(low: number, high: number): number {
  return mix(low ^ mix(high ^ 0x5bd1e995));
}

export class DistinctSketch {
  private constructor(private readonly registers: Uint8Array) {}

  static empty(): DistinctSketch {
    return new DistinctSketch(new Uint8Array(REGISTER_COUNT));
  }

  static fromText(text: string): DistinctSketch {
    return new DistinctSketch(inflateRawSync(Buffer.from(text, "base64")));
  }

  /** Of 64-bit values held as pairs of words, with a validity byte for each. */
  static ofWords(words: Int32Array, validity: Uint8Array): DistinctSketch {
    const sketch = DistinctSketch.empty();
    for (let row = 0; row < validity.length; row++) {
      if (validity[row] === 1) sketch.addHash(hashWords(words[2 * row], words[2 * row + 1]));
    }
    return sketch;
  }

  toText(): string {
    return deflateRawSync(this.registers).toString("base64");
  }

  addHash(hash: number): void {
    const index = hash & (REGISTER_COUNT - 1);
    const rank = Math.clz32(hash | (REGISTER_COUNT - 1)) + 1;
    if (rank > this.registers[index]) this.registers[index] = rank;
  }

  merge(other: DistinctSketch): DistinctSketch {
    return new DistinctSketch(this.registers.map((rank, index) => Math.max(rank, other.registers[index])));
  }

  /** Ertl's estimator, which needs no table of biases for small counts. */
  estimate(): number {
    const counts = new Uint32Array(RANK_MAX + 1);
    for (const rank of this.registers) counts[rank]++;
    if (counts[0] === REGISTER_COUNT) return 0;
    let sum = REGISTER_COUNT * weightOfEmpty(counts[0] / REGISTER_COUNT);
    for (let rank = 1; rank <= RANK_MAX; rank++) sum += counts[rank] * 2 ** -rank;
    return Math.round(REGISTER_COUNT ** 2 / (2 * Math.LN2 * sum));
  }
}

/** The series x + x^2 + 2 x^4 + 4 x^8 + ..., for the share x of registers that are empty. */
function weightOfEmpty(share: number): number {
  let sum = share;
  for (let power = share * share, factor = 1; power > 0; power *= power, factor *= 2) sum += power * factor;
  return sum;
}
