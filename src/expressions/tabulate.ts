// Evaluates a formula once for each value of a dictionary, so that rows only look the result up.
import { shapeOfCodes } from "../columns/bounds.ts";
import { type Dictionary, type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { assert, SoleraError } from "../errors/errors.ts";
import { heap, kernels } from "../memory/arena.ts";
import { Scratch } from "../memory/scratch.ts";
import { Batch, type Field } from "./batch.ts";
import { compile } from "./compile.ts";
import { type Formula, fieldFormula } from "./formula.ts";
import { rangeFormula } from "./literal-tests.ts";

/**
 * `formula` reads `values`, which is the column `codes` decoded. Gives nothing if some value makes it fail,
 * since the rows that hold that value may never reach it.
 */
export function tabulate(formula: Formula, codes: Field, values: Field, lasting: Scratch): Formula | undefined {
  assert(codes.dictionary, "a column of codes");
  const { views, count } = codes.dictionary;
  // One more entry stands for NULL. A dictionary is followed by an empty view for it.
  const validity = codes.nullable ? lasting.filled(count + 1, 1) : 0;
  if (validity) heap.bytes[validity + count] = 0;
  const entryCount = codes.nullable || count === 0 ? count + 1 : count;

  let table: Vector;
  try {
    table = compile(formula, lasting)(Batch.of(entryCount, lasting, [[values.id, { values: views, validity }]]));
  } catch (error) {
    if (error instanceof SoleraError) return undefined;
    throw error;
  }

  const input = fieldFormula(codes);
  const valueIsNeverNull = allSet(table.validity, count);
  const nullGivesNull = !codes.nullable || (table.validity !== 0 && heap.bytes[table.validity + count] === 0);
  const keepsNulls = valueIsNeverNull && nullGivesNull;
  if (keepsNulls && formula.shape.kind === "boolean") {
    const run = soleRun(table.values, count);
    if (run) return rangeFormula(input, run);
  }

  const nullable = keepsNulls ? codes.nullable : !allSet(table.validity, entryCount);
  const lookup = { kind: "lookup", light: true, input, nullCode: keepsNulls ? undefined : count } as const;
  const tableValidity = keepsNulls || !nullable ? 0 : table.validity;
  if (formula.shape.kind !== "bytes") {
    return {
      ...lookup,
      shape: { ...formula.shape, nullable },
      table: { values: table.values, validity: tableValidity },
    };
  }
  const encoded = encode(table.values, entryCount, lasting);
  const shape = shapeOfCodes(formula.shape.type, nullable, encoded.dictionary);
  return { ...lookup, shape, table: { values: encoded.codes, validity: tableValidity } };
}

/** A dictionary of `count` views, and the i64 code of each. It points at the same bytes as they do. */
export function encode(views: Pointer, count: number, lasting: Scratch): { dictionary: Dictionary; codes: Pointer } {
  const work = new Scratch(lasting.budget);
  const distinct = work.allocate(VALUE_BYTES.bytes * count);
  const codes = lasting.filled(VALUE_BYTES.integer * (count + 1), 0);
  const size = kernels.expression.makeDictionary(views, count, work.allocate(12 * count), distinct, codes);
  const kept = lasting.filled(VALUE_BYTES.bytes * (size + 1), 0);
  heap.bytes.copyWithin(kept, distinct, distinct + VALUE_BYTES.bytes * size);
  work.release();
  const isInTextOrder = kernels.string.reorderedBytes(size, kept, 0) === 0;
  return { dictionary: { views: kept, count: size, isInTextOrder }, codes };
}

function allSet(mask: Pointer, count: number): boolean {
  return mask === 0 || kernels.filter.countSet(mask, count) === count;
}

/** The codes that pass, if they are adjacent: a prefix search on sorted values, for one. */
function soleRun(mask: Pointer, count: number): { min: bigint; max: bigint } | undefined {
  const flags = heap.bytes.subarray(mask, mask + count);
  const first = Math.max(flags.indexOf(1), 0);
  const last = flags.lastIndexOf(1);
  return kernels.filter.countSet(mask, count) === last - first + 1
    ? { min: BigInt(first), max: BigInt(last) }
    : undefined;
}
