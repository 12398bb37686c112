// Digests and checksums of bytes.

import type * as Crypto from "node:crypto";
import { crc32 } from "node:zlib";
import type * as Adler32 from "adler-32";
import type * as Crc32 from "crc-32";
import type Murmur from "murmurhash";
import type * as Murmur3 from "murmurhash3js-revisited";
import { bufferOf } from "../../columns/codec.ts";
import type { Value } from "../../columns/types.ts";
import {
  type Description,
  type Functions,
  type Overload,
  type ScalarFunction,
  scalar,
  type TypeName,
} from "../declare.ts";
import { lazyLibrary } from "../library.ts";
import { cityHash32 } from "./city-hash-32.ts";
import { cityHash64 } from "./city-hash-64.ts";
import { digestByKernel } from "./digests.ts";
import { md2 } from "./md2.ts";
import { draftMurmurHash3, murmurHash64A } from "./murmur.ts";

/** The seeds of Kafka's partitioner, and of Pinot's 64-bit hash. */
const MURMUR2_SEED = 0x9747b28c;
const MURMUR2_64_SEED = 0xe17a1465 | 0;
const FNV = {
  32: { start: 0x811c9dc5n, prime: 0x1000193n },
  64: { start: 0xcbf29ce484222325n, prime: 0x100000001b3n },
} as const;
const SEEDED = { seed: "INT" } as const;

const crypto = lazyLibrary<typeof Crypto>("node:crypto");
const adler32 = lazyLibrary<typeof Adler32>("adler-32");
const crc32c = lazyLibrary<typeof Crc32>("crc-32/crc32c");
const murmur = lazyLibrary<typeof Murmur>("murmurhash");
const murmur3 = lazyLibrary<typeof Murmur3>("murmurhash3js-revisited");

type Example = Description["example"];

export const hashes: Functions = {
  md2: scalar({
    summary: "The MD2 digest in hexadecimal.",
    example: ["md2('abc')", "da853b0d3f88d99b30283a69e6ded6bb"],
    ...hashing("STRING", (bytes) => md2(bytes).toHex()),
  }),
  md5: digest("MD5", ["md5('abc')", "900150983cd24fb0d6963f7d28e17f72"], digestByKernel("md5")),
  sha: digest("SHA-1", ["sha('abc')", "a9993e364706816aba3e25717850c26c9cd0d89d"]),
  sha224: digest("SHA-224", ["left(sha224('abc'), 16)", "23097d223405d822"]),
  sha256: digest("SHA-256", ["left(sha256('abc'), 16)", "ba7816bf8f01cfea"], digestByKernel("sha256")),
  sha512: digest("SHA-512", ["left(sha512('abc'), 16)", "ddaf35a193617aba"]),
  crc32: scalar({
    summary: "The CRC-32 checksum.",
    example: ["crc32('123456789')", 0xcbf43926 | 0],
    ...hashing("INT", (bytes) => crc32(bytes) | 0),
  }),
  crc32c: scalar({
    summary: "The CRC-32C checksum.",
    example: ["crc32c('123456789')", 0xe3069283 | 0],
    ...hashing("INT", (bytes) => crc32c().buf(bytes)),
  }),
  adler32: scalar({
    summary: "The Adler-32 checksum.",
    example: ["adler32('Wikipedia')", 0x11e60398],
    ...hashing("INT", (bytes) => adler32().buf(bytes)),
  }),
  murmurHash2: scalar({
    summary: "32-bit MurmurHash2, as Kafka partitions by.",
    aliases: ["murmurHash2UTF8"],
    example: ["murmurHash2('foobar')", -790332482],
    ...hashing("INT", (bytes) => murmur().v2(bytes, MURMUR2_SEED) | 0),
  }),
  murmurHash2Bit64: scalar({
    summary: "64-bit MurmurHash2.",
    example: ["murmurHash2Bit64('', 0)", 0],
    ...hashing("LONG", (bytes, seed: number = MURMUR2_64_SEED) => signed(murmurHash64A(bytes, seed)), { seed: "INT?" }),
  }),
  murmurHash3Bit32: scalar({
    summary: "32-bit MurmurHash3.",
    example: ["murmurHash3Bit32('', 1)", 0x514e28b7],
    ...hashing("INT", (bytes, seed: number) => murmur3().x86.hash32(bytes, seed) | 0, SEEDED),
  }),
  murmurHash3Bit64: scalar({
    summary: "The first half of `murmurHash3Bit128`.",
    example: ["murmurHash3Bit64('hello', 0)", -3758069500696749310n],
    ...hashing("LONG", (bytes, seed: number) => murmurHash3(bytes, seed).readBigInt64LE(), SEEDED),
  }),
  murmurHash3Bit128: scalar({
    summary: "128-bit MurmurHash3.",
    example: ["murmurHash3Bit128('hello', 0)", "029bbd41b3a7d8cb191dae486a901e5b"],
    ...hashing("BYTES", murmurHash3, SEEDED),
  }),
  murmurHash3X64Bit32: scalar({
    summary: "The first 32 bits of `murmurHash3X64Bit128`.",
    example: [
      "longToHexDecimal(murmurHash3X64Bit32('a', 0)) LIKE '%' || left(bytesToHex(murmurHash3X64Bit128('a', 0)), 8)",
      true,
    ],
    ...hashing("INT", (bytes, seed: number) => draftHash(bytes, seed).readInt32BE(), SEEDED),
  }),
  murmurHash3X64Bit64: scalar({
    summary: "`murmurHash3X64Bit32` as a LONG, as in Pinot.",
    example: ["murmurHash3X64Bit64('a', 0) = murmurHash3X64Bit32('a', 0)", true],
    ...hashing("LONG", (bytes, seed: number) => draftHash(bytes, seed).readInt32BE(), SEEDED),
  }),
  murmurHash3X64Bit128: scalar({
    summary: "The draft of 128-bit MurmurHash3 that Infinispan and Debezium use.",
    example: ["length(bytesToHex(murmurHash3X64Bit128('a', 0)))", 32],
    ...hashing("BYTES", draftHash, SEEDED),
  }),
  cityHash32: scalar({
    summary: "CityHash32, version 1.1.",
    example: ["cityHash32('')", 0xdc56d17a | 0],
    ...hashing("LONG", cityHash32),
  }),
  cityHash64: scalar({
    summary: "CityHash64, version 1.1.",
    example: ["cityHash64('')", -7286425919675154353n],
    ...hashing("LONG", (bytes, ...seeds: bigint[]) => signed(cityHash64(bytes, ...seeds)), {
      seed: "LONG?",
      secondSeed: "LONG?",
    }),
  }),
  fnv1Hash32: fnv("1", 32, ["fnv1Hash32('a')", 0x050c5d7e]),
  fnv1aHash32: fnv("1a", 32, ["fnv1aHash32('a')", 0xe40c292c | 0]),
  fnv1Hash64: fnv("1", 64, ["longToHexDecimal(fnv1Hash64('a'))", "af63bd4c8601b7be"]),
  fnv1aHash64: fnv("1a", 64, ["longToHexDecimal(fnv1aHash64('a'))", "af63dc4c8601ec8c"]),
};

