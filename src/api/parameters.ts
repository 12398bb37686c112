// A request's values as the binder's typed parameters.
import { formatDecimal, parseDecimal } from "../columns/decimal.ts";
import * as types from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Parameter } from "../plan/query.ts";
import type { Value } from "../rpc/generated/solera/query/v1/query_pb.ts";

const DECIMAL = /^[-+]?\d{1,1000}(\.\d{0,1000})?$/;

export function toParameter({ kind }: Value): Parameter {
  switch (kind.case) {
    case undefined:
      return { type: types.NULL, value: null };
    case "boolean":
      return { type: types.BOOLEAN, value: kind.value };
    case "int":
      return { type: types.INT, value: kind.value };
    case "long":
      return { type: types.LONG, value: kind.value };
    case "double":
      return { type: types.DOUBLE, value: kind.value };
    case "text":
      return { type: types.STRING, value: kind.value };
    case "bytes":
      return { type: types.BYTES, value: new Uint8Array(kind.value) };
    case "timestamp":
      return { type: types.TIMESTAMP, value: kind.value };
    case "decimal":
      if (!DECIMAL.test(kind.value)) throw invalid("A decimal parameter is up to 1000 digits on each side of a point.");
      return { type: types.WIDE_DECIMAL, value: formatDecimal(parseDecimal(kind.value)) };
    case "array":
      return arrayOf(kind.value.values.map(toParameter));
  }
}

function arrayOf(elements: readonly Parameter[]): Parameter {
  const present = elements.filter(({ value }) => value !== null).map(({ type }) => type);
  const type = present.reduce(commonType, present[0] ?? types.NULL);
  const widened = ({ value }: Parameter) => (type === types.LONG && typeof value === "number" ? BigInt(value) : value);
  return { type: types.arrayOf(type), value: elements.map(widened) };
}

/** Only an INT widens, since nothing is lost by that. */
function commonType(left: types.DataType, right: types.DataType): types.DataType {
  if (types.sameType(left, right)) return left;
  const wider = [types.LONG, types.DOUBLE].find((type) => type === left || type === right);
  if (wider && (left === types.INT || right === types.INT)) return wider;
  throw invalid(`An array parameter has both ${types.typeText(left)} and ${types.typeText(right)}.`);
}

function invalid(message: string): SoleraError {
  return new SoleraError("validation", message);
}
