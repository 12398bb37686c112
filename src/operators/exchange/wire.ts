// Batches as bytes, between stage workers.
//
// A batch is a u32 row count, then for each column the u32 lengths of its validity and its values, then those
// buffers, each padded to 8 bytes. They are Arrow's: validity and booleans as bits, integers as i32 or i64 (the length
// tells which), doubles as f64, and bytes as i32 offsets and then data. Dictionary codes never leave a node.
import { boundsOf, contains, INT_BOUNDS } from "../../columns/bounds.ts";
import { type Pointer, type Shape, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { areWellFormed, hasInnerLayout } from "../../columns/well-formed.ts";
import { SoleraError } from "../../errors/errors.ts";
import { Batch, type Field } from "../../expressions/batch.ts";
import type { Extent } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";

type Stretch = Readonly<{ start: Pointer; byteLength: number }>;

export function packBatch(shapes: readonly Shape[], vectors: readonly Vector[], extent: Extent): Uint8Array {
  const { rowCount, scratch } = extent;
  const lengths = shapes.flatMap((shape, index) => [
    vectors[index].validity === 0 ? 0 : bitBytes(rowCount),
    valueBytes(shape, vectors[index], rowCount),
  ]);
  const headBytes = padded(4 * (1 + lengths.length));
  const byteLength = lengths.reduce((total, length) => total + padded(length), headBytes);
  const start = scratch.allocate(byteLength);
  heap.words.set([rowCount, ...lengths], start / 4);
  // In order, since a kernel may write past the end of its buffer.
  let position = start + headBytes;
  for (const [index, shape] of shapes.entries()) {
    const { values, validity } = vectors[index];
    if (validity !== 0) kernels.exchange.packBits(validity, rowCount, position);
    position += padded(lengths[2 * index]);
    packValues(shape, values, rowCount, { start: position, byteLength: lengths[2 * index + 1] });
    position += padded(lengths[2 * index + 1]);
  }
  return heap.bytes.subarray(start, start + byteLength);
}

function valueBytes(shape: Shape, { values }: Vector, rowCount: number): number {
  if (shape.kind === "boolean") return bitBytes(rowCount);
  if (shape.kind === "bytes") return 4 * (rowCount + 1) + kernels.exchange.totalLength(values, rowCount);
  return rowCount * (shape.kind === "integer" && contains(INT_BOUNDS, boundsOf(shape)) ? 4 : 8);
}

function packValues({ kind }: Shape, values: Pointer, rowCount: number, { start, byteLength }: Stretch): void {
  if (kind === "boolean") kernels.exchange.packBits(values, rowCount, start);
  else if (kind === "bytes") kernels.exchange.packViews(values, rowCount, start);
  else if (byteLength === 4 * rowCount) kernels.exchange.narrowIntegers(values, rowCount, start);
  else heap.bytes.copyWithin(start, values, values + byteLength);
}

/** The batches of a chunk that lies in the arena. Each resets `scratch`. */
export function* unpackBatches(fields: readonly Field[], chunk: Stretch, scratch: Scratch): Iterable<Batch> {
  const end = chunk.start + chunk.byteLength;
  for (let position = chunk.start; position < end; ) {
    const head = position / 4;
    const rowCount = heap.words[head];
    position += padded(4 * (1 + 2 * fields.length));
    check(position <= end && rowCount <= BLOCK_ROWS);
    const stretch = (word: number): Stretch => {
      const start = position;
      position += padded(heap.words[head + word]);
      check(position <= end);
      return { start, byteLength: heap.words[head + word] };
    };
    scratch.reset();
    const extent = { rowCount, scratch };
    const vectors = fields.map((field, index) => {
      const bits = stretch(1 + 2 * index);
      const validity = bits.byteLength === 0 ? 0 : unpackBits(bits, extent);
      return [field.id, { values: unpackValues(field, stretch(2 + 2 * index), validity, extent), validity }] as const;
    });
    yield Batch.of(rowCount, scratch, vectors);
  }
}

function unpackBits({ start, byteLength }: Stretch, { rowCount, scratch }: Extent): Pointer {
  check(byteLength === bitBytes(rowCount));
  const flags = scratch.allocate(rowCount);
  kernels.scan.decodeValidity(start, 0, rowCount, flags);
  return flags;
}

function unpackValues(field: Field, stretch: Stretch, validity: Pointer, extent: Extent): Pointer {
  const { start, byteLength } = stretch;
  const { rowCount, scratch } = extent;
  if (field.kind === "boolean") return unpackBits(stretch, extent);
  if (field.kind === "bytes") {
    const dataBytes = byteLength - 4 * (rowCount + 1);
    check(dataBytes >= 0 && kernels.exchange.offsetsAreSound(start, rowCount, dataBytes));
    if (hasInnerLayout(field.type)) {
      const isNull = (row: number) => validity !== 0 && heap.bytes[validity + row] === 0;
      check(areWellFormed(field.type, heap.bytes.subarray(start, start + byteLength), rowCount, isNull));
    }
    const views = scratch.allocate(VALUE_BYTES.bytes * rowCount);
    kernels.scan.decodeViews(start, rowCount, 0, rowCount, views);
    return views;
  }
  let values = start;
  if (byteLength !== 8 * rowCount) {
    check(field.kind === "integer" && byteLength === 4 * rowCount);
    values = scratch.allocate(VALUE_BYTES.integer * rowCount);
    kernels.exchange.widenIntegers(start, rowCount, values);
  }
  // Operators index arrays by these bounds, so another node's word for them is not enough.
  const { min, max } = boundsOf(field);
  check(field.kind === "double" || kernels.expression.findOutside(values, validity, rowCount, min, max) < 0);
  return values;
}

function check(isSound: boolean): void {
  if (!isSound) throw new SoleraError("internal", "A stage received a batch that is malformed.");
}

function bitBytes(rowCount: number): number {
  return Math.ceil(rowCount / 8);
}

function padded(byteLength: number): number {
  return Math.ceil(byteLength / 8) * 8;
}
