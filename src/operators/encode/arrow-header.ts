// The metadata before the buffers of an Arrow IPC record batch. The field numbers are those of Arrow's Message.fbs.
import { Builder, type Offset } from "flatbuffers";

export type Pair = readonly [number, number];

const CONTINUATION = -1;
const METADATA_VERSION_5 = 4;
const RECORD_BATCH = 3;
const RecordBatch = { length: 0, nodes: 1, buffers: 2, fieldCount: 3 };
const Message = { version: 0, headerType: 1, header: 2, bodyLength: 3, fieldCount: 4 };

const builder = new Builder();

/** The bytes last until the next call. */
export function recordBatchHeader(
  rowCount: number,
  nodes: readonly Pair[],
  buffers: readonly Pair[],
  bodyBytes: number,
): Uint8Array {
  builder.clear();
  const [nodeList, bufferList] = [nodes, buffers].map(writePairs);
  builder.startObject(RecordBatch.fieldCount);
  builder.addFieldInt64(RecordBatch.length, BigInt(rowCount), 0n);
  builder.addFieldOffset(RecordBatch.nodes, nodeList, 0);
  builder.addFieldOffset(RecordBatch.buffers, bufferList, 0);
  const batch = builder.endObject();

  builder.startObject(Message.fieldCount);
  builder.addFieldInt64(Message.bodyLength, BigInt(bodyBytes), 0n);
  builder.addFieldOffset(Message.header, batch, 0);
  builder.addFieldInt16(Message.version, METADATA_VERSION_5, 0);
  builder.addFieldInt8(Message.headerType, RECORD_BATCH, 0);
  builder.finish(builder.endObject());

  // A builder writes backwards, so these come first.
  builder.addInt32(builder.offset());
  builder.addInt32(CONTINUATION);
  const bytes = builder.dataBuffer().bytes();
  return bytes.subarray(bytes.length - builder.offset());
}

/** A vector of structs of two i64. No batch outgrows an arena, so their high halves are zero. */
function writePairs(pairs: readonly Pair[]): Offset {
  builder.startVector(16, pairs.length, 8);
  for (const [first, second] of pairs.toReversed()) {
    for (const word of [0, second, 0, first]) builder.writeInt32(word);
  }
  return builder.endVector();
}
