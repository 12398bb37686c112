// The 32-bit hashes behind Pinot's partition functions. Each gives a signed result, as Java does.
const { imul } = Math;

/** As in Kafka's default partitioner. */
export function murmur2(bytes: Uint8Array): number {
  const multiplier = 0x5bd1e995;
  const tailStart = bytes.length & ~3;
  let state = 0x9747b28c ^ bytes.length;
  for (let start = 0; start < tailStart; start += 4) {
    const word = imul(wordAt(bytes, start), multiplier);
    state = imul(state, multiplier) ^ imul(word ^ (word >>> 24), multiplier);
  }
  if (tailStart < bytes.length) state = imul(state ^ wordAt(bytes, tailStart), multiplier);
  state = imul(state ^ (state >>> 13), multiplier);
  return state ^ (state >>> 15);
}

/** MurmurHash3, the x86 32-bit variant. */
export function murmur3(bytes: Uint8Array, seed: number): number {
  const scrambled = (start: number) => imul(rotateLeft(imul(wordAt(bytes, start), 0xcc9e2d51), 15), 0x1b873593);
  const tailStart = bytes.length & ~3;
  let state = seed;
  for (let start = 0; start < tailStart; start += 4) {
    state = imul(rotateLeft(state ^ scrambled(start), 13), 5) + 0xe6546b64;
  }
  state ^= scrambled(tailStart) ^ bytes.length;
  state = imul(state ^ (state >>> 16), 0x85ebca6b);
  state = imul(state ^ (state >>> 13), 0xc2b2ae35);
  return state ^ (state >>> 16);
}

/** Java's `String.hashCode`. */
export function textHashCode(text: string): number {
  let state = 0;
  for (let index = 0; index < text.length; index++) state = (imul(state, 31) + text.charCodeAt(index)) | 0;
  return state;
}

/** Java's `Arrays.hashCode`, whose bytes are signed. */
export function bytesHashCode(bytes: Uint8Array): number {
  return bytes.reduce((state, byte) => (imul(state, 31) + ((byte << 24) >> 24)) | 0, 1);
}

/** Little-endian. Bytes past the end count as zeros. */
function wordAt(bytes: Uint8Array, start: number): number {
  let word = 0;
  for (let index = Math.min(start + 4, bytes.length) - 1; index >= start; index--) word = (word << 8) | bytes[index];
  return word;
}

function rotateLeft(word: number, bitCount: number): number {
  return (word << bitCount) | (word >>> (32 - bitCount));
}
