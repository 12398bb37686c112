// The JSON encoder, against JavaScript's own formatting.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { formatDecimal } from "../../src/columns/decimal.ts";
import * as types from "../../src/columns/types.ts";
import { heap } from "../../src/memory/arena.ts";
import { vectorOf } from "../../src/memory/values.ts";
import { createJsonEncoder } from "../../src/operators/encode/json-rows.ts";
import { testScratch } from "../support/arena.ts";

function encode(columnTypes, rows) {
  const scratch = testScratch();
  const vectors = columnTypes.map((type, index) =>
    vectorOf(
      type,
      rows.map((row) => row[index]),
      scratch,
    ),
  );
  const { pointer, byteLength } = createJsonEncoder(columnTypes, scratch)(vectors, rows.length, scratch);
  const text = heap.bytes.toString("utf8", pointer, pointer + byteLength);
  // The next allocation follows the room that the encoder reserved.
  const reservedEnd = scratch.allocate(0);
  if (reservedEnd > pointer) expect(pointer + byteLength).toBeLessThan(reservedEnd);
  scratch.release();
  return text;
}

function cells(type, values) {
  return encode(
    [type],
    values.map((value) => [value]),
  )
    .slice(2, -1)
    .split("],[");
}

async function expectCells(type, arbitrary, render, count = 20_000) {
  const values = await fc.sample(arbitrary, { seed: 1, numRuns: count });
  expect(cells(type, values)).toEqual(values.map(render));
}

function javaText(value) {
  const magnitude = Math.abs(value);
  if (magnitude >= 1e-3 && magnitude < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits, exponent] = value.toExponential().split("e");
  return `${digits.includes(".") ? digits : `${digits}.0`}E${Number(exponent)}`;
}

const isOrdinary = (smallest) => (value) => Number.isFinite(value) && Math.abs(value) >= smallest;
const words = fc.noBias(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }));

test("rows have a leading comma, and NULL is null in any type", () => {
  const columns = [types.INT, types.BOOLEAN, types.STRING, types.NULL];
  const rows = [
    [1, true, "a", null],
    [null, false, null, null],
    [-2, null, "", null],
  ];
  expect(encode(columns, rows)).toBe(',[1,true,"a",null],[null,false,null,null],[-2,null,"",null]');
  expect(encode(columns, [])).toBe("");
  expect(encode([], [[], []])).toBe(",[],[]");
});

test("integers keep all 64 bits", async () => {
  const edges = Array.from({ length: 19 }, (_, power) => 10n ** BigInt(power)).flatMap((n) => [n - 1n, n, -n]);
  await expectCells(types.LONG, fc.constantFrom(...edges, -(2n ** 63n), 2n ** 63n - 1n), String, 1000);
  await expectCells(
    types.LONG,
    fc.tuple(words, fc.nat(63)).map(([word, shift]) => word >> BigInt(shift)),
    String,
  );
});

test("doubles have the shortest digits", async () => {
  const anyBits = words.map((word) => new Float64Array(BigInt64Array.of(word).buffer)[0]);
  const fewDecimals = fc.tuple(fc.noBias(fc.integer()), fc.nat(12)).map(([units, scale]) => units / 10 ** scale);
  const quotients = fc.tuple(fc.integer(), fc.nat(100_000)).map(([dividend, divisor]) => dividend / divisor);
  for (const doubles of [anyBits, fewDecimals, quotients, fc.double()]) {
    await expectCells(types.DOUBLE, doubles.filter(isOrdinary(1e-321)), javaText);
  }
  const powersOfTwo = Array.from({ length: 2088 }, (_, index) => 2 ** (index - 1064));
  const powersOfTen = Array.from({ length: 629 }, (_, index) => Number(`1e${index - 320}`));
  for (const powers of [powersOfTwo, powersOfTen]) expect(cells(types.DOUBLE, powers)).toEqual(powers.map(javaText));
});

