// Reads Avro container files. avsc decodes; walking the blocks here lets every thread take some.
import { crc32, inflateRawSync, zstdDecompressSync } from "node:zlib";
import avro from "avsc";
import { uncompress } from "snappyjs";
import type { JsonObject } from "../../catalog/json.ts";
import { SoleraError } from "../../errors/errors.ts";
import { boundedCollection } from "./avro-collections.ts";
import { readAvroSchema } from "./avro-schema.ts";
import { chunksOf, type Extent, piecesOf, readBytes } from "./chunks.ts";
import type { Layout, Piece, Rows, Source } from "./format.ts";
import { BATCH_RECORDS, RecordRows } from "./records.ts";
import { BLOCK_BYTES_MAX, readValue } from "./typed.ts";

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
      if (offset < data.length) throw new Error("a block has more records than it declares");
    }
  }
}

function open(source: Source) {
  const head = readBytes(source, 0, HEADER_BYTES_MAX);
  if (head.toString("latin1", 0, MAGIC.length) !== MAGIC) throw new Error("it is not an Avro file");
  const { value: header, offset: start } = Header.decode(head, 0);
  if (start < 0 && source.byteLength > HEADER_BYTES_MAX) throw new Error("its header is damaged, or larger than 4 MiB");
  if (start < 0) throw new Error("it ends inside its header");
  const metadata = new Map<string, Buffer>(header.meta);
  const codec = String(metadata.get("avro.codec") ?? "null");
  const decompress = CODECS.get(codec);
  if (!decompress)
    throw new SoleraError("unsupported", `${source.name} uses the Avro codec ${codec}, which is not supported.`);
  return { start, sync: header.sync as Buffer, decompress, ...readAvroSchema(String(metadata.get("avro.schema"))) };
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
  return avro.Type.forSchema(schema as avro.Schema, { typeHook: boundedCollection });
}
