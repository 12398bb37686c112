// Hashes against Bun's own implementations and published vectors.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { formatDecimal } from "../../../src/columns/decimal.ts";
import { BYTES, INT, WIDE_DECIMAL } from "../../../src/columns/types.ts";
import { resultOf } from "../scalar/evaluate.ts";
import { expectLike } from "../scalar/property.ts";

const b = [
  BYTES,
  fc.oneof(fc.uint8Array({ maxLength: 30, size: "max" }), fc.uint8Array({ maxLength: 300, size: "max" })),
];
const seed = [INT, fc.nat()];
const signed = (bits) => BigInt.asIntN(64, bits);

test.each([
  ["cityHash32(b)", { b }, (bytes) => BigInt(Bun.hash.cityHash32(bytes) | 0)],
  ["cityHash64(b, seed)", { b, seed }, (bytes, seed) => signed(Bun.hash.cityHash64(bytes, BigInt(seed)))],
  ["murmurHash2(b)", { b }, (bytes) => Bun.hash.murmur32v2(bytes, 0x9747b28c) | 0],
  ["murmurHash2Bit64(b, seed)", { b, seed }, (bytes, seed) => signed(Bun.hash.murmur64v2(bytes, BigInt(seed)))],
  ["murmurHash3Bit32(b, seed)", { b, seed }, (bytes, seed) => Bun.hash.murmur32v3(bytes, seed) | 0],
  ["adler32(b)", { b }, (bytes) => Bun.hash.adler32(bytes) | 0],
])("%s", (sql, columns, reference) => expectLike(sql, columns, reference, 500));

test.each([
  ["md2('')", "8350e5a3e24c153df2275c9f80692773"],
  [`md2('${"1234567890".repeat(8)}')`, "d5976f79d83d3a0dc9806c3c66f3efd8"],
  ["uuidTimestamp('C232AB00-9414-11EC-B3C8-9F6BDECED846')", 1645557742000n],
  ["uuidTimestamp('1EC9414C-232A-6B00-B3C8-9F6BDECED846')", 1645557742000n],
  ["bytesToHex(toBytes('a', 'UTF-16'))", "feff0061"],
  ["bytesToHex(toBytes('é京', 'ISO-8859-1'))", "e93f"],
  ["fromAscii(X'61e9')", "a\ufffd"],
])("%s", (sql, expected) => expect(resultOf(sql)).toEqual(expected));

test("a decimal survives its bytes", () => {
  const decimals = fc.record({ units: fc.bigInt(), scale: fc.nat(40) }).map(formatDecimal);
  return expectLike("bytesToBigDecimal(bigDecimalToBytes(d))", { d: [WIDE_DECIMAL, decimals] }, (text) => text, 300);
});
