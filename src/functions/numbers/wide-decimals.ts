// Drives the kernels on wide decimals. They do numbers of up to about ninety digits, and BigInt does the rest.
import { fixedPointOf } from "../../columns/classes.ts";
import { kindOf } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Call } from "../../plan/expression.ts";
import { constantOf, type Evaluate } from "../declare.ts";
import { loop, type Rows, writeWithFallback } from "../loops.ts";

/** In the order in which the kernel numbers them. It leaves every `mod` to be evaluated. */
const OPERATIONS = ["plus", "minus", "times", "divide", "mod"] as const;
/** The header, 19 digits and the end mark. */
const WIDENED_BYTES_MAX = 25;

export const widening = loop((rows, call) => widen(rows, call, 0, rows.result));

export function wideOperation(name: (typeof OPERATIONS)[number], evaluate: Evaluate) {
  return withFallback(evaluate, (rows, call, ...space) => {
    const operands = [wideInput(rows, call, 0), wideInput(rows, call, 1)] as const;
    kernels.math.operateOnWide(OPERATIONS.indexOf(name), rows.count, rows.result, ...operands, ...space);
  });
}

/** For a call of (decimal, places, literal way of rounding). */
export function wideRounding(evaluate: Evaluate) {
  return withFallback(evaluate, (rows, call, pending, ...space) => {
    const isHalfUp = constantOf(call.inputs[2]) === "halfUp";
    const taken = isHalfUp ? pending : rows.scratch.filled(rows.count, 0);
    kernels.math.roundWide(rows.count, rows.result, wideInput(rows, call, 0), rows.input(1), taken, ...space);
  });
}

function withFallback(
  evaluate: Evaluate,
  write: (rows: Rows, call: Call, pending: Pointer, room: Pointer, work: Pointer) => void,
) {
  return loop((rows, call) => {
    const { count, result, scratch } = rows;
    const writeUsual = (pending: Pointer) => {
      const room = scratch.allocate(count * kernels.math.wideResultBytes());
      write(rows, call, pending, room, scratch.allocate(kernels.math.wideWorkBytes()));
      kernels.string.finishViews(count, result, room);
    };
    writeWithFallback(rows, call, writeUsual, evaluate);
  });
}

function wideInput(rows: Rows, call: Call, index: number): Pointer {
  if (kindOf(call.inputs[index].type) === "bytes") return rows.input(index);
  const views = rows.scratch.allocate(VALUE_BYTES.bytes * rows.count);
  widen(rows, call, index, views);
  return views;
}

function widen({ count, input, scratch }: Rows, { inputs }: Call, index: number, views: Pointer): void {
  const room = scratch.allocate(WIDENED_BYTES_MAX * count);
  const scale = fixedPointOf(inputs[index].type)?.scale ?? 0;
  kernels.math.unitsToWide(count, views, input(index), scale, room, scratch.allocate(kernels.math.wideWorkBytes()));
  kernels.string.finishViews(count, views, room);
}
