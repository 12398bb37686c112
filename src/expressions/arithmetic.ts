// Arithmetic. Bounds on the inputs remove the overflow checks wherever they can.
import { around, boundsOf, boundsOfType, contains, LONG_BOUNDS, shapeOf } from "../columns/bounds.ts";
import { type Bounds, type Shape, VALUE_BYTES } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import { heap, kernels } from "../memory/arena.ts";
import type { Call } from "../plan/expression.ts";
import { compileNarrowing } from "./convert.ts";
import type { Evaluator, Operation } from "./formula.ts";
import { both } from "./masks.ts";

/** In the order of `Operator` in `asm/expression/arithmetic.ts`. */
const OPERATORS = ["plus", "minus", "times", "divide", "mod"];
const SYMBOLS = ["+", "-", "*", "/", "%"];

export function describeArithmetic(call: Call, left: Shape, right: Shape): { shape: Shape; light: boolean } {
  const nullable = left.nullable || right.nullable;
  if (left.kind === "double") return { shape: shapeOf(call.type, nullable), light: true };
  const bounds = resultBounds(call.name, boundsOf(left), boundsOf(right));
  const light = !divides(call) && contains(boundsOfType(call.type), bounds);
  return { shape: shapeOf(call.type, nullable, bounds), light };
}

export function compileArithmetic(operation: Operation, [first, second]: readonly Evaluator[]): Evaluator {
  const { call, shape, inputs } = operation;
  const operator = OPERATORS.indexOf(call.name);
  const isDouble = shape.kind === "double";
  const bounds = isDouble ? undefined : resultBounds(call.name, boundsOf(inputs[0].shape), boundsOf(inputs[1].shape));
  const isChecked = bounds && (divides(call) || !contains(LONG_BOUNDS, bounds));
  const { calculateDoubles, calculateIntegers, calculateChecked } = kernels.expression;
  const calculate = isDouble ? calculateDoubles : calculateIntegers;

  return compileNarrowing(call.type, bounds, (batch) => {
    const left = first(batch);
    const right = second(batch);
    const values = batch.scratch.allocate(VALUE_BYTES.integer * batch.rowCount);
    const validity = both(left.validity, right.validity, batch);
    if (isChecked) {
      const row = calculateChecked(operator, left.values, right.values, validity, batch.rowCount, values);
      if (row >= 0)
        throw failure(operator, heap.integers[left.values / 8 + row], heap.integers[right.values / 8 + row]);
    } else {
      calculate(operator, left.values, right.values, batch.rowCount, values);
    }
    return { values, validity };
  });
}

function failure(operator: number, left: bigint, right: bigint): SoleraError {
  const sum = `${left} ${SYMBOLS[operator]} ${right}`;
  if (right === 0n) return new SoleraError("execution", `Division by zero in ${sum}.`);
  return new SoleraError("execution", `Integer overflow in ${sum}; cast to DOUBLE or DECIMAL for a wider range.`);
}

function divides(call: Call): boolean {
  return call.name === "divide" || call.name === "mod";
}

function resultBounds(name: string, left: Bounds, right: Bounds): Bounds {
  if (name === "plus") return { min: left.min + right.min, max: left.max + right.max };
  if (name === "minus") return { min: left.min - right.max, max: left.max - right.min };
  if (name === "times") {
    return around([left.min * right.min, left.min * right.max, left.max * right.min, left.max * right.max]);
  }
  if (name === "mod") {
    const largest = around([right.max, -right.min, 1n]).max - 1n;
    return { min: left.min < 0n ? -largest : 0n, max: left.max > 0n ? largest : 0n };
  }
  // A quotient is extreme at the ends of the divisor's range, or where the divisor is 1 or -1.
  const divisors = [right.min, right.max, 1n, -1n].filter((one) => one !== 0n && right.min <= one && one <= right.max);
  if (divisors.length === 0) return { min: 0n, max: 0n };
  return around(divisors.flatMap((divisor) => [left.min / divisor, left.max / divisor]));
}