test("floats have the shortest digits that read back at 32 bits", async () => {
  const anyBits = fc.noBias(fc.integer()).map((word) => new Float32Array(Int32Array.of(word).buffer)[0]);
  const floats = await fc.sample(anyBits.filter(isOrdinary(1e-42)), { seed: 1, numRuns: 20_000 });
  const digitCount = (text) =>
    Number(text)
      .toExponential()
      .replace(/e.*|\D/g, "").length;
  const faults = cells(types.FLOAT, floats).filter((text, index) => {
    const float = floats[index];
    const shorter = digitCount(text) > 1 ? Number(float.toPrecision(digitCount(text) - 1)) : Number.NaN;
    return Math.fround(Number(text)) !== float || Math.fround(shorter) === float || text !== javaText(Number(text));
  });
  expect(faults).toEqual([]);
});

test("the edges of doubles and floats read as in Java", () => {
  const special = [0, -0, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, 1e7, 9999999, 0.001, 0.1];
  const texts = ["0.0", "-0.0", '"NaN"', '"Infinity"', '"-Infinity"', "1.0E7", "9999999.0", "0.001", "0.1"];
  expect(cells(types.DOUBLE, [...special, Number.MIN_VALUE])).toEqual([...texts, "4.9E-324"]);
  expect(cells(types.FLOAT, [...special, 2 ** -149].map(Math.fround))).toEqual([...texts, "1.4E-45"]);
});

test("timestamps drop trailing zeros but keep one digit", async () => {
  const times = fc.noBias(fc.integer({ min: -62_167_219_200_000, max: 253_402_300_799_999 }));
  const render = (ms) =>
    `"${new Date(Number(ms))
      .toISOString()
      .replace("T", " ")
      .replace(/0{0,2}Z/, "")}"`;
  await expectCells(types.TIMESTAMP, times.map(BigInt), render);
  expect(cells(types.TIMESTAMP, [0n, 2n ** 63n - 1n, -(2n ** 63n)])).toEqual([
    '"1970-01-01 00:00:00.0"',
    '"292278994-08-17 07:12:55.807"',
    '"-292275055-05-16 16:47:04.192"',
  ]);
});

test("decimals are strings without trailing zeros", async () => {
  const units = fc.tuple(words, fc.integer({ min: 4, max: 63 })).map(([word, shift]) => word >> BigInt(shift));
  for (const scale of [0, 1, 2, 9, 18]) {
    const decimals = units.map((value) => formatDecimal({ units: value, scale }));
    await expectCells(types.decimalOf(18, scale), decimals, (text) => `"${text}"`, 2000);
  }
  const wide = "-12345678901234567890123.5";
  expect(encode([types.WIDE_DECIMAL, types.arrayOf(types.WIDE_DECIMAL)], [[wide, [wide, null]]])).toBe(
    `,["${wide}",["${wide}",null]]`,
  );
});

test("text is escaped, and bytes are hex", async () => {
  const texts = fc.oneof(fc.string({ unit: "binary-ascii", size: "medium" }), fc.string({ unit: "grapheme" }));
  const rows = await fc.sample(fc.tuple(texts, fc.uint8Array({ size: "medium" })), { seed: 1, numRuns: 2000 });
  rows.push(["\u0001".repeat(100_000), new Uint8Array()]);
  const expected = rows.map(([text, bytes]) => `,${JSON.stringify([text, Buffer.from(bytes).toString("hex")])}`);
  expect(encode([types.STRING, types.BYTES], rows)).toBe(expected.join(""));
});

test("arrays and maps hold any element", () => {
  const { arrayOf, mapOf } = types;
  const columns = [
    arrayOf(types.BOOLEAN),
    arrayOf(types.DOUBLE),
    arrayOf(arrayOf(types.STRING)),
    mapOf(types.STRING, types.TIMESTAMP),
    mapOf(types.INT, arrayOf(types.INT)),
  ];
  const full = [
    [true, null, false],
    [1, null],
    [['"', null], null, []],
    new Map([
      ["a", 120n],
      ["b", null],
    ]),
    new Map([[7, [1]]]),
  ];
  expect(encode(columns, [full, [[], [], [], new Map(), new Map()]])).toBe(
    ',[[true,null,false],[1.0,null],[["\\"",null],null,[]],{"a":"1970-01-01 00:00:00.12","b":null},{"7":[1]}]' +
      ",[[],[],[],{},{}]",
  );
});
