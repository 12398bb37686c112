// The value at a path, in a SQL type. A kernel reads the plain cases, and leaves the rest to the path library.

import { isNumeric } from "../../columns/classes.ts";
import { type DataType, kindOf, STRING, type Value } from "../../columns/types.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import type { Call } from "../../plan/expression.ts";
import { castValue } from "../casts/value.ts";
import { KIND_CODES } from "../collections/kernels.ts";
import { constantOf } from "../declare.ts";
import type { Kernel } from "../implementation.ts";
import { type Json, textOf } from "./document.ts";
import { compilePath, type Location } from "./path.ts";

/** For a call of (document, literal path, literal BOOLEAN `isLenient`) that gives a STRING, LONG or DOUBLE. */
export function prepareExtraction({ type, inputs }: Call, constants: Scratch): Kernel {
  const path = compilePath(constantOf(inputs[1]));
  const convert = constantOf<boolean>(inputs[2]) ? fromJsonOrNull : fromJson;
  const table = path.steps && constants.copyOf(encodeSteps(path.steps));
  const kind = kindOf(type);

  function read(text: string): Value {
    try {
      return convert(path.read(text), type);
    } catch (error) {
      // The runtime's own limit on depth, which is some thousands of levels.
      throw error instanceof RangeError ? new SoleraError("resourceLimit", "A JSON document nests too deeply.") : error;
    }
  }

  return (batch) => {
    const { rowCount, validity, scratch } = batch;
    const documents = batch.input(0).values;
    const parse = (rows: number) => {
      const texts = valuesOf(STRING, { values: documents, validity: rows }, rowCount) as (string | null)[];
      return vectorOf(
        type,
        texts.map((text) => (text === null ? null : read(text))),
        scratch,
      );
    };
    if (!table || !path.steps) return parse(validity);
    const result = { values: scratch.allocate(VALUE_BYTES[kind] * rowCount), validity: scratch.allocate(rowCount) };
    const hard = scratch.allocate(rowCount);
    const source = [KIND_CODES[kind], documents, validity, rowCount, table, path.steps.length] as const;
    if (kernels.array.readJson(...source, result.values, result.validity, hard) > 0) {
      const parsed = parse(hard);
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
