// Pinot's partition functions, against values from Pinot's own tests and a running Pinot.
import { expect, test } from "bun:test";
import { bytesHashCode, murmur2, murmur3, textHashCode } from "../../src/functions/partition/hashes.ts";
import { partitionerOf } from "../../src/functions/partition/partitioner.ts";

const partitionOf = (functionName, value, functionConfig = {}) =>
  partitionerOf({ functionName, count: 1000, functionConfig })(value);

test.each([
  ["d69fd5b8b4db12", -1044832774, 1255034832, -590969347],
  ["45f3e93169e33e", -594851693, -395463542, -315366997],
  ["67f8caaa74570c", 1441878663, 659973067, 1642137565],
])("the bytes %s", (hex, second, third, seeded) => {
  const bytes = Uint8Array.fromHex(hex);
  expect([murmur2(bytes), murmur3(bytes, 0), murmur3(bytes, 9001)]).toEqual([second, third, seeded]);
  expect(partitionOf("Murmur3", bytes, { useRawBytes: "true", seed: "9001" })).toBe((seeded & 0x7fffffff) % 1000);
  expect(partitionOf("Murmur", bytes)).toBe(partitionOf("Murmur", hex));
});

test.each([
  ["a", -1563381124, 1009084850, 97, 128],
  ["42", 417700972, -1135041482, 1662, 2623],
  ["foobar", -790332482, -1530604355, -1268878963, -381375282],
  ["user_12345", 909358193, 1848081969, 1871841983, 74890624],
  ["é", 186971271, 269551495, 233, -1017],
])("the text %s", (text, ...hashes) => {
  const bytes = Buffer.from(text);
  expect([murmur2(bytes), murmur3(bytes, 0), textHashCode(text), bytesHashCode(bytes)]).toEqual(hashes);
});

test.each([
  ["Murmur", 42, 972],
  ["murmur2", 42n, 972],
  ["Murmur", "foobar", 166],
  ["HashCode", "foobar", 963],
  ["HashCode", "polygenelubricants", 0],
  ["ByteArray", "é", 17],
  ["Modulo", -1, 999],
  ["Modulo", 2n ** 63n - 1n, 807],
  ["Modulo", null, 0],
])("%s puts %p in partition %d", (name, value, partition) => expect(partitionOf(name, value)).toBe(partition));

test("a normalizer replaces the usual one, and what is unknown is refused", () => {
  expect(partitionOf("Murmur", "foobar", { partitionIdNormalizer: "POSITIVE_MODULO" })).toBe(518);
  expect(() => partitionOf("Fnv", 1)).toThrow("Fnv is not supported");
  expect(() => partitionOf("Murmur3", 1, { variant: "x64_32" })).toThrow("x64_32");
  expect(() => partitionOf("Modulo", "one")).toThrow("whole numbers");
});
