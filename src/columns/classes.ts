// Groups of types that convert alike.
import type { DataType, FixedPoint } from "./types.ts";

/** Whole numbers, which include a TIMESTAMP's epoch milliseconds. */
export function isInteger({ name }: DataType): boolean {
  return name === "INT" || name === "LONG" || name === "TIMESTAMP";
}

export function isFloating({ name }: DataType): boolean {
  return name === "FLOAT" || name === "DOUBLE";
}

export function isNumeric(type: DataType): boolean {
  return type.name === "INT" || type.name === "LONG" || type.name === "BIG_DECIMAL" || isFloating(type);
}

export function isText({ name }: DataType): boolean {
  return name === "STRING" || name === "JSON";
}

export function isCollection({ name }: DataType): boolean {
  return name === "ARRAY" || name === "MAP";
}

/** The digits of a type of the integer kind, and nothing for any other. */
export function fixedPointOf(type: DataType): FixedPoint | undefined {
  if (type.name === "BIG_DECIMAL") return type.fixed;
  if (!isInteger(type)) return undefined;
  return { precision: type.name === "INT" ? 10 : 19, scale: 0 };
}
