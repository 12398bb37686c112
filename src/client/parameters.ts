// JavaScript values as the service's typed parameters.
import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ValueSchema } from "../rpc/generated/solera/query/v1/query_pb.ts";

export type Decimal = Readonly<{ decimal: string }>;
export type Parameter = null | boolean | number | bigint | string | Date | Uint8Array | Decimal | readonly Parameter[];

type Value = MessageInitShape<typeof ValueSchema>;

/** A BIG_DECIMAL, from its digits. */
export function decimal(digits: string): Decimal {
  return { decimal: digits };
}

export function toValue(parameter: Parameter): Value {
  return parameter === null ? {} : { kind: kindOf(parameter) };
}

/** Whole numbers get the types that they have when they are written in SQL. */
function kindOf(value: NonNullable<Parameter>): Value["kind"] {
  if (typeof value === "boolean") return { case: "boolean", value };
  if (typeof value === "string") return { case: "text", value };
  if (typeof value === "bigint") {
    return BigInt.asIntN(64, value) === value ? { case: "long", value } : { case: "decimal", value: String(value) };
  }
  if (typeof value === "number") {
    if ((value | 0) === value) return { case: "int", value: value | 0 };
    return Number.isSafeInteger(value) ? { case: "long", value: BigInt(value) } : { case: "double", value };
  }
  if (value instanceof Date) return { case: "timestamp", value: BigInt(value.getTime()) };
  if (value instanceof Uint8Array) return { case: "bytes", value };
  if (Array.isArray(value)) return { case: "array", value: { values: value.map(toValue) } };
  if (typeof value === "object" && "decimal" in value) return { case: "decimal", value: value.decimal };
  throw new TypeError(`A parameter cannot be ${Object.prototype.toString.call(value)}.`);
}
