// Reads Avro container files. avsc decodes; walking the blocks here lets every thread take some.
import { crc32, inflateRawSync, zstdDecompressSync } from "node:zlib";
import avro from "avsc";
import { uncompress } from "snappyjs";
import type { JsonObject } from "../../catalog/json.ts";
import * as types from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { chunksOf, type Extent, piecesOf, readBytes } from "./chunks.ts";
import type { Layout, Piece, Rows, Source } from "./format.ts";
import { BATCH_RECORDS, RecordRows } from "./records.ts";
import {
  BLOCK_BYTES_MAX,
  dateOfCount,
  dateOfDays,
  decimalOfUnits,
  listOf,
  mapOf,
  readValue,
  recordOf,
  type TypedColumn,
} from "./typed.ts";

const HEADER_BYTES_MAX = 2 ** 22;
const MAGIC = "Obj\x01";

const SYNC = { type: "fixed", name: "Sync", size: 16 };
const Header = recordType("Header", {
  magic: { ...SYNC, name: "Magic", size: 4 },
  meta: { type: "map", values: "bytes" },
  sync: SYNC,
});
const Block = recordType("Block", { count: "long", data: "bytes", sync: SYNC });

type Block = Readonly<{ count: number; data: Buffer; sync: Buffer }>;

const CODECS = new Map<string, (data: Buffer) => Buffer>([
  ["null", (data) => data],
  ["deflate", (data) => inflateRawSync(data, { maxOutputLength: BLOCK_BYTES_MAX })],
  ["zstandard", (data) => zstdDecompressSync(data, { maxOutputLength: BLOCK_BYTES_MAX })],
  ["snappy", unsnappy],
]);

const PRIMITIVES: Readonly<Record<string, types.DataType>> = {
  boolean: types.BOOLEAN,
  int: types.INT,
  "abstract:long": types.LONG,
  float: types.FLOAT,
  double: types.DOUBLE,
  bytes: types.BYTES,
  fixed: types.BYTES,
};
const UNITS_PER_MILLISECOND: Readonly<Record<string, number>> = { millis: 1, micros: 1e3, nanos: 1e6 };

/** avsc's own long refuses what a double cannot hold. */
const ExactLong = avro.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: (value: bigint) => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: Number,
  isValid: (value: unknown) => typeof value === "bigint",
  compare: (left: bigint, right: bigint) => Math.sign(Number(left - right)),
});

export function plan(source: Source, threadCount: number): Layout {
  const { start, sync, members } = open(source);
  return {
    pieces: piecesOf(source, { start, end: source.byteLength, firstRow: 1 }, measureOf(sync), threadCount),
    names: members.map(([name]) => name),
    types: members.map(([, column]) => column.type),
  };
}

export function* read(source: Source, _layout: Layout, piece: Piece): Iterable<Rows> {
  const { sync, type, members, decompress } = open(source);
  const converted = members.filter(([, column]) => column.read);
  for (const { firstRow, found } of chunksOf(source, piece, measureOf(sync))) {
    let rowNumber = firstRow;
    for (const block of found.blocks) {
      const data = decompress(block.data);
      let offset = 0;
      for (let done = 0; done < block.count; done += BATCH_RECORDS) {
        const records = Array.from({ length: Math.min(BATCH_RECORDS, block.count - done) }, () => {
          const { value: record, offset: next } = type.decode(data, offset) as { value: JsonObject; offset: number };
          if (next < 0) throw new Error("a block ends inside a record");
          offset = next;
          for (const [name, column] of converted) record[name] = readValue(column, record[name]);
          return record;
        });
        const first = rowNumber;
        yield new RecordRows(records, done === 0 ? block.data.length : 0, (row) => first + row);
        rowNumber += records.length;
      }
    }
  }
}

