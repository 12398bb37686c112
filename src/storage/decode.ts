// Reads stored blocks without the kernels: a few rows for an index, or all of them to rewrite a segment.
import { bufferOf, fromBytes, fromInteger } from "../columns/codec.ts";
import { formatDecimal } from "../columns/decimal.ts";
import type { DataType, Value } from "../columns/types.ts";
import { aligned } from "./container.ts";
import { BLOCK_ROWS, BlockEntry, type Blocks, type Encoding, type StoredColumn } from "./format.ts";

const SIGN_FREE_BITS = 2n ** 63n - 1n;
const converted = new DataView(new ArrayBuffer(8));

export class StoredBlock {
  readonly min: bigint;
  readonly step: bigint;
  /** What follows the validity bits. */
  readonly body: Buffer;
  private readonly width: number;
  private readonly validity?: Uint8Array;

  constructor(blocks: Blocks, index: number, rowCount: number) {
    const entry = bufferOf(blocks.directory()).subarray(index * BlockEntry.size);
    const bytes = bufferOf(blocks.block(index));
    this.min = entry.readBigInt64LE(BlockEntry.min);
    this.step = entry.readBigInt64LE(BlockEntry.step);
    this.width = entry.readUInt32LE(BlockEntry.width);
    this.validity = entry.readUInt32LE(BlockEntry.nullCount) > 0 ? bytes : undefined;
    this.body = this.validity ? bytes.subarray(aligned(rowCount / 8)) : bytes;
  }

  isNull(row: number): boolean {
    return this.validity !== undefined && ((this.validity[row >> 3] >> (row & 7)) & 1) === 0;
  }

  integerAt(row: number): bigint {
    const number = this.width === 8 ? this.body.readBigUInt64LE(8 * row) : BigInt(this.narrowAt(row));
    return BigInt.asIntN(64, this.min + this.step * number);
  }

  /** A test of whether a row's integer is below `key`, which makes no BigInt for each row of a narrow block. */
  below(key: bigint): (row: number) => boolean {
    if (this.width === 8) return (row) => this.integerAt(row) < key;
    const steps = key <= this.min ? 0 : Number((key - this.min + this.step - 1n) / this.step);
    return (row) => this.narrowAt(row) < steps;
  }

  /** The row's number of steps above `min`, in a block of at most 4 bytes a row. */
  narrowAt(row: number): number {
    return this.width === 0 ? 0 : this.body.readUIntLE(this.width * row, this.width);
  }
}

/** Of a segment's `rowCount` rows, how many are in a block. */
export function rowsInBlock(index: number, rowCount: number): number {
  return Math.min(BLOCK_ROWS, rowCount - index * BLOCK_ROWS);
}

/** Where a value lies in a byte list of `count` values. */
export function placeInList(list: Buffer, count: number, index: number): [start: number, end: number] {
  const content = 4 * (count + 1);
  return [content + list.readUInt32LE(4 * index), content + list.readUInt32LE(4 * index + 4)];
}

export function doubleOf(integer: bigint, encoding: Encoding): number {
  if (encoding.kind === "scaledDoubles") return Number(integer) / Number(`1e${encoding.scale}`);
  converted.setBigInt64(0, integer < 0n ? integer ^ SIGN_FREE_BITS : integer);
  return converted.getFloat64(0);
}

/** The values of one block of `rowCount` rows. `type` is as the schema declares it. */
export function blockValues(column: StoredColumn, type: DataType, index: number, rowCount: number): Value[] {
  const block = new StoredBlock(column, index, rowCount);
  const dictionary = bufferOf(column.dictionary());
  const { encoding } = column;
  const valueAt = (row: number): Value => {
    if (encoding.kind === "bytes") return fromBytes(type, block.body, ...placeInList(block.body, rowCount, row));
    const integer = block.integerAt(row);
    switch (encoding.kind) {
      case "integers":
        return type.name === "BOOLEAN" ? integer === 1n : fromInteger(type, integer);
      case "scaledDoubles":
      case "doubles":
        return doubleOf(integer, encoding);
      case "decimals":
        return formatDecimal({ units: integer, scale: encoding.scale });
      case "dictionary":
        return fromBytes(type, dictionary, ...placeInList(dictionary, encoding.count, Number(integer)));
    }
  };
  return Array.from({ length: rowCount }, (_, row) => (block.isNull(row) ? null : valueAt(row)));
}
