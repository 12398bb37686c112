// Reads Arrow IPC, as a file (Feather) or a stream, a record batch at a time.
import { open } from "node:fs/promises";
import { zstdDecompressSync } from "node:zlib";
import {
  CompressionType,
  compressionRegistry,
  type Data,
  DataType,
  Int64,
  Precision,
  RecordBatchReader,
  TimeUnit,
  util,
  Vector,
} from "apache-arrow";
import { decompress } from "lz4js";
import { CountedDate } from "../../catalog/values/convert.ts";
import * as types from "../../columns/types.ts";
import type { Layout, Rows, Source } from "./format.ts";
import {
  BLOCK_BYTES_MAX,
  batchesOf,
  dateOfCount,
  decimalOfUnits,
  listOf,
  mapOf,
  recordOf,
  type TypedColumn,
} from "./typed.ts";

// Arrow views the result as wider numbers, so it needs a buffer of its own.
compressionRegistry.set(CompressionType.ZSTD, {
  decode: (data) => new Uint8Array(zstdDecompressSync(data, { maxOutputLength: BLOCK_BYTES_MAX })),
});
compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (data) => decompress(data) });

export async function plan(source: Source): Promise<Layout> {
  await using file = await open(source.path);
  const { names, columns } = await openReader(file);
  return { pieces: [{ start: 0, end: source.byteLength, firstRow: 1 }], names, types: columns.map(({ type }) => type) };
}

export async function* read(source: Source): AsyncIterable<Rows> {
  await using file = await open(source.path);
  const { reader, names, columns } = await openReader(file);
  let firstRow = 1;
  for await (const batch of reader) {
    const vectors = batch.data.children.map((data) => new Vector([withCounts(data)]));
    const valueAt = (column: number, row: number) => vectors[column]?.get(row);
    yield* batchesOf({ names, columns, rowCount: batch.numRows, byteLength: batch.data.byteLength, firstRow, valueAt });
    firstRow += batch.numRows;
  }
}

async function openReader(file: Awaited<ReturnType<typeof open>>) {
  const reader = await (await RecordBatchReader.from(file)).open();
  if (!reader.schema) throw new Error("it is not an Arrow file");
  const { fields } = reader.schema;
  return { reader, names: fields.map(({ name }) => name), columns: fields.map(({ type }) => columnOf(type)) };
}

/** With timestamps as the integers that the file holds. The library would round them to a double. */
function withCounts(data: Data): Data {
  const type = DataType.isTimestamp(data.type) ? new Int64() : data.type;
  const copy = data.clone(type, data.offset, data.length, data.nullCount, undefined, data.children.map(withCounts));
  copy.dictionary = data.dictionary && new Vector(data.dictionary.data.map(withCounts));
  return copy;
}

function dateOfUnits(count: bigint, unit: TimeUnit): CountedDate {
  if (unit === TimeUnit.SECOND) return new CountedDate(1000 * Number(count), count);
  return dateOfCount(count, 1000 ** (unit - TimeUnit.MILLISECOND));
}

function columnOf(type: DataType): TypedColumn {
  if (DataType.isDictionary(type)) return columnOf(type.dictionary);
  if (DataType.isBool(type)) return { type: types.BOOLEAN };
  if (DataType.isInt(type)) {
    const bits = type.bitWidth + (type.isSigned ? 0 : 1);
    return { type: bits <= 32 ? types.INT : bits <= 64 ? types.LONG : types.WIDE_DECIMAL };
  }
  if (DataType.isFloat(type)) return { type: type.precision === Precision.DOUBLE ? types.DOUBLE : types.FLOAT };
  if (DataType.isDecimal(type)) {
    const read = (words: Uint32Array) =>
      decimalOfUnits(BigInt(util.bigNumToString(util.BN.new(words, true))), type.scale);
    return { type: types.WIDE_DECIMAL, read };
  }
  if (DataType.isTimestamp(type)) return { type: types.TIMESTAMP, read: (count) => dateOfUnits(count, type.unit) };
  if (DataType.isDate(type)) {
    return {
      type: types.TIMESTAMP,
      read: (epochMs: number) => new CountedDate(Math.floor(epochMs), Math.floor(epochMs)),
    };
  }
  if (DataType.isTime(type) || DataType.isDuration(type)) return { type: types.LONG };
  if (DataType.isBinary(type) || DataType.isLargeBinary(type) || DataType.isFixedSizeBinary(type))
    return { type: types.BYTES };
  if (DataType.isStruct(type)) return recordOf(type.children.map((child) => [child.name, columnOf(child.type)]));
  if (DataType.isMap(type)) return mapOf(columnOf(type.valueType));
  if (DataType.isList(type) || DataType.isFixedSizeList(type)) return listOf(columnOf(type.valueType));
  return { type: types.STRING };
}
