// Batches as bytes between stages: they come back the same, and damaged ones are refused.
import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { shapeOf } from "../../src/columns/bounds.ts";
import { BOOLEAN, DOUBLE, INT, LONG, STRING } from "../../src/columns/types.ts";
import { SoleraError } from "../../src/errors/errors.ts";
import { Scratch } from "../../src/memory/scratch.ts";
import { valuesOf, vectorOf } from "../../src/memory/values.ts";
import { packBatch, unpackBatches } from "../../src/operators/exchange/wire.ts";
import { testScratch } from "../support/arena.ts";

const FIELDS = [BOOLEAN, INT, LONG, DOUBLE, STRING].map((type, id) => ({ ...shapeOf(type, true), id }));
const cells = [
  fc.boolean(),
  fc.integer(),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  fc.double(),
  fc.string({ unit: "grapheme" }),
];
const tables = fc.array(fc.tuple(...cells.map((cell) => fc.option(cell))), { minLength: 1, size: "medium" });

function roundTrip(rows, damage = () => {}) {
  const scratch = testScratch();
  const vectors = FIELDS.map(({ type, id }) =>
    vectorOf(
      type,
      rows.map((row) => row[id]),
      scratch,
    ),
  );
  const bytes = new Uint8Array(packBatch(FIELDS, vectors, { rowCount: rows.length, scratch }));
  damage(bytes);
  const chunk = { start: scratch.copyOf(bytes), byteLength: bytes.length };
  return Array.from(unpackBatches(FIELDS, chunk, new Scratch(scratch.budget)), (batch) =>
    FIELDS.map((field) => valuesOf(field.type, batch.column(field), batch.rowCount)),
  );
}

test("a batch comes back as it was", async () => {
  const property = fc.property(tables, (rows) => {
    expect(roundTrip(rows)).toEqual([FIELDS.map(({ id }) => rows.map((row) => row[id]))]);
  });
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

test("a damaged batch is read within its bytes, or refused", async () => {
  const property = fc.property(tables, fc.nat(), fc.nat(255), (rows, position, byte) => {
    try {
      const [columns] = roundTrip(rows, (bytes) =>
        bytes.fill(byte, position % bytes.length, (position % bytes.length) + 1),
      );
      expect(columns).toHaveLength(FIELDS.length);
    } catch (error) {
      expect(error).toBeInstanceOf(SoleraError);
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 300 });
});
