// Conversions among booleans, integers and doubles, and keeping a result within its type.
import { boundsOf, boundsOfType, contains, intersect, LONG_BOUNDS, shapeOf } from "../columns/bounds.ts";
import { type DataType, type Kind, kindOf, typeText } from "../columns/types.ts";
import { type Bounds, type Shape, VALUE_BYTES } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import { heap, kernels } from "../memory/arena.ts";
import type { Evaluator, Operation } from "./formula.ts";

export function describeConversion(type: DataType, input: Shape): { shape: Shape; light: boolean } {
  const bounds = convertedBounds(input);
  const cannotFail = kindOf(type) !== "integer" || (input.kind !== "double" && contains(boundsOfType(type), bounds));
  return { shape: { ...shapeOf(type, input.nullable, bounds), lasting: input.lasting }, light: cannotFail };
}

export function compileConversion({ shape, inputs }: Operation, input: Evaluator): Evaluator {
  const from = inputs[0].shape;
  const changed = from.kind === shape.kind ? input : compileKindChange(from.kind, shape, input);
  return compileNarrowing(shape.type, convertedBounds(from), changed);
}

/** Rounds doubles to a FLOAT, and checks integers against their type unless `bounds` shows that they fit. */
export function compileNarrowing(type: DataType, bounds: Bounds | undefined, input: Evaluator): Evaluator {
  if (type.name === "FLOAT") return mapValues(input, VALUE_BYTES.double, kernels.expression.roundToFloats);
  const allowed = boundsOfType(type);
  if (kindOf(type) !== "integer" || contains(allowed, intersect(bounds ?? LONG_BOUNDS, LONG_BOUNDS))) return input;
  return (batch) => {
    const vector = input(batch);
    const row = kernels.expression.findOutside(
      vector.values,
      vector.validity,
      batch.rowCount,
      allowed.min,
      allowed.max,
    );
    if (row >= 0) throw outOfRange(heap.integers[vector.values / 8 + row], type);
    return vector;
  };
}

function compileKindChange(from: Kind, { kind, type }: Shape, input: Evaluator): Evaluator {
  const { expression } = kernels;
  const width = VALUE_BYTES[kind];
  if (kind === "bytes") {
    // Only an untyped NULL converts to bytes.
    return (batch) => ({ values: batch.scratch.filled(width * batch.rowCount, 0), validity: input(batch).validity });
  }
  if (from === "boolean") {
    return mapValues(input, width, kind === "double" ? expression.booleansToDoubles : expression.booleansToIntegers);
  }
  if (kind === "boolean") {
    return mapValues(input, width, from === "double" ? expression.doublesToBooleans : expression.integersToBooleans);
  }
  if (kind === "double") return mapValues(input, width, expression.integersToDoubles);
  return (batch) => {
    const { values: doubles, validity } = input(batch);
    const values = batch.scratch.allocate(width * batch.rowCount);
    const row = expression.doublesToIntegers(doubles, validity, batch.rowCount, values);
    if (row >= 0) throw outOfRange(heap.doubles[doubles / 8 + row], type);
    return { values, validity };
  };
}

function mapValues(
  input: Evaluator,
  width: number,
  kernel: (source: number, count: number, target: number) => void,
): Evaluator {
  return (batch) => {
    const { values: source, validity } = input(batch);
    const values = batch.scratch.allocate(width * batch.rowCount);
    kernel(source, batch.rowCount, values);
    return { values, validity };
  };
}

function convertedBounds(input: Shape): Bounds {
  if (input.kind === "boolean") return { min: 0n, max: 1n };
  return input.kind === "integer" ? boundsOf(input) : LONG_BOUNDS;
}

function outOfRange(value: bigint | number, type: DataType): SoleraError {
  return new SoleraError(
    "execution",
    `Overflow: ${value} is out of range for ${typeText(type)}; cast to a wider type.`,
  );
}
