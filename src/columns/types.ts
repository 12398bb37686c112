// SQL types, and the four physical kinds in which vectors hold them.

export type SimpleTypeName =
  "NULL" | "BOOLEAN" | "INT" | "LONG" | "FLOAT" | "DOUBLE" | "TIMESTAMP" | "STRING" | "JSON" | "BYTES";

/** Values are integers of at most `precision` digits that count units of 10^-scale. */
export type FixedPoint = Readonly<{ precision: number; scale: number }>;

export type DataType =
  | Readonly<{ name: SimpleTypeName }>
  | Readonly<{ name: "BIG_DECIMAL"; fixed?: FixedPoint }>
  | Readonly<{ name: "ARRAY"; element: DataType }>
  | Readonly<{ name: "MAP"; key: DataType; value: DataType }>;

/**
 * How a value is held in a vector. Few kinds keep the kernels few: an INT is an `integer` whose
 * range is checked, and a FLOAT is a `double` that is rounded to 32 bits after each operation.
 */
export type Kind = "boolean" | "integer" | "double" | "bytes";

/**
 * One value outside a vector: in plans, constant folding and functions written in TypeScript.
 * INT, FLOAT and DOUBLE are numbers. LONG and TIMESTAMP (epoch milliseconds) are bigints.
 * STRING, JSON and BIG_DECIMAL (plain digits, no exponent, no trailing zeros) are strings.
 */
export type Value = null | boolean | number | bigint | string | Uint8Array | readonly Value[] | Map<Value, Value>;

export const FIXED_PRECISION_MAX = 18;

export const NULL: DataType = { name: "NULL" };
export const BOOLEAN: DataType = { name: "BOOLEAN" };
export const INT: DataType = { name: "INT" };
export const LONG: DataType = { name: "LONG" };
export const FLOAT: DataType = { name: "FLOAT" };
export const DOUBLE: DataType = { name: "DOUBLE" };
export const TIMESTAMP: DataType = { name: "TIMESTAMP" };
export const STRING: DataType = { name: "STRING" };
export const JSON_TEXT: DataType = { name: "JSON" };
export const BYTES: DataType = { name: "BYTES" };
/** A decimal of any width, held as bytes that sort in numeric order. */
export const WIDE_DECIMAL: DataType = { name: "BIG_DECIMAL" };

export function arrayOf(element: DataType): DataType {
  return { name: "ARRAY", element };
}

export function mapOf(key: DataType, value: DataType): DataType {
  return { name: "MAP", key, value };
}

/** The narrowest representation of decimals with this many digits. */
export function decimalOf(precision: number, scale: number): DataType {
  return precision <= FIXED_PRECISION_MAX ? { name: "BIG_DECIMAL", fixed: { precision, scale } } : WIDE_DECIMAL;
}

export function kindOf(type: DataType): Kind {
  switch (type.name) {
    case "NULL":
    case "BOOLEAN":
      return "boolean";
    case "INT":
    case "LONG":
    case "TIMESTAMP":
      return "integer";
    case "FLOAT":
    case "DOUBLE":
      return "double";
    case "BIG_DECIMAL":
      return type.fixed ? "integer" : "bytes";
    case "STRING":
    case "JSON":
    case "BYTES":
    case "ARRAY":
    case "MAP":
      return "bytes";
  }
}

/** Tells types apart exactly: two types are the same when these texts are. */
export function typeText(type: DataType): string {
  if (type.name === "ARRAY") return `${typeText(type.element)} ARRAY`;
  if (type.name === "MAP") return `MAP(${typeText(type.key)}, ${typeText(type.value)})`;
  if (type.name === "BIG_DECIMAL" && type.fixed) return `BIG_DECIMAL(${type.fixed.precision}, ${type.fixed.scale})`;
  return type.name;
}

export function sameType(left: DataType, right: DataType): boolean {
  return left === right || typeText(left) === typeText(right);
}
