// The value at a path, in a SQL type. A kernel reads the plain cases, and leaves the rest to the path library.

import { INT_BOUNDS } from "../../columns/bounds.ts";
import { isNumeric } from "../../columns/classes.ts";
import { type DataType, kindOf, STRING, type Value } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { repeated, valuesOf, vectorOf } from "../../memory/values.ts";
import type { Call } from "../../plan/expression.ts";
import { castValue } from "../casts/value.ts";
import { assembled, type Elements, type Extent, listViews } from "../collections/assemble.ts";
import { elementOf, KIND_CODES } from "../collections/kernels.ts";
import { constantOf } from "../declare.ts";
import type { Kernel, KernelBatch } from "../implementation.ts";
import { isList, type Json, parseExact, textOf } from "./document.ts";
import { compilePath, type JsonPath, type Location, type PlainPath } from "./path.ts";

type Convert = (value: Json | undefined, type: DataType) => Value;

/** The kernel's mark for a row of which it leaves just the value to be parsed, and not the whole document. */
const THE_VALUE = 1;
/** Below this share of rows with a value, a quick look for the path's last key comes first. */
const RARE_SHARE = 0.5;

type Reader = (documents: Vector, extent: Extent) => Vector;

/** For a call of (document, literal path) that gives a STRING, LONG or DOUBLE. */
export function prepareExtraction({ type, inputs }: Call, constants: Scratch, convert: Convert): Kernel {
  const read = valueReader(compilePath(constantOf(inputs[1])), type, convert, constants);
  return (batch) => read({ values: batch.input(0).values, validity: batch.validity }, batch);
}

/** For a call of (document, literal path, what stands for a null element) that gives an array. */
export function prepareElements(call: Call, constants: Scratch): Kernel {
  const path = compilePath(constantOf(call.inputs[1]));
  const element = elementOf(call);
  const otherwise = call.inputs[2];
  const parse = (documents: Vector, batch: KernelBatch) => {
    const others = valuesOf(element, batch.input(2), batch.rowCount);
    return parsed(call.type, documents, batch, (text, row) =>
      (itemsOf(path.read(text)) ?? []).map((item) => fromJson(item, element) ?? others[row]),
    );
  };
  if (!path.plain || otherwise.kind !== "literal" || !["STRING", "INT", "LONG", "DOUBLE"].includes(element.name)) {
    return (batch) => parse(batch.input(0), batch);
  }

  const list = itemLister(path.plain, constants);
  const read = valueReader(compilePath("$"), element, fromJson, constants);
  return (batch) => {
    const { scratch } = batch;
    const items = list(batch);
    let vector = read(items.vector, { rowCount: items.total, scratch });
    if (
      element.name === "INT" &&
      kernels.expression.findOutside(vector.values, vector.validity, items.total, INT_BOUNDS.min, INT_BOUNDS.max) >= 0
    ) {
      return parse(batch.input(0), batch);
    }
    if (otherwise.value !== null) {
      const filled = {
        values: repeated(element, otherwise.value, items.total, scratch).values,
        validity: scratch.filled(items.total, 1),
      };
      vector = overlaid(filled, vector, element, items.total);
    }
    return arraysOf(call, { ...items, vector }, batch, (documents) => parse(documents, batch));
  };
}

/** For a call of (document, literal path with no `[*]`): the items of the array there as documents, or none. */
export function prepareItems(call: Call, constants: Scratch): Kernel {
  const path = compilePath(constantOf(call.inputs[1]));
  const parse = (documents: Vector, extent: Extent) =>
    parsed(call.type, documents, extent, (text) => {
      const value = path.read(text);
      return isList(value) ? value.map((item) => JSON.stringify(item)) : [];
    });
  if (!path.plain) return (batch) => parse(batch.input(0), batch);
  const list = itemLister(path.plain, constants);
  return (batch) => arraysOf(call, list(batch), batch, (documents) => parse(documents, batch));
}

/** `left` marks the rows that are to be parsed instead. */
type Items = Elements & Readonly<{ left: Pointer }>;

