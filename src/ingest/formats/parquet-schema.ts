// Reads the fields of a Parquet schema as columns. It changes the annotations that hyparquet would follow wrongly.
import type { SchemaTree } from "hyparquet";
import type { JsonObject } from "../../catalog/json.ts";
import * as types from "../../columns/types.ts";
import { decimalOfUnits, listOf, mapOf, readValue, recordOf, type TypedColumn, unsupportedColumn } from "./typed.ts";

/** By logical type, converted type or physical type. The first of those that is here decides. */
const TYPES: Readonly<Record<string, types.DataType>> = {
  STRING: types.STRING,
  UTF8: types.STRING,
  ENUM: types.STRING,
  UUID: types.STRING,
  JSON: types.JSON_TEXT,
  GEOMETRY: types.JSON_TEXT,
  GEOGRAPHY: types.JSON_TEXT,
  DATE: types.TIMESTAMP,
  TIMESTAMP: types.TIMESTAMP,
  TIMESTAMP_MILLIS: types.TIMESTAMP,
  TIMESTAMP_MICROS: types.TIMESTAMP,
  INT96: types.TIMESTAMP,
  UINT_32: types.LONG,
  UINT_64: types.WIDE_DECIMAL,
  FLOAT16: types.FLOAT,
  BOOLEAN: types.BOOLEAN,
  INT32: types.INT,
  INT64: types.LONG,
  FLOAT: types.FLOAT,
  DOUBLE: types.DOUBLE,
};

export function columnOf(node: SchemaTree): TypedColumn {
  const column = node.children.length === 0 ? leafOf(node) : groupOf(node);
  return node.element.repetition_type === "REPEATED" ? listOf(column) : column;
}

/** hyparquet knows only some forms of lists and maps. Without their annotation, it gives the groups as they are. */
function groupOf({ element, children }: SchemaTree): TypedColumn {
  const [repeated] = children;
  const kind = element.converted_type ?? element.logical_type?.type;
  if (kind === "VARIANT") return { type: types.JSON_TEXT };
  const isMap = (kind === "MAP" || kind === "MAP_KEY_VALUE") && repeated.children.length === 2;
  if ((kind !== "LIST" && !isMap) || repeated.element.repetition_type !== "REPEATED") {
    return recordOf(children.map((child) => [child.element.name, columnOf(child)]));
  }
  const { name } = repeated.element;
  // The format's rules for older writers: in these cases the repeated field is itself the element.
  const isElement = repeated.children.length !== 1 || name === "array" || name === `${element.name}_tuple`;
  if (element.converted_type === "LIST" && !isElement) return listOf(columnOf(repeated.children[0]));
  element.converted_type = undefined;
  if (!isMap && isElement) return within(columnOf(repeated), (group) => group[name]);

  repeated.element.converted_type = undefined;
  const [first, second] = repeated.children;
  const entriesOf = (group: JsonObject) => group[name] as JsonObject[];
  if (!isMap) {
    return within(listOf(columnOf(first)), (group) => entriesOf(group).map((entry) => entry[first.element.name]));
  }
  return within(mapOf(columnOf(first), columnOf(second)), (group) =>
    entriesOf(group).map((entry) => [entry[first.element.name], entry[second.element.name]]),
  );
}

function within(column: TypedColumn, unwrap: (group: JsonObject) => unknown): TypedColumn {
  return { type: column.type, read: (group: JsonObject) => readValue(column, unwrap(group)) };
}

function leafOf({ element, path }: SchemaTree): TypedColumn {
  const { logical_type: logical, converted_type: converted, type: physical } = element;
  if (converted === "DECIMAL" || logical?.type === "DECIMAL") {
    // hyparquet would round it to a double. Without the annotation, it hands over the integer.
    element.converted_type = undefined;
    const scale = logical?.type === "DECIMAL" ? logical.scale : (element.scale ?? 0);
    return { type: types.WIDE_DECIMAL, scale, read: (units) => decimalOfUnits(units, scale) };
  }
  if (converted === "INTERVAL" || converted === "BSON") {
    element.converted_type = undefined;
    return unsupportedColumn(`Parquet's type ${converted}`);
  }
  // A whole column of JSON stays text, or the string "1" could not be told from the number.
  if (converted === "ENUM" || (converted === "JSON" && path.length === 1)) element.converted_type = "UTF8";
  return { type: TYPES[logical?.type ?? ""] ?? TYPES[converted ?? ""] ?? TYPES[physical ?? ""] ?? types.BYTES };
}