/** A hash takes bytes, or text as UTF-8. */
function hashing(
  returns: TypeName,
  evaluate: (bytes: Uint8Array, ...rest: never[]) => Value,
  more: Overload["parameters"] = {},
): { overloads: Overload[] } {
  const ofText = (text: string, ...rest: never[]) => evaluate(Buffer.from(text), ...rest);
  return {
    overloads: [
      { parameters: { bytes: "BYTES", ...more }, returns, canFail: false, evaluate },
      { parameters: { text: "STRING", ...more }, returns, canFail: false, evaluate: ofText },
    ],
  };
}

function digest(
  algorithm: string,
  example: Example,
  body = hashing("STRING", (bytes) => crypto().hash(algorithm.replace("-", ""), bytes)),
): ScalarFunction {
  return scalar({ summary: `The ${algorithm} digest in hexadecimal.`, example, ...body });
}

function fnv(variant: "1" | "1a", bits: 32 | 64, example: Example): ScalarFunction {
  const { start, prime } = FNV[bits];
  const step = (hash: bigint, byte: bigint) => (variant === "1" ? (hash * prime) ^ byte : (hash ^ byte) * prime);
  return scalar({
    summary: `${bits}-bit FNV-${variant}.`,
    aliases: [`fnv${variant}Hash${bits}UTF8`],
    example,
    ...hashing(bits === 32 ? "INT" : "LONG", (bytes) =>
      bytes.reduce((hash, byte) => BigInt.asIntN(bits, step(hash, BigInt(byte))), BigInt.asIntN(bits, start)),
    ),
  });
}

function murmurHash3(bytes: Uint8Array, seed: number): Buffer {
  return Buffer.from(murmur3().x64.hash128(bytes, seed), "hex").swap64();
}

function draftHash(bytes: Uint8Array, seed: number): Buffer {
  return bufferOf(new Uint8Array(BigUint64Array.from(draftMurmurHash3(bytes, seed)).buffer)).swap64();
}

function signed(bits: bigint): bigint {
  return BigInt.asIntN(64, bits);
}
