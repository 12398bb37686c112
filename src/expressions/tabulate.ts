// Evaluates a formula once for each value that its one input can have, so that rows only look the result up.
import { boundsOf, shapeOf, shapeOfCodes, sizeOf } from "../columns/bounds.ts";
import { type Bounds, type Pointer, type Shape, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import { heap, kernels } from "../memory/arena.ts";
import { Scratch } from "../memory/scratch.ts";
import type { ColumnId } from "../plan/expression.ts";
import { Batch } from "./batch.ts";
import { compile } from "./compile.ts";
import { comparisonsToEncode, DistinctValues, encode } from "./dictionary.ts";
import type { Formula, Lookup } from "./formula.ts";
import { rangeFormula } from "./literal-tests.ts";

/** A dictionary this small is always worth making, or evaluating whole. */
export const SMALL_DICTIONARY = 1024;
const SLICE_ENTRIES = 4096;

/** `input` gives dictionary codes or integers with tight bounds. `formula` reads its values as the column `id`. */
type Tabulation = Readonly<{ formula: Formula; id: ColumnId; input: Formula; rowCount: number }>;

export function valueCountOf(shape: Shape): number {
  return shape.dictionary?.count ?? sizeOf(boundsOf(shape));
}

/** Gives nothing if some value makes the formula fail, since the rows that hold that value may never reach it. */
export function tabulate(tabulation: Tabulation, lasting: Scratch): Formula | undefined {
  const { formula, input, rowCount } = tabulation;
  const count = valueCountOf(input.shape);
  const first = input.shape.dictionary ? undefined : boundsOf(input.shape).min;
  // One more entry stands for NULL.
  const entryCount = input.shape.nullable || count === 0 ? count + 1 : count;
  let results: Results;
  try {
    results = evaluateEntries(tabulation, count, entryCount, lasting);
  } catch (error) {
    if (error instanceof SoleraError) return undefined;
    throw error;
  }

  const { table, distinct } = results;
  const nullGivesNull = !input.shape.nullable || (table.validity !== 0 && heap.bytes[table.validity + count] === 0);
  const keepsNulls = allSet(table.validity, count) && nullGivesNull;
  if (keepsNulls && formula.shape.kind === "boolean") {
    const run = soleRun(table.values, count, first ?? 0n);
    if (run) return rangeFormula(input, run);
  }

  const nullable = keepsNulls ? input.shape.nullable : !allSet(table.validity, entryCount);
  const reading = (values: Pointer, shape: Shape): Lookup => ({
    kind: "lookup",
    shape,
    light: input.light,
    input,
    table: { values, validity: keepsNulls || !nullable ? 0 : table.validity },
    nullCode: keepsNulls ? undefined : count,
    span: first === undefined ? undefined : { first, entryCount },
  });
  if (!distinct) {
    const { type, kind } = formula.shape;
    const bounds = kind === "integer" ? boundsOfEntries(table, entryCount, lasting) : undefined;
    return narrowed(reading(table.values, shapeOf(type, nullable, bounds)), entryCount);
  }

  // Results that are codes are quicker to group and compare, but their dictionary has to be sorted, on one thread.
  if (distinct.count > SMALL_DICTIONARY && comparisonsToEncode(distinct.views, distinct.count) > rowCount) {
    const texts = lasting.allocate(VALUE_BYTES.bytes * entryCount);
    kernels.rows.gatherCodes(VALUE_BYTES.bytes, distinct.views, table.values, entryCount, texts);
    return reading(texts, { ...formula.shape, nullable, lasting: true });
  }
  const { codes, dictionary } = encode(distinct.views, distinct.count, lasting);
  kernels.rows.gatherCodes(VALUE_BYTES.integer, codes, table.values, entryCount, table.values);
  return narrowed(reading(table.values, shapeOfCodes(formula.shape.type, nullable, dictionary)), entryCount);
}

/** For bytes, the table's values are numbers into `distinct`. */
type Results = Readonly<{ table: Vector; distinct?: DistinctValues }>;

/** Works a slice at a time, so that what the formula makes on its way stays in the cache and is not kept. */
function evaluateEntries(
  { formula, id, input }: Tabulation,
  count: number,
  entryCount: number,
  lasting: Scratch,
): Results {
  const [work, scratch] = [new Scratch(lasting.budget), new Scratch(lasting.budget)];
  try {
    const evaluate = compile(formula, work);
    const distinct = formula.shape.kind === "bytes" ? new DistinctValues(entryCount, work, lasting) : undefined;
    const width = VALUE_BYTES[distinct ? "integer" : formula.shape.kind];
    const table = { values: lasting.allocate(width * entryCount), validity: 0 };
    for (let start = 0; start < entryCount; start += SLICE_ENTRIES) {
      scratch.reset();
      const size = Math.min(SLICE_ENTRIES, entryCount - start);
      const hasNull = input.shape.nullable && start + size > count;
      const slice = {
        values: valuesFrom(input.shape, start, size, scratch),
        validity: hasNull ? scratch.filled(size, 1) : 0,
      };
      if (hasNull) heap.bytes[slice.validity + size - 1] = 0;
      const { values, validity } = evaluate(Batch.of(size, scratch, [[id, slice]]));
      if (distinct) distinct.add(values, size, table.values + width * start, scratch);
      else heap.bytes.copyWithin(table.values + width * start, values, values + width * size);
      if (validity === 0) continue;
      table.validity ||= lasting.filled(entryCount, 1);
      heap.bytes.copyWithin(table.validity + start, validity, validity + size);
    }
    return { table, distinct };
  } finally {
    work.release();
    scratch.release();
  }
}

/** A dictionary is followed by an empty view, which serves for NULL. */
function valuesFrom(shape: Shape, start: number, count: number, scratch: Scratch): Pointer {
  if (shape.dictionary) return shape.dictionary.views + VALUE_BYTES.bytes * start;
  const values = scratch.allocate(VALUE_BYTES.integer * count);
  kernels.expression.countFrom(boundsOf(shape).min + BigInt(start), count, values);
  return values;
}

function boundsOfEntries({ values, validity }: Vector, count: number, scratch: Scratch): Bounds {
  const bounds = scratch.copyOf(new Uint8Array(BigInt64Array.of(2n ** 63n - 1n, -(2n ** 63n)).buffer));
  kernels.expression.widenBounds(values, validity, count, bounds);
  return { min: heap.integers[bounds / 8], max: heap.integers[bounds / 8 + 1] };
}

/** Rows read a table at random, so small integers are packed to keep it in the cache. */
function narrowed(lookup: Lookup, entryCount: number): Lookup {
  const { bounds } = lookup.shape;
  const entryBytes = bounds && bounds.min >= 0n ? [1, 2, 4].find((bytes) => bounds.max < 256 ** bytes) : undefined;
  if (entryBytes) kernels.expression.narrowEntries(entryBytes, lookup.table.values, entryCount);
  return { ...lookup, entryBytes };
}

function allSet(mask: Pointer, count: number): boolean {
  return mask === 0 || kernels.filter.countSet(mask, count) === count;
}

/** The values that pass, if they are adjacent: a prefix search on sorted values, for one. */
function soleRun(mask: Pointer, count: number, firstValue: bigint): Bounds | undefined {
  const flags = heap.bytes.subarray(mask, mask + count);
  const first = Math.max(flags.indexOf(1), 0);
  const setCount = kernels.filter.countSet(mask, count);
  if (!allSet(mask + first, Math.min(setCount, count - first))) return undefined;
  return { min: firstValue + BigInt(first), max: firstValue + BigInt(first + setCount - 1) };
}
