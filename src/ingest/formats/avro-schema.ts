// Reads the schema of an Avro file: as avsc's decoder, and as columns.
import avro from "avsc";
import type { JsonObject } from "../../catalog/json.ts";
import * as types from "../../columns/types.ts";
import { boundedCollection } from "./avro-collections.ts";
import {
  dateOfCount,
  dateOfDays,
  decimalOfUnits,
  listOf,
  mapOf,
  readValue,
  recordOf,
  type TypedColumn,
  UUID_COLUMN,
} from "./typed.ts";

type Member = readonly [name: string, column: TypedColumn];
type Annotation = Readonly<{ type: string; logicalType?: string; scale?: number; size?: number }>;
/** The columns of the logical types, and of the records met so far, as a record may contain itself. */
type Known = Map<avro.Type, TypedColumn>;

const PRIMITIVES: Readonly<Record<string, types.DataType>> = {
  boolean: types.BOOLEAN,
  int: types.INT,
  "abstract:long": types.LONG,
  float: types.FLOAT,
  double: types.DOUBLE,
  bytes: types.BYTES,
  fixed: types.BYTES,
};
const UNITS_PER_MILLISECOND = { millis: 1, micros: 1e3, nanos: 1e6 };
const UUID_BYTES = 16;

const BigDecimal = avro.Type.forSchema({
  type: "record",
  name: "BigDecimal",
  fields: [
    { name: "units", type: "bytes" },
    { name: "scale", type: "int" },
  ],
});

export function readAvroSchema(text: string): Readonly<{ type: avro.Type; members: readonly Member[] }> {
  // Defaults play no part in reading a file by its own schema, and avsc refuses many that writers allow.
  const schema = JSON.parse(text, (key, value) => (key === "default" ? undefined : value));
  const known: Known = new Map();
  const typeHook = (part: unknown, options: Partial<avro.ForSchemaOptions>): avro.Type | undefined => {
    const annotation = (typeof part === "string" ? { type: part } : part) as Annotation;
    const column = logicalColumnOf(annotation);
    if (!column && annotation.type !== "long") return boundedCollection(part, options);
    const plain = { ...annotation, logicalType: undefined } as avro.Schema;
    const type = annotation.type === "long" ? exactLong() : avro.Type.forSchema(plain, options);
    if (column) known.set(type, column);
    return type;
  };
  const type = avro.Type.forSchema(schema, { wrapUnions: true, typeHook });
  if (!(type instanceof avro.types.RecordType)) throw new Error("it does not hold records");
  return { type, members: membersOf(type, known) };
}

/** avsc's own long refuses what a double cannot hold. */
function exactLong(): avro.Type {
  return avro.types.LongType.__with({
    fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
    toBuffer: (value: bigint) => Buffer.from(BigInt64Array.of(value).buffer),
    fromJSON: BigInt,
    toJSON: Number,
    isValid: (value: unknown) => typeof value === "bigint",
    compare: (left: bigint, right: bigint) => Math.sign(Number(left - right)),
  });
}

/** As the specification asks, a logical type that is unknown or on the wrong type is ignored. */
function logicalColumnOf({ type, logicalType = "", scale = 0, size }: Annotation): TypedColumn | undefined {
  const unit = /^(?:local-)?timestamp-(millis|micros|nanos)$/.exec(logicalType)?.[1];
  if (unit && type === "long") {
    const units = UNITS_PER_MILLISECOND[unit as keyof typeof UNITS_PER_MILLISECOND];
    return { type: types.TIMESTAMP, read: (count) => dateOfCount(count, units) };
  }
  if (logicalType === "date" && type === "int") return { type: types.TIMESTAMP, read: dateOfDays };
  if (logicalType === "uuid" && type === "fixed" && size === UUID_BYTES) return UUID_COLUMN;
  if (logicalType === "decimal" && (type === "bytes" || type === "fixed")) {
    return { type: types.WIDE_DECIMAL, read: (units) => decimalOfUnits(units, scale) };
  }
  return logicalType === "big-decimal" && type === "bytes"
    ? { type: types.WIDE_DECIMAL, read: bigDecimalOf }
    : undefined;
}

function bigDecimalOf(bytes: Buffer): unknown {
  const { units, scale } = BigDecimal.fromBuffer(bytes);
  return decimalOfUnits(units, scale);
}

function columnOf(type: avro.Type, known: Known): TypedColumn {
  const found = known.get(type);
  if (found) return found;
  if (type instanceof avro.types.WrappedUnionType) return unionOf(type.types, known);
  if (type instanceof avro.types.ArrayType) return listOf(columnOf(type.itemsType, known));
  if (type instanceof avro.types.MapType) {
    return mapOf({ type: types.STRING }, columnOf(type.valuesType as avro.Type, known));
  }
  if (!(type instanceof avro.types.RecordType)) return { type: PRIMITIVES[type.typeName] ?? types.STRING };
  const members: Member[] = [];
  const column = recordOf(members);
  members.push(...membersOf(type, known.set(type, column)));
  return column;
}

function membersOf(type: avro.types.RecordType, known: Known): Member[] {
  return type.fields.map((field) => [field.name, columnOf(field.type, known)]);
}

/** Its values come wrapped, as `{ branchName: value }`. */
function unionOf(branches: readonly avro.Type[], known: Known): TypedColumn {
  const present = branches.filter(({ typeName }) => typeName !== "null");
  const columns = new Map(present.map((branch) => [branch.branchName, columnOf(branch, known)]));
  const all = [...columns.values()].map(({ type }) => type);
  const isAmong = (...names: string[]) => all.length > 0 && all.every(({ name }) => names.includes(name));
  const widest = isAmong("INT", "LONG") ? types.LONG : isAmong("INT", "FLOAT", "DOUBLE") ? types.DOUBLE : types.STRING;
  return {
    type: all.length === 1 ? all[0] : widest,
    read(wrapped: JsonObject) {
      const [branch] = Object.keys(wrapped);
      return readValue(columns.get(branch) as TypedColumn, wrapped[branch]);
    },
  };
}
