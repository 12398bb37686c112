// Reads Parquet, a row group at a time.
import { brotliDecompressSync, gunzipSync, zstdDecompressSync } from "node:zlib";
import {
  type ColumnChunk,
  type ColumnData,
  type ColumnMetaData,
  type Compressors,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { decompressBlock } from "lz4js";
import { parseJson } from "../../catalog/json.ts";
import { unreadable } from "../unreadable.ts";
import { joinedPieces, readBytes, threadsWorth } from "./chunks.ts";
import type { Layout, Piece, Rows, Source } from "./format.ts";
import { ListColumn, plainListPath } from "./parquet-lists.ts";
import { PagedColumn, pagesOf } from "./parquet-pages.ts";
import { columnOf } from "./parquet-schema.ts";
import { batchesOf, dateOfCount, dateOfDays, type TypedColumn } from "./typed.ts";

/** hyparquet has Snappy of its own. */
const compressors: Compressors = {
  GZIP: (input, maxOutputLength) => gunzipSync(input, { maxOutputLength }),
  ZSTD: (input, maxOutputLength) => zstdDecompressSync(input, { maxOutputLength }),
  BROTLI: (input, maxOutputLength) => brotliDecompressSync(input, { maxOutputLength }),
  LZ4_RAW(input, length) {
    const output = new Uint8Array(length);
    if (decompressBlock(input, output, 0, input.length, 0) !== length) throw new Error("a page is damaged");
    return output;
  },
};

const parsers = {
  ...DEFAULT_PARSERS,
  dateFromDays: dateOfDays,
  timestampFromMilliseconds: (count: bigint) => dateOfCount(count, 1),
  timestampFromMicroseconds: (count: bigint) => dateOfCount(count, 1e3),
  timestampFromNanoseconds: (count: bigint) => dateOfCount(count, 1e6),
  jsonFromBytes: (bytes?: Uint8Array) => bytes && parseJson(new TextDecoder().decode(bytes)),
};

export async function plan(source: Source, threadCount: number): Promise<Layout> {
  const { metadata, names, columns, groups } = await open(source);
  const pieces = joinedPieces(
    groups.map(({ chunks, ...piece }) => piece),
    Number(metadata.num_rows),
    threadsWorth(source.byteLength, threadCount),
  );
  return { pieces, names, types: columns.map(({ type }) => type) };
}

export async function* read(source: Source, _layout: Layout, piece: Piece): AsyncIterable<Rows> {
  const { file, metadata, schema, names, columns, groups } = await open(source);
  const paths = schema.children.map(pagedPathOf);
  const nested = names.filter((_, index) => !paths[index]);
  for (const { start, end, firstRow, chunks } of groups.filter(
    ({ start }) => start >= piece.start && start < piece.end,
  )) {
    const rowCount = end - start;
    const values = new Map(nested.map((name) => [name, new Array(rowCount)]));
    const onChunk = ({ columnName, columnData, rowStart }: ColumnData) => {
      const target = values.get(columnName) ?? [];
      for (let row = 0; row < columnData.length; row++) target[rowStart - start + row] = columnData[row];
    };
    const options = { file, metadata, compressors, parsers, utf8: false, rowStart: start, rowEnd: end };
    // hyparquet checks neither the size nor the checksum of a page.
    for (const { meta_data: chunk } of chunks) {
      if (chunk && values.has(chunk.path_in_schema[0])) pagesOf(bytesOf(source, chunk));
    }
    if (nested.length > 0) await parquetRead({ ...options, columns: nested, onChunk });

    const pagedColumns: (PagedColumn | ListColumn)[] = [];
    // A column that the table lacks is never decoded.
    const paged = (index: number) => {
      const path = paths[index];
      if (path) pagedColumns[index] ??= readPages(source, chunks, [schema, ...path], rowCount, columns[index]);
      return pagedColumns.at(index);
    };
    yield* batchesOf({
      ...{ names, columns, rowCount, firstRow },
      byteLength: (source.byteLength * rowCount) / Number(metadata.num_rows),
      valueAt: (index, row) => (paths[index] ? paged(index)?.valueAt(row) : values.get(names[index])?.[row]),
      append: (index, from, to, destination) => paged(index)?.append(from, to, destination) ?? false,
    });
  }
}

/** The nodes from a column to its leaf, if it is flat or a plain list. hyparquet puts the others together. */
function pagedPathOf(column: SchemaTree): SchemaTree[] | undefined {
  const isFlat = column.children.length === 0 && column.element.repetition_type !== "REPEATED";
  return isFlat ? [column] : plainListPath(column);
}

function readPages(
  source: Source,
  chunks: readonly ColumnChunk[],
  schemaPath: SchemaTree[],
  rowCount: number,
  column: TypedColumn,
): PagedColumn | ListColumn {
  const { element, path } = schemaPath[schemaPath.length - 1];
  try {
    const chunk = chunks.find(({ meta_data }) => meta_data?.path_in_schema[0] === path[0])?.meta_data;
    if (!chunk) throw new Error(`a row group lacks the column ${path[0]}`);
    const bytes = bytesOf(source, chunk);
    const { type, codec } = chunk;
    const decoder = { pathInSchema: path, type, element, schemaPath, codec, compressors, parsers, utf8: false };
    if (!column.element) return new PagedColumn(bytes, rowCount, decoder, column);
    const slots = new PagedColumn(bytes, Number(chunk.num_values), decoder, column.element);
    return new ListColumn(slots, rowCount, schemaPath);
  } catch (error) {
    throw unreadable(source.name, error);
  }
}

function bytesOf(source: Source, chunk: ColumnMetaData): Buffer {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  return readBytes(source, start, Math.min(Number(chunk.total_compressed_size), source.byteLength));
}

async function open(source: Source) {
  const file = {
    byteLength: source.byteLength,
    slice: (start: number, end = source.byteLength) => readBytes(source, start, end - start).buffer as ArrayBuffer,
  };
  const metadata = await parquetMetadataAsync(file);
  const schema = parquetSchema(metadata);
  const { children } = schema;
  const groups: (Piece & Readonly<{ chunks: readonly ColumnChunk[] }>)[] = [];
  for (const group of metadata.row_groups) {
    const start = groups.at(-1)?.end ?? 0;
    if (group.num_rows > 0)
      groups.push({ start, end: start + Number(group.num_rows), firstRow: start + 1, chunks: group.columns });
  }
  const names = children.map(({ element }) => element.name);
  return { file, metadata, schema, groups, names, columns: children.map(columnOf) };
}
