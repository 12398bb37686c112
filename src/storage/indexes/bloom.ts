// A Bloom filter of a column's keys. Each key sets a bit in each of 8 adjacent u32 words, so a probe reads one line.
import type { Words } from "../blocks.ts";
import type { ContainerWriter, Region } from "../container.ts";
import { hashWords, mix } from "../sketch.ts";

/** About one absent key in 200 gets through. */
const BITS_PER_KEY = 12;
const GROUP_WORDS = 8;
export const GROUP_BYTES = 4 * GROUP_WORDS;

export function writeBloom(file: ContainerWriter, keys: Words, validity: Uint8Array, distinctCount: number): Region {
  const groupCount = 1 + Math.floor((distinctCount * BITS_PER_KEY) / (8 * GROUP_BYTES));
  return file.add(groupCount * GROUP_BYTES, (filter) => {
    for (let row = 0; row < validity.length; row++) {
      if (validity[row] === 0) continue;
      const hash = hashWords(keys[2 * row], keys[2 * row + 1]);
      for (let word = 0; word < GROUP_WORDS; word++) {
        const bit = bitOf(hash, word, groupCount);
        filter[bit >>> 3] |= 1 << (bit & 7);
      }
    }
  });
}

export function mayHold(filter: Uint8Array, key: bigint): boolean {
  const hash = hashWords(Number(BigInt.asIntN(32, key)), Number(key >> 32n));
  for (let word = 0; word < GROUP_WORDS; word++) {
    const bit = bitOf(hash, word, filter.length / GROUP_BYTES);
    if (((filter[bit >>> 3] >> (bit & 7)) & 1) === 0) return false;
  }
  return true;
}

function bitOf(hash: number, word: number, groupCount: number): number {
  return 32 * (GROUP_WORDS * ((hash >>> 0) % groupCount) + word) + (mix(hash + word + 1) >>> 27);
}
