// Structural identity of expressions, for finding repeats.
import { typeText, type Value } from "../columns/types.ts";
import type { Expression } from "./expression.ts";

const keys = new WeakMap<Expression, string>();

/** Two expressions have the same key exactly when they are written the same. */
export function expressionKey(expression: Expression): string {
  if (expression.kind === "column") return `#${expression.id}`;
  if (expression.kind === "literal" && expression.blank) return `?${expression.blank.id}`;
  let key = keys.get(expression);
  if (key === undefined) {
    const type = typeText(expression.type);
    key =
      expression.kind === "literal"
        ? `${valueKey(expression.value)}:${type}`
        : `${expression.name}(${expression.inputs.map(expressionKey).join()}):${type}`;
    keys.set(expression, key);
  }
  return key;
}

/** Tells values of one type apart. */
export function valueKey(value: Value): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (value instanceof Uint8Array) return `x${value.toHex()}`;
  if (value instanceof Map) return `{${[...value].map(valueKey).join()}}`;
  if (Array.isArray(value)) return `[${value.map(valueKey).join()}]`;
  return Object.is(value, -0) ? "-0" : String(value);
}