function itemLister({ steps, inner = [] }: PlainPath, constants: Scratch): (batch: KernelBatch) => Items {
  const paths = [tableOf(steps, constants), steps.length, tableOf(inner, constants), inner.length] as const;
  return (batch) => {
    const { values, validity } = batch.input(0);
    const left = batch.scratch.allocate(batch.rowCount);
    const source = [values, validity, batch.rowCount, ...paths, left] as const;
    return { ...listViews(batch, (...room) => kernels.array.listJsonItems(...source, ...room)), left };
  };
}

function arraysOf(call: Call, items: Items, batch: KernelBatch, parse: (documents: Vector) => Vector): Vector {
  const { rowCount, scratch } = batch;
  const documents = batch.input(0);
  const values = assembled(elementOf(call), items, batch);
  if (kernels.filter.countSet(items.left, rowCount) > 0) {
    const arrays = { values, validity: scratch.allocate(rowCount) };
    overlaid(arrays, parse({ ...documents, validity: items.left }), call.type, rowCount);
  }
  return { values, validity: documents.validity };
}

function valueReader(path: JsonPath, type: DataType, convert: Convert, constants: Scratch): Reader {
  if (!path.plain || path.plain.inner) {
    return (documents, extent) => parsed(type, documents, extent, (text) => convert(path.read(text), type));
  }
  const { steps } = path.plain;
  const table = tableOf(steps, constants);
  const lastKey = steps.filter((step) => typeof step === "string").slice(-1);
  const lastKeyTable = lastKey.length > 0 ? tableOf(lastKey, constants) : 0;
  const kind = kindOf(type);
  let rareKey: Pointer = 0;
  return ({ values: documents, validity }, extent) => {
    const { rowCount, scratch } = extent;
    const result = { values: scratch.allocate(VALUE_BYTES[kind] * rowCount), validity: scratch.allocate(rowCount) };
    const left = { values: scratch.allocate(VALUE_BYTES.bytes * rowCount), validity: scratch.allocate(rowCount) };
    const source = [KIND_CODES[kind], documents, validity, rowCount, table, steps.length, rareKey] as const;
    if (kernels.array.readJson(...source, result.values, result.validity, left.validity, left.values) > 0) {
      const read = (text: string, row: number) =>
        convert(heap.bytes[left.validity + row] === THE_VALUE ? parseExact(text) : path.read(text), type);
      overlaid(result, parsed(type, left, extent, read), type, rowCount);
    }
    rareKey = kernels.filter.countSet(result.validity, rowCount) < RARE_SHARE * rowCount ? lastKeyTable : 0;
    return result;
  };
}

function parsed(
  type: DataType,
  texts: Vector,
  { rowCount, scratch }: Extent,
  read: (text: string, row: number) => Value,
): Vector {
  try {
    const values = valuesOf(STRING, texts, rowCount).map((text, row) =>
      text === null ? null : read(text as string, row),
    );
    return vectorOf(type, values, scratch);
  } catch (error) {
    // The runtime's own limit on depth, which is some thousands of levels.
    throw error instanceof RangeError ? new SoleraError("resourceLimit", "A JSON document nests too deeply.") : error;
  }
}

/** Copies the rows of `top` that are not NULL into `base`. */
function overlaid(base: Vector, top: Vector, type: DataType, rowCount: number): Vector {
  kernels.array.overlay(VALUE_BYTES[kindOf(type)], top.values, top.validity, rowCount, base.values, base.validity);
  return base;
}

export function itemsOf(value: Json | undefined): readonly Json[] | undefined {
  return value === undefined || isList(value) ? value : [value];
}

/** Converts as CAST converts the value's text, but for `true` and `false`, which are also 1 and 0. */
export function fromJson(value: Json | undefined, type: DataType): Value {
  if (value === undefined || value === null) return null;
  return castValue(textOf(typeof value === "boolean" && isNumeric(type) ? Number(value) : value), STRING, type);
}

export function fromJsonOrNull(value: Json | undefined, type: DataType): Value {
  try {
    return fromJson(value, type);
  } catch (error) {
    if (error instanceof SoleraError) return null;
    throw error;
  }
}

function tableOf(steps: Location, constants: Scratch): Pointer {
  const parts = steps.flatMap((step) => {
    const key = Buffer.from(typeof step === "string" ? step : "");
    return [new Uint8Array(Int32Array.of(typeof step === "string" ? key.length : ~step).buffer), key];
  });
  return constants.copyOf(Buffer.concat(parts));
}
