import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { convert, toValue } from "../../src/catalog/values/convert.ts";
import { plainTimestamp } from "../../src/ingest/csv/plain-cells.ts";

const read = (raw, name, spelling = {}) => toValue(convert(raw, { name }, spelling), { name });
const at = (iso) => BigInt(Date.parse(iso));

test.each([
  ["INT", " 12.0 ", 12],
  ["INT", "1e3", 1000],
  ["INT", "NULL", null],
  ["LONG", "-9223372036854775808", -(2n ** 63n)],
  ["DOUBLE", "(12.5)", -12.5],
  ["DOUBLE", "12.5-", -12.5],
  ["DOUBLE", "-inf", Number.NEGATIVE_INFINITY],
  ["FLOAT", "0.1", Math.fround(0.1)],
  ["BIG_DECIMAL", "+001.2500e1", "12.5"],
  ["BIG_DECIMAL", 1e21, "1000000000000000000000"],
  ["BOOLEAN", "Yes", true],
  ["BOOLEAN", 0, false],
  ["BYTES", "00fF", Uint8Array.of(0, 255)],
  ["JSON", '{ "a b": [1.50, "\\" x"] }', '{"a b":[1.50,"\\" x"]}'],
  ["JSON", "plain", '"plain"'],
  ["STRING", { a: 1 }, '{"a":1}'],
  ["TIMESTAMP", "1700000000000", 1700000000000n],
  ["TIMESTAMP", "2024-02-29T23:59:59.5+05:30", at("2024-02-29T18:29:59.500Z")],
  ["TIMESTAMP", "Tue, 5 Mar 2024 12:05:00 GMT", at("2024-03-05T12:05:00Z")],
  ["TIMESTAMP", "March 5th, 2024 12:05 am", at("2024-03-05T00:05:00Z")],
])("%s reads %j", (type, raw, expected) => {
  expect(read(raw, type)).toEqual(expected);
});

test.each([
  ["INT", "2.9", "is not an INT"],
  ["INT", 3e9, "outside the range of INT"],
  ["INT", "0x10", "is not an INT"],
  ["INT", [1, 2], "is not an INT"],
  ["LONG", "9223372036854775808", "outside the range of LONG"],
  ["FLOAT", "1e39", "outside the range of FLOAT"],
  ["BIG_DECIMAL", "1e999999999", "is not a BIG_DECIMAL"],
  ["BOOLEAN", "maybe", "is not a BOOLEAN"],
  ["BYTES", "abc", "is not a BYTES"],
  ["JSON", "{broken", "is not valid JSON"],
  ["TIMESTAMP", "2023-02-29", "is not a TIMESTAMP"],
  ["TIMESTAMP", "2023-01-01 24:00:00", "is not a TIMESTAMP"],
  ["TIMESTAMP", "5-Mar-24", "firstYear"],
])("%s refuses %j", (type, raw, message) => {
  expect(() => read(raw, type)).toThrow(message);
});

test("a spelling settles separators, order and century", () => {
  expect(read("1.234", "DOUBLE", { decimalSeparator: "," })).toBe(1234);
  expect(read("12,34,567.5", "DOUBLE", { decimalSeparator: "." })).toBe(1234567.5);
  expect(read("3/4/49", "TIMESTAMP", { dateOrder: "MDY", firstYear: 1950 })).toBe(at("2049-03-04"));
  expect(read("3/4/50", "TIMESTAMP", { dateOrder: "DMY", firstYear: 1950 })).toBe(at("1950-04-03"));
});

test("both readers of ISO times agree with Date", async () => {
  const dates = fc.date({ min: new Date("0000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true });
  const agrees = (date) => {
    const text = date.toISOString();
    expect(read(text, "TIMESTAMP")).toBe(BigInt(date.getTime()));
    expect(plainTimestamp(Buffer.from(text), 0, text.length)).toBe(date.getTime());
  };
  await fc.assert(fc.property(dates, agrees), { seed: 7, numRuns: 2000 });
});
