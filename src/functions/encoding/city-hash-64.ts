// CityHash64, version 1.1. The packages on offer are of version 1.0, whose hashes differ.
import { bufferOf } from "../../columns/codec.ts";
import { rotateRight, shiftMix, wrap } from "./words.ts";

const K0 = 0xc3a5c85c97cb3127n;
const K1 = 0xb492b66fbe98f273n;
const K2 = 0x9ae16a3b2f90404fn;
const PAIR_MULTIPLIER = 0x9ddfea08eb382d69n;

type Pair = readonly [bigint, bigint];

/** The word at an offset from the start, or from the end if it is negative. */
type Words = (offset: number) => bigint;

/** Takes no seed, one or two. */
export function cityHash64(bytes: Uint8Array, ...seeds: bigint[]): bigint {
  const hash = unseeded(bufferOf(bytes));
  if (seeds.length === 0) return hash;
  const [first, second] = seeds.length === 1 ? [K2, seeds[0]] : seeds;
  return hashPair(hash - first, second);
}

function unseeded(bytes: Buffer): bigint {
  const { length } = bytes;
  const word: Words = (offset) => bytes.readBigUInt64LE(offset < 0 ? length + offset : offset);
  const multiplier = K2 + 2n * BigInt(length);
  if (length > 64) return hashBlocks(word, length);
  if (length > 32) return hashUpTo64(word, multiplier);
  if (length > 16) {
    const [a, b, c] = [word(0) * K1, word(8), word(-8) * multiplier];
    const left = rotateRight(a + b, 43) + rotateRight(c, 30) + word(-16) * K2;
    return hashPair(left, a + rotateRight(b + K2, 18) + c, multiplier);
  }
  if (length >= 8) {
    const [a, b] = [word(0) + K2, word(-8)];
    return hashPair(rotateRight(b, 37) * multiplier + a, (rotateRight(a, 25) + b) * multiplier, multiplier);
  }
  if (length >= 4) {
    return hashPair(BigInt(length + 8 * bytes.readUInt32LE(0)), BigInt(bytes.readUInt32LE(length - 4)), multiplier);
  }
  if (length === 0) return K2;
  const front = BigInt(bytes[0] + 256 * bytes[length >> 1]);
  const back = BigInt(length + 4 * bytes[length - 1]);
  return wrap(shiftMix((front * K2) ^ (back * K0)) * K2);
}

function hashUpTo64(word: Words, multiplier: bigint): bigint {
  const [a, b, c, d] = [word(0) * K2, word(8), word(-24), word(-32)];
  const [e, f, g, h] = [word(16) * K2, word(24) * 9n, word(-8), word(-16) * multiplier];
  const u = rotateRight(a + g, 43) + (rotateRight(b, 30) + c) * 9n;
  const v = ((a + g) ^ d) + f + 1n;
  const w = swapBytes((u + v) * multiplier) + h;
  const x = rotateRight(e + f, 42) + c;
  const y = (swapBytes((v + w) * multiplier) + g) * multiplier;
  const z = e + f + c;
  const mixed = swapBytes((x + z) * multiplier + y) + b;
  return wrap(shiftMix((z + mixed) * multiplier + d + h) * multiplier + x);
}

function hashBlocks(word: Words, length: number): bigint {
  let x = word(-40);
  let y = word(-16) + word(-56);
  let z = hashPair(word(-48) + BigInt(length), word(-24));
  let v = weakHash(word, length - 64, BigInt(length), z);
  let w = weakHash(word, length - 32, y + K1, x);
  x = x * K1 + word(0);
  for (let offset = 0; offset + 64 < length; offset += 64) {
    x = (rotateRight(x + y + v[0] + word(offset + 8), 37) * K1) ^ w[1];
    y = rotateRight(y + v[1] + word(offset + 48), 42) * K1 + v[0] + word(offset + 40);
    z = rotateRight(z + w[0], 33) * K1;
    v = weakHash(word, offset, v[1] * K1, x + w[0]);
    w = weakHash(word, offset + 32, z + w[1], y + word(offset + 16));
    [x, z] = [z, x];
  }
  return hashPair(hashPair(v[0], w[0]) + shiftMix(y) * K1 + z, hashPair(v[1], w[1]) + x);
}

/** Of the 32 bytes at `offset`. */
function weakHash(word: Words, offset: number, firstSeed: bigint, secondSeed: bigint): Pair {
  const start = firstSeed + word(offset);
  const total = start + word(offset + 8) + word(offset + 16);
  const last = word(offset + 24);
  return [wrap(total + last), wrap(rotateRight(secondSeed + start + last, 21) + rotateRight(total, 44) + start)];
}

function hashPair(left: bigint, right: bigint, multiplier = PAIR_MULTIPLIER): bigint {
  return wrap(shiftMix((right ^ shiftMix((left ^ right) * multiplier)) * multiplier) * multiplier);
}

function swapBytes(value: bigint): bigint {
  return Buffer.from(BigUint64Array.of(value).buffer).readBigUInt64BE();
}