function open(source: Source) {
  const head = readBytes(source, 0, HEADER_BYTES_MAX);
  if (head.toString("latin1", 0, MAGIC.length) !== MAGIC) throw new Error("it is not an Avro file");
  const { value: header, offset: start } = Header.decode(head, 0);
  if (start < 0) throw new Error("it ends inside its header");
  const codec = String(header.meta["avro.codec"] ?? "null");
  const decompress = CODECS.get(codec);
  if (!decompress)
    throw new SoleraError("unsupported", `${source.name} uses the Avro codec ${codec}, which is not supported.`);
  const logicalTypes = Object.fromEntries(LOGICAL_NAMES.map((name) => [name, Annotated]));
  const options = { registry: { long: ExactLong }, wrapUnions: true, logicalTypes };
  const type = avro.Type.forSchema(JSON.parse(String(header.meta["avro.schema"])), options);
  if (!(type instanceof avro.types.RecordType)) throw new Error("it does not hold records");
  return { start, sync: header.sync as Buffer, decompress, type, members: membersOf(type, new Map()) };
}

function measureOf(sync: Buffer) {
  return (bytes: Buffer, isLast: boolean): Extent & Readonly<{ blocks: readonly Block[] }> => {
    const blocks: Block[] = [];
    let byteLength = 0;
    while (byteLength < bytes.length) {
      const { value, offset } = Block.decode(bytes, byteLength);
      if (offset < 0 && !isLast) break;
      if (offset < 0 || !sync.equals(value.sync)) throw new Error("it is damaged or cut short");
      blocks.push(value);
      byteLength = offset;
    }
    return { byteLength, rowCount: blocks.reduce((total, { count }) => total + count, 0), blocks };
  };
}

function unsnappy(block: Buffer): Buffer {
  const data = uncompress(block.subarray(0, -4), BLOCK_BYTES_MAX);
  if (crc32(data) !== block.readUInt32BE(block.length - 4)) throw new Error("a block fails its checksum");
  return data;
}

function recordType(name: string, fields: JsonObject): avro.Type {
  const schema = { type: "record", name, fields: Object.entries(fields).map(([name, type]) => ({ name, type })) };
  return avro.Type.forSchema(schema as avro.Schema);
}

const LOGICAL_NAMES = [
  "date",
  "decimal",
  ...Object.keys(UNITS_PER_MILLISECOND).flatMap((unit) => [`timestamp-${unit}`, `local-timestamp-${unit}`]),
];

/** Keeps a logical type's attributes, which avsc would drop, and leaves its values alone. */
class Annotated extends avro.types.LogicalType {
  readonly attributes: Readonly<{ logicalType: string; scale?: number }>;

  constructor(schema: avro.Schema, options: unknown) {
    super(schema, options);
    this.attributes = schema as Annotated["attributes"];
  }

  protected override _fromValue(value: unknown): unknown {
    return value;
  }

  protected override _toValue(value: unknown): unknown {
    return value;
  }
}

/** `records` holds those met so far, as a record may contain itself. */
function columnOf(type: avro.Type, records: Map<avro.Type, TypedColumn>): TypedColumn {
  if (type instanceof Annotated) {
    const { logicalType, scale = 0 } = type.attributes;
    if (logicalType === "date") return { type: types.TIMESTAMP, read: dateOfDays };
    if (logicalType === "decimal") return { type: types.WIDE_DECIMAL, read: (units) => decimalOfUnits(units, scale) };
    const units = UNITS_PER_MILLISECOND[logicalType.replace(/.*-/, "")];
    return { type: types.TIMESTAMP, read: (count) => dateOfCount(count, units) };
  }
  if (type instanceof avro.types.WrappedUnionType) return unionOf(type.types, records);
  if (type instanceof avro.types.ArrayType) return listOf(columnOf(type.itemsType, records));
  if (type instanceof avro.types.MapType) return mapOf(columnOf(type.valuesType as avro.Type, records));
  if (!(type instanceof avro.types.RecordType)) return { type: PRIMITIVES[type.typeName] ?? types.STRING };
  const known = records.get(type);
  if (known) return known;
  const members: (readonly [string, TypedColumn])[] = [];
  const column = recordOf(members);
  members.push(...membersOf(type, records.set(type, column)));
  return column;
}

function membersOf(type: avro.types.RecordType, records: Map<avro.Type, TypedColumn>) {
  return type.fields.map((field) => [field.name, columnOf(field.type, records)] as const);
}

/** Its values come wrapped, as `{ branchName: value }`. */
function unionOf(branches: readonly avro.Type[], records: Map<avro.Type, TypedColumn>): TypedColumn {
  const present = branches.filter(({ typeName }) => typeName !== "null");
  const columns = new Map(present.map((branch) => [branch.branchName, columnOf(branch, records)]));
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
