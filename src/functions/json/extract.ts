// The value at a path, in a SQL type. A kernel reads the plain cases, and leaves the rest to the path library.

import { isNumeric } from "../../columns/classes.ts";
import { type DataType, kindOf, STRING, type Value } from "../../columns/types.ts";
import { VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import type { Call } from "../../plan/expression.ts";
import { castValue } from "../casts/value.ts";
import { KIND_CODES } from "../collections/kernels.ts";
import { constantOf } from "../declare.ts";
import type { Kernel, KernelBatch } from "../implementation.ts";
import { type Json, parseExact, textOf } from "./document.ts";
import { compilePath, type Location } from "./path.ts";

export type Convert = (value: Json | undefined, type: DataType) => Value;

/** The kernel's mark for a row of which it leaves just the value to be parsed, and not the whole document. */
const THE_VALUE = 1;
/** Other keys are written with escapes, or have no first letter for the kernel to look for. */
const PLAIN_KEY = /^[^"\\]+$/;

/** For a call of (document, literal path) that gives a STRING, LONG or DOUBLE. */
export function prepareExtraction({ type, inputs }: Call, constants: Scratch, convert: Convert): Kernel {
  const path = compilePath(constantOf(inputs[1]));
  const steps = path.steps?.every((step) => typeof step === "number" || PLAIN_KEY.test(step)) ? path.steps : undefined;
  const table = steps && constants.copyOf(encodeSteps(steps));
  const kind = kindOf(type);

  function parse(texts: Vector, { rowCount, scratch }: KernelBatch, isValue: (row: number) => boolean): Vector {
    try {
      const values = (valuesOf(STRING, texts, rowCount) as (string | null)[]).map((text, row) =>
        text === null ? null : convert(isValue(row) ? parseExact(text) : path.read(text), type),
      );
      return vectorOf(type, values, scratch);
    } catch (error) {
      // The runtime's own limit on depth, which is some thousands of levels.
      throw error instanceof RangeError ? new SoleraError("resourceLimit", "A JSON document nests too deeply.") : error;
    }
  }

  return (batch) => {
    const { rowCount, validity, scratch } = batch;
    const documents = batch.input(0).values;
    if (!table) return parse({ values: documents, validity }, batch, () => false);
    const result = { values: scratch.allocate(VALUE_BYTES[kind] * rowCount), validity: scratch.allocate(rowCount) };
    const left = { values: scratch.allocate(VALUE_BYTES.bytes * rowCount), validity: scratch.allocate(rowCount) };
    const source = [KIND_CODES[kind], documents, validity, rowCount, table, steps.length] as const;
    if (kernels.array.readJson(...source, result.values, result.validity, left.validity, left.values) > 0) {
      const parsed = parse(left, batch, (row) => heap.bytes[left.validity + row] === THE_VALUE);
      kernels.array.overlay(
        VALUE_BYTES[kind],
        parsed.values,
        parsed.validity,
        rowCount,
        result.values,
        result.validity,
      );
    }
    return result;
  };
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

function encodeSteps(steps: Location): Uint8Array {
  return Buffer.concat(
    steps.flatMap((step) => {
      const key = Buffer.from(typeof step === "string" ? step : "");
      return [new Uint8Array(Int32Array.of(typeof step === "string" ? key.length : ~step).buffer), key];
    }),
  );
}
