import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { shapeOf } from "../../src/columns/bounds.ts";
import { LONG, STRING } from "../../src/columns/types.ts";
import { Batch, fieldsFrom } from "../../src/expressions/batch.ts";
import { Formulas } from "../../src/expressions/prepare.ts";
import { Scratch } from "../../src/memory/scratch.ts";
import { valuesOf, vectorOf } from "../../src/memory/values.ts";
import { mergeSorted, planMerge } from "../../src/operators/sort/merge.ts";
import { call, literal, reference } from "../../src/plan/expression.ts";
import { testScratch } from "../support/arena.ts";

const fields = [LONG, STRING].map((type, id) => ({ ...shapeOf(type, id === 1), id }));
const [number, text] = fields.map((field) => reference({ ...field, name: "" }));
const keys = [
  { expression: call("mod", LONG, [number, literal(LONG, 3n)]), descending: true, nullsFirst: false },
  { expression: text, descending: false, nullsFirst: true },
  { expression: number, descending: false, nullsFirst: false },
];
const orderText = ([count, name]) => `${2n - (count % 3n)} ${name ?? ""} ${String(count).padStart(3, "0")}`;
const inOrder = (rows) => rows.toSorted((left, right) => (orderText(left) < orderText(right) ? -1 : 1));

const name = fc.nat(9).map((digit) => `${"long".repeat(digit % 6)}${digit}`);
const rows = fc.array(fc.tuple(fc.bigInt({ min: 0n, max: 999n }), fc.option(name)), { maxLength: 40, size: "max" });

/** Like a mailbox, it waits before each batch, and writes each over the one before. */
function* streamOf(sorted, batchRows, scratch) {
  for (let first = 0; first < sorted.length; first += batchRows) {
    scratch.reset();
    yield Batch.waitingFor(Promise.resolve(), scratch);
    const part = sorted.slice(first, first + batchRows);
    const columnOf = (id) => part.map((row) => row[id]);
    const vectors = fields.map(({ type, id }) => vectorOf(type, columnOf(id), scratch));
    yield Batch.of(part.length, scratch, vectors.entries());
  }
}

test("sorted streams merge into one, in small batches, and every wait is passed on", async () => {
  const property = fc.property(
    fc.array(rows, { maxLength: 9 }),
    fc.integer({ min: 1, max: 12 }),
    (lists, batchRows) => {
      const memory = testScratch();
      const scratch = () => new Scratch(memory.budget);
      const plan = planMerge(fields, keys, new Formulas(fieldsFrom(fields), memory, 100), memory);
      const streams = lists.map((list) => streamOf(inOrder(list), batchRows, scratch()));
      const merged = [];
      let waitCount = 0;
      for (const batch of mergeSorted(plan, streams, { batchRowsMax: 5, scratch })) {
        expect(batch.rowCount).toBeLessThanOrEqual(5);
        if (batch.awaited) waitCount++;
        else {
          const [numbers, texts] = fields.map((field) => valuesOf(field.type, batch.column(field), batch.rowCount));
          merged.push(...numbers.map((count, row) => [count, texts[row]]));
        }
      }
      expect(merged).toEqual(inOrder(lists.flat()));
      expect(waitCount).toBe(lists.reduce((total, list) => total + Math.ceil(list.length / batchRows), 0));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
