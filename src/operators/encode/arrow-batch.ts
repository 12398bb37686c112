// Renders batches of result rows as Arrow IPC record batches, of the types that `src/results/arrow.ts` declares.
import { type DataType, kindOf, STRING } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import { type Pair, recordBatchHeader } from "./arrow-header.ts";
import type { RowEncoder } from "./text-rows.ts";

const ALIGNMENT = 8;

export function createArrowEncoder(types: readonly DataType[]): RowEncoder {
  return (vectors, rowCount, scratch) => {
    const body = new Body(scratch);
    for (const [index, type] of types.entries()) body.addColumn(type, vectors[index], rowCount);
    const header = recordBatchHeader(rowCount, body.nodes, body.buffers, body.byteLength);
    const byteLength = header.length + body.byteLength;
    const pointer = scratch.allocate(byteLength);
    heap.bytes.set(header, pointer);
    body.writeTo(pointer + header.length);
    return { pointer, byteLength };
  };
}

/** A batch's buffers. They are laid out first, so that kernels can write each straight to its place. */
class Body {
  /** The rows and NULLs of each column, nested ones included. */
  readonly nodes: Pair[] = [];
  /** Offsets and lengths. */
  readonly buffers: Pair[] = [];
  byteLength = 0;
  private readonly writers: ((target: Pointer) => void)[] = [];

  constructor(private readonly scratch: Scratch) {}

  addColumn(type: DataType, vector: Vector, count: number): void {
    if (type.name === "NULL") {
      this.nodes.push([count, count]);
    } else if (type.name === "BIG_DECIMAL" && !type.fixed) {
      this.addColumn(STRING, vectorOf(STRING, valuesOf(type, vector, count), this.scratch), count);
    } else {
      const hasNulls = this.addNode(vector.validity, count);
      if (type.name === "ARRAY") this.addElements(type.element, vector, count, this.addOffsets(vector, count));
      else if (type.name === "MAP") this.addEntries(type.key, type.value, vector, count);
      else this.addValues(type, hasNulls ? this.blanked(type, vector, count) : vector.values, count);
    }
  }

  /** In order, since a kernel may write past the end of its buffer. */
  writeTo(start: Pointer): void {
    for (const [index, [offset, byteLength]] of this.buffers.entries()) {
      this.writers[index](start + offset);
      heap.bytes.fill(0, start + offset + byteLength, start + offset + aligned(byteLength));
    }
  }

  /** Says whether any row is NULL. */
  private addNode(validity: Pointer, count: number): boolean {
    const nullCount = validity === 0 ? 0 : kernels.encode.countNulls(validity, count);
    this.nodes.push([count, nullCount]);
    this.addBits(validity, nullCount === 0 ? 0 : count);
    return nullCount > 0;
  }

  private addValues(type: DataType, values: Pointer, count: number): void {
    const kind = kindOf(type);
    if (kind === "boolean") this.addBits(values, count);
    else if (kind === "bytes") this.addViews(values, count);
    else if (type.name === "INT") this.add(4 * count, (to) => kernels.exchange.narrowIntegers(values, count, to));
    else if (type.name === "FLOAT") this.add(4 * count, (to) => kernels.encode.narrowDoubles(values, count, to));
    else if (type.name === "BIG_DECIMAL") this.add(16 * count, (to) => kernels.encode.widenDecimals(values, count, to));
    else this.addCopy(values, 8 * count);
  }

  private addViews(views: Pointer, count: number): void {
    const offsetBytes = 4 * (count + 1);
    const dataBytes = kernels.exchange.totalLength(views, count);
    const list = this.scratch.allocate(offsetBytes + dataBytes);
    kernels.exchange.packViews(views, count, list);
    this.addCopy(list, offsetBytes);
    this.addCopy(list + offsetBytes, dataBytes);
  }

  /** Returns how many elements the arrays have. */
  private addOffsets({ values, validity }: Vector, count: number): number {
    const offsets = this.scratch.allocate(4 * (count + 1));
    this.addCopy(offsets, 4 * (count + 1));
    return kernels.encode.listOffsets(values, validity, count, offsets);
  }

  private addElements(type: DataType, arrays: Vector, count: number, elementCount: number): void {
    const width = VALUE_BYTES[kindOf(type)];
    const values = this.scratch.allocate(width * elementCount);
    const validity = this.scratch.allocate(elementCount);
    kernels.encode.listElements(arrays.values, arrays.validity, count, width, values, validity);
    this.addColumn(type, { values, validity }, elementCount);
  }

  /** Arrow has a map as a list of structs. */
  private addEntries(keyType: DataType, valueType: DataType, maps: Vector, count: number): void {
    const arrays = () => ({ values: this.scratch.allocate(VALUE_BYTES.bytes * count), validity: maps.validity });
    const [keys, values] = [arrays(), arrays()];
    kernels.encode.splitMaps(maps.values, maps.validity, count, keys.values, values.values);
    const entryCount = this.addOffsets(keys, count);
    this.addNode(0, entryCount);
    this.addElements(keyType, keys, count, entryCount);
    this.addElements(valueType, values, count, entryCount);
  }

  private addBits(flags: Pointer, count: number): void {
    this.add(Math.ceil(count / 8), (target) => {
      kernels.exchange.packBits(flags, count, target);
      if (count % 8 !== 0) heap.bytes[target + (count >> 3)] &= (1 << (count % 8)) - 1;
    });
  }

  private addCopy(source: Pointer, byteLength: number): void {
    this.add(byteLength, (target) => heap.bytes.copyWithin(target, source, source + byteLength));
  }

  private add(byteLength: number, write: (target: Pointer) => void): void {
    this.buffers.push([this.byteLength, byteLength]);
    this.writers.push(write);
    this.byteLength += aligned(byteLength);
  }

  private blanked(type: DataType, { values, validity }: Vector, count: number): Pointer {
    const width = VALUE_BYTES[kindOf(type)];
    const target = this.scratch.allocate(width * count);
    kernels.encode.blankNulls(values, validity, count, width, target);
    return target;
  }
}

function aligned(byteLength: number): number {
  return Math.ceil(byteLength / ALIGNMENT) * ALIGNMENT;
}
