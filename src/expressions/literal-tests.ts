// Tests of a value against literals, as ranges and sets. Scans run ranges on their compressed blocks.
import { LONG_BOUNDS, orderedBits, shapeOf } from "../columns/bounds.ts";
import { toInteger } from "../columns/codec.ts";
import { BOOLEAN, INT, kindOf, type Value } from "../columns/types.ts";
import { type Bounds, type Shape, VALUE_BYTES } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { vectorOf } from "../memory/values.ts";
import { MIRRORED } from "../plan/comparisons.ts";
import { type Call, call as callOf, type Expression, type Literal } from "../plan/expression.ts";
import { decoded, type Formula } from "./formula.ts";

type Prepare = (expression: Expression) => Formula;

/** For each comparison, the range that passes, given the range of what equals the literal. */
const RANGES = new Map<string, (equal: Bounds) => Bounds>([
  ["equals", (equal) => equal],
  ["notEquals", (equal) => equal],
  ["less", ({ min }) => ({ min: LONG_BOUNDS.min, max: min - 1n })],
  ["lessOrEqual", ({ max }) => ({ min: LONG_BOUNDS.min, max })],
  ["greater", ({ max }) => ({ min: max + 1n, max: LONG_BOUNDS.max })],
  ["greaterOrEqual", ({ min }) => ({ min, max: LONG_BOUNDS.max })],
]);

export function rangeFormula(input: Formula, bounds: Bounds, negated = false): Formula {
  const shape = shapeOf(BOOLEAN, input.shape.nullable);
  return { kind: "range", shape, light: input.light, input, ...within64Bits(bounds), negated };
}

/** An empty range is spelled one way, since its ends may have left 64 bits. */
function within64Bits({ min, max }: Bounds): Bounds {
  return min <= max ? { min, max } : { min: 1n, max: 0n };
}

/** The integers, or ordered bits, that pass a comparison with a number. `mirrored` has the number first. */
export function passingRange(name: string, number: Literal, mirrored: boolean): Bounds | undefined {
  return rangeAround(name, rangeOfNumber(number), mirrored);
}

function rangeAround(name: string, equal: Bounds, mirrored: boolean): Bounds | undefined {
  const range = RANGES.get((mirrored && MIRRORED[name]) || name)?.(equal);
  return range && within64Bits(range);
}

function rangeOfNumber({ type, value }: Literal): Bounds {
  const integer = kindOf(type) === "double" ? orderedBits(value as number) : toInteger(type, value);
  return { min: integer, max: integer };
}

export function asRange(call: Call, prepare: Prepare, scratch: Scratch): Formula | undefined {
  if (!RANGES.has(call.name)) return undefined;
  const mirrored = call.inputs[0].kind === "literal";
  const [tested, bound] = mirrored ? call.inputs.toReversed() : call.inputs;
  if (bound.kind !== "literal" || bound.value === null) return undefined;
  // A whole test of a function of a dictionary column becomes one table, which is better still.
  if (kindOf(tested.type) === "bytes" && tested.kind !== "column") return undefined;
  const input = prepare(tested);
  const equal = equalRange(input.shape, bound, scratch);
  const range = equal && rangeAround(call.name, equal, mirrored);
  return range && rangeFormula(input, range, call.name === "notEquals");
}

function equalRange({ kind, dictionary }: Shape, bound: Literal, scratch: Scratch): Bounds | undefined {
  if (dictionary) {
    const view = vectorOf(bound.type, [bound.value], scratch).values;
    const below = (orEqual: boolean) =>
      kernels.expression.countBelow(dictionary.views, dictionary.count, view, orEqual);
    return { min: BigInt(below(false)), max: BigInt(below(true) - 1) };
  }
  return kind === "integer" || kind === "double" ? rangeOfNumber(bound) : undefined;
}

/** Sets stay this sparse, so that most misses end at an empty slot. */
const SLOTS_PER_MEMBER = 8;

export function asMembership(call: Call, prepare: Prepare, lasting: Scratch): Formula | undefined {
  if (call.name !== "in") return undefined;
  const listed = (call.inputs[1] as Literal).value as readonly Value[];
  const isBoolean = kindOf(call.inputs[0].type) === "boolean";
  const tested = isBoolean ? callOf("convert", INT, [call.inputs[0]]) : call.inputs[0];
  const present = listed.filter((value) => value !== null).map((value) => (isBoolean ? Number(value) : value));

  const input = decoded(prepare(tested));
  const { kind } = input.shape;
  const members = vectorOf(tested.type, present, lasting).values;
  const slotBits = Math.ceil(Math.log2(SLOTS_PER_MEMBER * Math.max(present.length, 32)));
  const slots = lasting.filled(4 * 2 ** slotBits, 0);
  kernels.filter.probeSet(VALUE_BYTES[kind], kind === "double", slots, slotBits, members, members, present.length, 0);

  const listsNull = present.length < listed.length;
  const shape = shapeOf(BOOLEAN, input.shape.nullable || listsNull);
  return {
    kind: "membership",
    shape,
    light: input.light,
    input,
    members,
    memberCount: present.length,
    slots,
    slotBits,
    listsNull,
  };
}
