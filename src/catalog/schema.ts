// Pinot's schemas: checked, completed as Pinot's replies show them, and read into fields.
import { arrayOf, type DataType, mapOf, type Value } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import type { JsonObject } from "./json.ts";
import { checkedName } from "./names.ts";
import { Properties } from "./properties.ts";
import { BadValue, convert, toValue } from "./values/convert.ts";

export const COLUMNS_MAX = 10_000;

const LENGTH_STRATEGIES = ["TRIM_LENGTH", "ERROR", "SUBSTITUTE_DEFAULT_VALUE", "NO_ACTION"] as const;

export type Field = Readonly<{
  name: string;
  type: DataType;
  standIn: Value;
  declaresStandIn: boolean;
  notNull: boolean;
  /** As Pinot writes it, such as `1:DAYS:EPOCH`. */
  timeFormat?: string;
  lengthLimit?: Readonly<{ max: number; strategy: (typeof LENGTH_STRATEGIES)[number] }>;
}>;

export type Schema = Readonly<{
  name: string;
  /** In the order of `SELECT *`. */
  fields: readonly Field[];
  primaryKey: readonly string[];
  json: JsonObject;
  unrecognizedProperties: JsonObject;
}>;

const FIELD_LISTS = {
  dimensionFieldSpecs: "DIMENSION",
  metricFieldSpecs: "METRIC",
  dateTimeFieldSpecs: "DATE_TIME",
  complexFieldSpecs: "COMPLEX",
} as const;

type FieldType = (typeof FIELD_LISTS)[keyof typeof FIELD_LISTS];

const STAND_INS = {
  INT: -(2 ** 31),
  LONG: -(2n ** 63n),
  FLOAT: Number.NEGATIVE_INFINITY,
  DOUBLE: Number.NEGATIVE_INFINITY,
  BIG_DECIMAL: "0",
  BOOLEAN: false,
  TIMESTAMP: 0n,
  STRING: "null",
  JSON: "null",
  BYTES: new Uint8Array(),
  MAP: new Map(),
} as const satisfies Record<string, Value>;

type TypeName = keyof typeof STAND_INS;

const METRIC_STAND_INS: Partial<Record<TypeName, Value>> = {
  INT: 0,
  LONG: 0n,
  FLOAT: 0,
  DOUBLE: 0,
  BIG_DECIMAL: "0",
  BYTES: new Uint8Array(),
};

export function readSchema(json: unknown, database?: string): Schema {
  const schema = new Properties(json, "schema");
  const name = checkedName(schema.requiredText("schemaName"), database);
  const completed: JsonObject = {
    schemaName: name,
    enableColumnBasedNullHandling: schema.boolean("enableColumnBasedNullHandling") ?? false,
  };
  const fields: Field[] = [];
  for (const [list, fieldType] of Object.entries(FIELD_LISTS)) {
    const specs = schema.objects(list);
    if (fields.length + specs.length > COLUMNS_MAX) throw schema.invalid(`it has more than ${COLUMNS_MAX} columns`);
    fields.push(...specs.map((spec) => readField(spec, fieldType)));
    if (specs.length > 0) completed[list] = specs.map((spec) => completedSpec(spec, fieldType));
  }
  if (schema.value("timeFieldSpec")) fields.push(readTimeField(schema.object("timeFieldSpec")));

  const primaryKey = schema.texts("primaryKeyColumns") ?? [];
  const columnOrder = schema.texts("columnOrder") ?? [];
  checkNames(schema, fields, [...primaryKey, ...columnOrder]);
  for (const key of ["timeFieldSpec", "primaryKeyColumns", "columnOrder", "description", "tags"]) {
    if (schema.value(key) !== undefined) completed[key] = schema.value(key);
  }
  const unrecognizedProperties = schema.unrecognized();
  return { name, fields: ordered(fields, columnOrder), primaryKey, json: completed, unrecognizedProperties };
}

/** A schema for these columns, which keeps their order. */
export function schemaOf(name: string, columns: readonly Readonly<{ name: string; type: DataType }>[]): JsonObject {
  const specs = columns.map((column) => specOf(column.name, column.type));
  const dimensionFieldSpecs = specs.filter(({ dataType }) => dataType !== "MAP");
  const complexFieldSpecs = specs.filter(({ dataType }) => dataType === "MAP");
  return {
    schemaName: name,
    enableColumnBasedNullHandling: true,
    dimensionFieldSpecs,
    ...(complexFieldSpecs.length > 0 && { complexFieldSpecs }),
    columnOrder: columns.map((column) => column.name),
  };
}

function specOf(name: string, type: DataType): JsonObject {
  if (type.name === "ARRAY") return { ...specOf(name, type.element), singleValueField: false };
  if (type.name !== "MAP") return { name, dataType: type.name };
  return {
    name,
    dataType: "MAP",
    childFieldSpecs: { key: specOf("key", type.key), value: specOf("value", type.value) },
  };
}

