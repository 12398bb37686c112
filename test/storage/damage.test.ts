import { expect, test } from "bun:test";
import { readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { shapeOf } from "../../src/columns/bounds.ts";
import { arrayOf, INT, STRING } from "../../src/columns/types.ts";
import { createTableFromValues } from "../../src/ingest/from-values.ts";
import { forgetSegments, openSegment } from "../../src/storage/segment.ts";
import {
  createVerifiedRegions,
  isVerified,
  keyOfFile,
  shareVerifiedRegions,
} from "../../src/storage/verified-regions.ts";
import { blockEntries, useDataFolder } from "../support/stored.ts";

const place = useDataFolder();

function segmentPath(rowCount) {
  const numbers = Array.from({ length: rowCount }, (_, row) => row);
  createTableFromValues(place.catalog, "t", [
    { name: "n", type: INT, values: numbers },
    { name: "s", type: STRING, values: numbers.map((row) => `v${row % 3}`) },
  ]);
  return place.table().segments[0].path;
}

function replace(path, bytes) {
  forgetSegments(new Set());
  rmSync(path);
  writeFileSync(path, bytes);
}

test("no changed byte gives a wrong value", () => {
  const path = segmentPath(20);
  const original = readFileSync(path);
  const expected = place.rows();
  let refusedCount = 0;
  for (let position = 0; position < original.length; position++) {
    replace(path, original.with(position, original[position] ^ 0x80));
    try {
      // Only padding can change unnoticed.
      expect(place.rows()).toEqual(expected);
    } catch (error) {
      expect(error.code).toBe("damagedSegment");
      refusedCount++;
    }
  }
  expect(refusedCount).toBeGreaterThan(0.8 * original.length);
});

test("a damaged block is named, and the others can still be read", () => {
  const path = segmentPath(10_000);
  const { offset } = blockEntries(openSegment(path).column("n"))[1];
  replace(path, readFileSync(path).with(offset, 99));
  const column = openSegment(path).column("n");
  expect(column.block(0).length).toBe(2 * 8192);
  expect(() => column.block(1)).toThrow("block 1 of column n fails its checksum");
});

test("a short, empty, missing or newer file says what is wrong", () => {
  const path = segmentPath(20);
  const original = readFileSync(path);
  for (const [bytes, message] of [
    [original.subarray(0, -40), "its end is missing"],
    [Buffer.alloc(0), "is damaged"],
    [original.with(8, 2), "has format version 2"],
  ]) {
    replace(path, bytes);
    expect(() => openSegment(path)).toThrow(message);
  }
  rmSync(path);
  expect(() => openSegment(path)).toThrow("cannot be read (ENOENT)");
});

test("another segment in a file's place is refused, though its checksums hold", () => {
  const path = segmentPath(20);
  createTableFromValues(place.catalog, "other", [{ name: "n", type: INT, values: new Array(20).fill(900_000_000) }]);
  replace(path, readFileSync(place.catalog.snapshot().tables.get("other").segments[0].path));
  expect(() => openSegment(path)).toThrow("it is not the file that was written under this name");
});

test("a segment is held to what the catalog lists", () => {
  const path = segmentPath(20);
  const segment = openSegment(path, 20);
  expect(segment.column("n", shapeOf(INT, false, { min: 0n, max: 19n }))).toBeDefined();
  expect(segment.column("added", shapeOf(INT, true))).toBeUndefined();
  expect(() => openSegment(path, 21)).toThrow("it has 20 rows, and the catalog lists 21");
  expect(() => segment.column("n", shapeOf(INT, false, { min: 0n, max: 18n }))).toThrow("not what the catalog lists");
  expect(() => segment.column("n", shapeOf(STRING, false))).toThrow("not what the catalog lists");
  expect(() => segment.column("added", shapeOf(INT, false))).toThrow("it lacks the column added");
});

test("the values of a file without a seal in its name are checked too", () => {
  const segment = openSegment(place.file("copy", readFileSync(segmentPath(20))).path);
  expect(segment.column("s", shapeOf(STRING, false)).dictionary()).toHaveLength(4 * 4 + 6);
  expect(() => segment.column("s", shapeOf(arrayOf(INT), false)).dictionary()).toThrow("is malformed");
});

test("what one thread has verified does not vouch for a file that was changed since", () => {
  shareVerifiedRegions(createVerifiedRegions());
  const path = segmentPath(20);
  const [{ offset }] = blockEntries(openSegment(path).column("n"));
  expect(isVerified(keyOfFile(path) + offset)).toBe(false);
  openSegment(path).column("n").block(0);
  expect(isVerified(keyOfFile(path) + offset)).toBe(true);
  replace(path, readFileSync(path).with(offset, 99));
  utimesSync(path, 1, 1);
  expect(() => openSegment(path).column("n").block(0)).toThrow("fails its checksum");
  shareVerifiedRegions(undefined);
});

test("a segment stays open until it is forgotten", () => {
  const path = segmentPath(20);
  const segment = openSegment(path);
  forgetSegments(new Set([path]));
  expect(openSegment(path)).toBe(segment);
  forgetSegments(new Set());
  expect(openSegment(path)).not.toBe(segment);
});
