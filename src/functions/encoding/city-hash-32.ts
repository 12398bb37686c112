// CityHash32, version 1.1, which builds on the steps of 32-bit MurmurHash3.
import { bufferOf } from "../../columns/codec.ts";

const C1 = 0xcc9e2d51;
const C2 = 0x1b873593;
const STEP = 0xe6546b64;

export function cityHash32(input: Uint8Array): number {
  const bytes = bufferOf(input);
  const { length } = bytes;
  const word = (offset: number) => bytes.readInt32LE(offset);
  if (length > 24) return hashBlocks(word, length);
  if (length > 12) {
    const offsets = [(length >> 1) - 4, 4, length - 8, length >> 1, 0, length - 4];
    return avalanche(offsets.map(word).reduce(absorb, length));
  }
  if (length > 4) {
    const words = [length + word(0), 5 * length + word(length - 4), 9 + word((length >> 1) & 4)];
    return avalanche(words.reduce(absorb, 5 * length));
  }
  let product = 0;
  let mixed = 9;
  for (const byte of new Int8Array(bytes)) {
    product = Math.imul(product, C1) + byte;
    mixed ^= product;
  }
  return avalanche([length, product].reduce(absorb, mixed));
}

function hashBlocks(word: (offset: number) => number, length: number): number {
  const last = (distance: number) => word(length - distance);
  let h = [last(4), last(16)].reduce(absorb, length);
  let g = [last(8), last(12)].reduce(absorb, Math.imul(C1, length));
  let f = stir(Math.imul(C1, length) + scramble(last(20)), 19);
  for (let offset = 0; offset + 20 < length; offset += 20) {
    const [first, second, last] = [scramble(word(offset)), word(offset + 4), word(offset + 16)];
    h = stir(stir(h ^ first, 18) ^ (scramble(word(offset + 12)) + second), 19);
    f = Math.imul(rotateRight(f + second, 19), C1) + first;
    g = Math.imul(swapBytes(stir(g + scramble(word(offset + 8)), 18) ^ last), 5);
    [f, h, g] = [g, f, swapBytes(h + Math.imul(last, 5))];
  }
  for (const part of [g, f]) {
    const spread = Math.imul(rotateRight(Math.imul(rotateRight(part, 11), C1), 17), C1);
    h = Math.imul(rotateRight(stir(h + spread, 19), 17), C1);
  }
  return h;
}

function absorb(hash: number, word: number): number {
  return stir(hash ^ scramble(word), 19);
}

function scramble(word: number): number {
  return Math.imul(rotateRight(Math.imul(word, C1), 17), C2);
}

function stir(value: number, bits: number): number {
  return (Math.imul(rotateRight(value, bits), 5) + STEP) | 0;
}

function avalanche(hash: number): number {
  const once = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

function rotateRight(value: number, bits: number): number {
  return (value >>> bits) | (value << (32 - bits));
}

function swapBytes(value: number): number {
  return (rotateRight(value, 8) & 0xff00ff00) | (rotateRight(value, 24) & 0x00ff00ff);
}
