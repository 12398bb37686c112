// Reads Arrow IPC, as a file (Feather) or a stream, a record batch at a time.
import { open } from "node:fs/promises";
import { zstdDecompressSync } from "node:zlib";
import {
  CompressionType,
  compressionRegistry,
  DataType,
  type Field,
  Precision,
  type RecordBatch,
  RecordBatchReader,
  TimeUnit,
} from "apache-arrow";
import { ByteBuffer } from "flatbuffers";
import { decompress } from "lz4js";
import { CountedDate } from "../../catalog/values/convert.ts";
import * as types from "../../columns/types.ts";
import { unreadable } from "../unreadable.ts";
import { readerOf } from "./arrow-values.ts";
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
  UUID_COLUMN,
  unsupportedColumn,
} from "./typed.ts";

// Arrow views the result as wider numbers, so it needs a buffer of its own.
compressionRegistry.set(CompressionType.ZSTD, {
  decode: (data) => new Uint8Array(zstdDecompressSync(data, { maxOutputLength: BLOCK_BYTES_MAX })),
});
compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (data) => decompress(data) });

// The library reads a message's lists by lengths that it never checks, so a damaged one would keep it busy for hours.
// Only loading threads import this file.
const listLengthAt = ByteBuffer.prototype.__vector_len;
ByteBuffer.prototype.__vector_len = function (offset) {
  const length = listLengthAt.call(this, offset);
  if (length < 0 || this.__vector(offset) + length > this.capacity()) throw new Error("a message is damaged");
  return length;
};

export async function plan(source: Source): Promise<Layout> {
  await using file = await open(source.path);
  const { names, columns } = await openReader(file);
  return { pieces: [{ start: 0, end: source.byteLength, firstRow: 1 }], names, types: columns.map(({ type }) => type) };
}

export async function* read(source: Source): AsyncIterable<Rows> {
  await using file = await open(source.path);
  const { reader, names, columns } = await openReader(file);
  let firstRow = 1;
  for await (const batch of recordBatchesOf(reader)) {
    // The library makes up an empty batch for a file that has none.
    if (batch.numRows === 0) continue;
    const readers = batch.data.children.map(readerOf);
    if (batch.data.children.some(({ length }) => length < batch.numRows)) throw new Error("a batch is damaged");
    const valueAt = (column: number, row: number) => {
      try {
        return readers[column](row);
      } catch (error) {
        throw unreadable(source.name, error);
      }
    };
    yield* batchesOf({ names, columns, rowCount: batch.numRows, byteLength: batch.data.byteLength, firstRow, valueAt });
    firstRow += batch.numRows;
  }
}

/** Given a damaged batch, the library's own loop over a file stops in silence or never ends. */
async function* recordBatchesOf(reader: RecordBatchReader): AsyncIterable<RecordBatch> {
  const { schema } = reader;
  if (reader.isFile()) {
    for (let index = 0; index < reader.numRecordBatches; index++) {
      const batch = await reader.readRecordBatch(index);
      if (!batch) throw new Error("a batch is damaged");
      yield batch;
    }
    return;
  }
  for await (const batch of reader as RecordBatchReader) {
    if ((reader as RecordBatchReader).schema !== schema) throw new Error("its schema changes midway");
    yield batch;
  }
}

async function openReader(file: Awaited<ReturnType<typeof open>>) {
  const reader = await (await RecordBatchReader.from(file)).open();
  if (!reader.schema) throw new Error("it is not an Arrow file");
  const { fields } = reader.schema;
  return {
    reader,
    names: fields.map(({ name }, index) => name || `column_${index + 1}`),
    columns: fields.map(columnOfField),
  };
}

function dateOfUnits(count: bigint, unit: TimeUnit): CountedDate {
  if (unit === TimeUnit.SECOND) return new CountedDate(1000 * Number(count), count);
  return dateOfCount(count, 1000 ** (unit - TimeUnit.MILLISECOND));
}

/** Arrow's canonical extension types are named in a field's metadata. */
function columnOfField({ type, metadata }: Field): TypedColumn {
  const extension = metadata.get("ARROW:extension:name");
  if (extension === "arrow.uuid") return UUID_COLUMN;
  if (extension === "arrow.bool8") return { type: types.BOOLEAN, read: (byte: number) => byte !== 0 };
  return extension === "arrow.json" ? { type: types.JSON_TEXT } : columnOf(type);
}

function columnOf(type: DataType): TypedColumn {
  if (DataType.isDictionary(type)) return columnOf(type.dictionary);
  if (DataType.isBool(type)) return { type: types.BOOLEAN };
  if (DataType.isInt(type)) {
    const bits = type.bitWidth + (type.isSigned ? 0 : 1);
    return { type: bits <= 32 ? types.INT : bits <= 64 ? types.LONG : types.WIDE_DECIMAL };
  }
  if (DataType.isFloat(type)) return { type: type.precision === Precision.DOUBLE ? types.DOUBLE : types.FLOAT };
  if (DataType.isDecimal(type)) return { type: types.WIDE_DECIMAL, read: (units) => decimalOfUnits(units, type.scale) };
  if (DataType.isTimestamp(type)) return { type: types.TIMESTAMP, read: (count) => dateOfUnits(count, type.unit) };
  if (DataType.isDate(type)) {
    return {
      type: types.TIMESTAMP,
      read: (epochMs: number) => new CountedDate(Math.floor(epochMs), Math.floor(epochMs)),
    };
  }
  if (DataType.isTime(type) || DataType.isDuration(type)) return { type: types.LONG };
  if (DataType.isBinary(type) || DataType.isLargeBinary(type)) return { type: types.BYTES };
  if (DataType.isBinaryView(type) || DataType.isFixedSizeBinary(type)) return { type: types.BYTES };
  if (DataType.isStruct(type)) return recordOf(type.children.map((child) => [child.name, columnOfField(child)]));
  if (DataType.isMap(type)) return mapOf(columnOf(type.keyType), columnOf(type.valueType));
  if (DataType.isList(type) || DataType.isLargeList(type) || DataType.isFixedSizeList(type)) {
    return listOf(columnOfField(type.children[0]));
  }
  if (DataType.isUnion(type)) return unsupportedColumn("Arrow's type Union");
  return DataType.isInterval(type) ? unsupportedColumn("Arrow's type Interval") : { type: types.STRING };
}