function readField(spec: Properties, fieldType: FieldType): Field {
  const name = spec.requiredText("name");
  const type = readType(spec, name);
  const single = type.name === "ARRAY" ? type.element : type;
  const usual = (fieldType === "METRIC" ? METRIC_STAND_INS : STAND_INS)[single.name as TypeName];
  if (usual === undefined) throw spec.invalid(`the metric ${name} cannot have the type ${single.name}`);
  if (fieldType === "METRIC" && type.name === "ARRAY") throw spec.invalid(`the metric ${name} cannot be multi-value`);
  if (fieldType === "DATE_TIME") for (const key of ["format", "granularity"]) spec.requiredText(key);
  for (const key of ["fieldType", "description", "tags"]) spec.value(key);
  if (spec.value("transformFunction") || spec.value("virtualColumnProvider")) {
    throw new SoleraError(
      "unsupported",
      `The column ${name} has a transformFunction or virtualColumnProvider, which a schema does not support. ` +
        "Compute it in the table config's ingestionConfig.transformConfigs.",
    );
  }

  const declared = readDefault(spec, name, single);
  const standIn = declared ?? usual;
  const max = spec.count("maxLength");
  const strategy = spec.choice("maxLengthExceedStrategy", LENGTH_STRATEGIES);
  return {
    name,
    type,
    standIn: type.name === "ARRAY" ? [standIn] : standIn,
    declaresStandIn: declared !== null,
    notNull: spec.boolean("notNull") ?? false,
    timeFormat: fieldType === "DATE_TIME" ? spec.text("format") : undefined,
    lengthLimit: max
      ? { max, strategy: strategy ?? (single.name === "STRING" ? "TRIM_LENGTH" : "NO_ACTION") }
      : undefined,
  };
}

function readType(spec: Properties, name: string): DataType {
  const written = spec.requiredText("dataType").toUpperCase();
  if (["UUID", "LIST", "STRUCT", "OPEN_STRUCT"].includes(written)) {
    throw new SoleraError("unsupported", `The column ${name} has the type ${written}, which is not supported.`);
  }
  const typeName = spec.choice("dataType", Object.keys(STAND_INS) as TypeName[]) as TypeName;
  const isArray = spec.boolean("singleValueField") === false;
  if (typeName !== "MAP") return isArray ? arrayOf({ name: typeName }) : { name: typeName };
  const children = spec.object("childFieldSpecs");
  const [key, value] = ["key", "value"].map((part) => {
    const child = children.object(part);
    for (const known of ["name", "fieldType", "notNull"]) child.value(known);
    return readType(child, name);
  });
  return mapOf(key, value);
}

function readDefault(spec: Properties, name: string, type: DataType): Value {
  try {
    return toValue(convert(spec.value("defaultNullValue"), type, {}), type);
  } catch (error) {
    throw error instanceof BadValue ? spec.invalid(`the defaultNullValue of ${name}: ${error.message}`) : error;
  }
}

/** The form that came before `dateTimeFieldSpecs`. */
function readTimeField(spec: Properties): Field {
  const [incoming, outgoing] = ["incomingGranularitySpec", "outgoingGranularitySpec"].map((key) => spec.object(key));
  for (const key of ["name", "dataType", "timeType", "timeUnitSize", "timeFormat"]) {
    if (outgoing.value(key) !== undefined && outgoing.value(key) !== incoming.value(key)) {
      throw new SoleraError(
        "unsupported",
        "A timeFieldSpec that converts its times is not supported. Use dateTimeFieldSpecs and a transform.",
      );
    }
    incoming.value(key);
  }
  const { timeUnitSize = 1, timeType = "MILLISECONDS", timeFormat = "EPOCH" } = incoming.json;
  return { ...readField(incoming, "DIMENSION"), timeFormat: `${timeUnitSize}:${timeType}:${timeFormat}` };
}

function completedSpec(spec: Properties, fieldType: FieldType): JsonObject {
  const { name, dataType, singleValueField, notNull, ...rest } = spec.json;
  return {
    name,
    dataType: String(dataType).toUpperCase(),
    fieldType,
    ...(spec.boolean("singleValueField") === false && { singleValueField: false }),
    ...(spec.boolean("notNull") && { notNull: true }),
    ...rest,
  };
}

function checkNames(schema: Properties, fields: readonly Field[], mentioned: readonly string[]): void {
  if (fields.length === 0) throw schema.invalid("it has no columns");
  const names = new Set<string>();
  for (const { name } of fields) {
    if (names.has(name)) throw schema.invalid(`it has two columns named ${name}`);
    names.add(name);
  }
  const unknown = mentioned.find((name) => !names.has(name));
  if (unknown !== undefined) throw schema.invalid(`it names the column ${unknown} but does not declare it`);
}

/** Those in `columnOrder` first, then the rest by name. */
function ordered(fields: readonly Field[], columnOrder: readonly string[]): Field[] {
  const positions = new Map(columnOrder.map((name, position) => [name, position]));
  const positionOf = ({ name }: Field) => positions.get(name) ?? columnOrder.length;
  return fields.toSorted((left, right) => positionOf(left) - positionOf(right) || (left.name < right.name ? -1 : 1));
}
