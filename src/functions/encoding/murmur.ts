// MurmurHash64A, and the draft of MurmurHash3 that Infinispan and Debezium partition by.
import { bufferOf } from "../../columns/codec.ts";
import { rotateRight, shiftMix, wrap } from "./words.ts";

const MULTIPLIER = 0xc6a4a7935bd1e995n;

export function murmurHash64A(bytes: Uint8Array, seed: number): bigint {
  const tailStart = bytes.length - (bytes.length % 8);
  let hash = wrap(BigInt(seed >>> 0) ^ (BigInt(bytes.length) * MULTIPLIER));
  for (let offset = 0; offset < tailStart; offset += 8) {
    const word = shiftMix(bufferOf(bytes).readBigUInt64LE(offset) * MULTIPLIER) * MULTIPLIER;
    hash = wrap((hash ^ word) * MULTIPLIER);
  }
  if (tailStart < bytes.length) hash = (hash ^ packed(bytes.subarray(tailStart))) * MULTIPLIER;
  return shiftMix(shiftMix(hash) * MULTIPLIER);
}

/** Gives the two halves of the 128-bit hash. */
export function draftMurmurHash3(bytes: Uint8Array, seed: number): [bigint, bigint] {
  let first = 0x9368e53c2f6af274n ^ BigInt(seed);
  let second = 0x586dcd208f7cd3fdn ^ BigInt(seed);
  let factors = [0x87c37b91114253d5n, 0x4cf5ad432745937fn];
  for (let offset = 0; offset < bytes.length; offset += 16) {
    // The bytes of a last, short block are signed.
    const block =
      offset + 16 <= bytes.length ? bytes.subarray(offset, offset + 16) : new Int8Array(bytes.subarray(offset));
    first = (first ^ (rotateRight(packed(block.subarray(0, 8)) * factors[0], 41) * factors[1])) + second;
    second = (rotateRight(second, 23) ^ (rotateRight(packed(block.subarray(8)) * factors[1], 41) * factors[0])) + first;
    first = wrap(first * 3n + 0x52dce729n);
    second = wrap(second * 3n + 0x38495ab5n);
    factors = [wrap(factors[0] * 5n + 0x7b7d159cn), wrap(factors[1] * 5n + 0x6bce6396n)];
  }
  second ^= BigInt(bytes.length);
  const [left, right] = [first + second, first + 2n * second].map(avalanche);
  return [wrap(left + right), wrap(left + 2n * right)];
}

function avalanche(value: bigint): bigint {
  return shiftMix(shiftMix(shiftMix(value, 33n) * 0xff51afd7ed558ccdn, 33n) * 0xc4ceb9fe1a85ec53n, 33n);
}

/** Up to eight bytes as a little-endian word. */
function packed(bytes: Iterable<number>): bigint {
  return [...bytes].reduce((word, byte, index) => word ^ (BigInt(byte) << BigInt(8 * index)), 0n);
}
