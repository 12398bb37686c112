// Writes a column's blocks and their directory, as format.ts lays them out.
import { aligned, type ContainerWriter, type Region } from "./container.ts";
import { BLOCK_ROWS, BlockEntry } from "./format.ts";

const WORD = 2 ** 32;
/** With these low bits clear, any 64-bit number fits the 53 bits of a double. */
const BITS_BEYOND_DOUBLE = 0x7ff;

/** 64-bit integers as pairs of words, the low one first, so that no row needs a BigInt. */
export type Words = Int32Array;

export type Range = Readonly<{ min: bigint; max: bigint }>;

/** What follows a block's validity bits. */
export type BlockBody = Readonly<{
  range?: Range;
  step?: number;
  width?: number;
  byteLength: number;
  fill(target: Buffer): void;
}>;

export function setInteger(words: Words, row: number, safeInteger: number): void {
  const high = Math.floor(safeInteger / WORD);
  words[2 * row] = safeInteger - high * WORD;
  words[2 * row + 1] = high;
}

export function asBigIntegers(words: Words): BigInt64Array {
  return new BigInt64Array(words.buffer, words.byteOffset, words.length / 2);
}

/** `validity` has a byte for each row. Returns the directory, and the range of the integers if there are any. */
export function writeBlocks(
  file: ContainerWriter,
  validity: Uint8Array,
  bodyOf: (firstRow: number, validity: Uint8Array) => BlockBody,
): Readonly<{ directory: Region; range?: Range }> {
  const entries = Buffer.alloc(Math.ceil(validity.length / BLOCK_ROWS) * BlockEntry.size);
  let range: Range | undefined;
  for (let firstRow = 0; firstRow < validity.length; firstRow += BLOCK_ROWS) {
    const blockValidity = validity.subarray(firstRow, firstRow + BLOCK_ROWS);
    const body = bodyOf(firstRow, blockValidity);
    writeBlock(file, blockValidity, body, entries.subarray((firstRow / BLOCK_ROWS) * BlockEntry.size));
    range = spanning(range, body.range);
  }
  return { directory: file.add(entries.length, (target) => target.set(entries)), range };
}

function writeBlock(file: ContainerWriter, validity: Uint8Array, body: BlockBody, entry: Buffer): void {
  const validityBytes = validity.includes(0) ? aligned(validity.length / 8) : 0;
  let nullCount = 0;
  const region = file.add(validityBytes + body.byteLength, (target) => {
    for (let row = 0; validityBytes > 0 && row < validity.length; row++) {
      target[row >> 3] |= validity[row] << (row & 7);
      nullCount += 1 - validity[row];
    }
    body.fill(target.subarray(validityBytes));
  });
  entry.writeBigInt64LE(body.range?.min ?? 0n, BlockEntry.min);
  entry.writeBigInt64LE(body.range?.max ?? 0n, BlockEntry.max);
  entry.writeBigInt64LE(BigInt(body.step ?? 1), BlockEntry.step);
  entry.writeUInt32LE(body.width ?? 0, BlockEntry.width);
  entry.writeUInt32LE(nullCount, BlockEntry.nullCount);
  entry.writeUInt32LE(region.offset, BlockEntry.offset);
  entry.writeUInt32LE(region.byteLength, BlockEntry.byteLength);
  entry.writeUInt32LE(region.checksum, BlockEntry.checksum);
}

function spanning(left: Range | undefined, right: Range | undefined): Range | undefined {
  if (!left || !right) return left ?? right;
  const [min, , , max] = BigInt64Array.of(left.min, left.max, right.min, right.max).sort();
  return { min, max };
}

/** Room for one block's integers, for columns that hold their values in another form. */
export const blockWords: Words = new Int32Array(2 * BLOCK_ROWS);
const distances = new Float64Array(BLOCK_ROWS);
const NARROW_ARRAYS = [Uint8Array, Uint16Array, Uint32Array] as const;

/** The narrowest form of one block's integers. It must be filled before the next one is made. */
export function integerBody(words: Words, validity: Uint8Array): BlockBody {
  const rowCount = validity.length;
  if (!validity.includes(1)) return { byteLength: 0, fill() {} };
  const [minRow, maxRow] = extremeRows(words, validity);
  const integers = asBigIntegers(words);
  const range = { min: integers[minRow], max: integers[maxRow] };
  if (range.min === range.max) return { range, byteLength: 0, fill() {} };

  const lowBits = measureDistances(words, validity, minRow);
  const isExact = distances[maxRow] < 2 ** 53 || (lowBits & BITS_BEYOND_DOUBLE) === 0;
  const step = isExact ? commonStep(rowCount, distances[maxRow]) : 1;
  const Narrow = NARROW_ARRAYS.find((array) => distances[maxRow] / step < 256 ** array.BYTES_PER_ELEMENT);
  if (!Narrow || step >= 2 ** 63) {
    return { range, width: 8, byteLength: 8 * rowCount, fill: (target) => fillWide(target, words, validity, minRow) };
  }
  const width = Narrow.BYTES_PER_ELEMENT;
  const fill = (target: Buffer) => {
    for (let row = 0; step !== 1 && row < rowCount; row++) distances[row] /= step;
    new Narrow(target.buffer as ArrayBuffer, target.byteOffset, rowCount).set(distances.subarray(0, rowCount));
  };
  return { range, step, width, byteLength: width * rowCount, fill };
}

function extremeRows(words: Words, validity: Uint8Array): [number, number] {
  let minRow = validity.indexOf(1);
  let maxRow = minRow;
  for (let row = minRow + 1; row < validity.length; row++) {
    if (validity[row] === 0) continue;
    if (isLess(words, row, minRow)) minRow = row;
    else if (isLess(words, maxRow, row)) maxRow = row;
  }
  return [minRow, maxRow];
}

function isLess(words: Words, left: number, right: number): boolean {
  const leftHigh = words[2 * left + 1];
  const rightHigh = words[2 * right + 1];
  return leftHigh === rightHigh ? words[2 * left] >>> 0 < words[2 * right] >>> 0 : leftHigh < rightHigh;
}

/** Sets `distances` to how far each row lies above the least. Returns the low bits in which any of them differs. */
function measureDistances(words: Words, validity: Uint8Array, minRow: number): number {
  const minLow = words[2 * minRow];
  const minHigh = words[2 * minRow + 1];
  let lowBits = 0;
  for (let row = 0; row < validity.length; row++) {
    if (validity[row] === 0) {
      distances[row] = 0;
      continue;
    }
    distances[row] = (words[2 * row + 1] - minHigh) * WORD + ((words[2 * row] >>> 0) - (minLow >>> 0));
    lowBits |= words[2 * row] ^ minLow;
  }
  return lowBits;
}

/** The greatest common divisor of `distances`. */
function commonStep(rowCount: number, largest: number): number {
  let step = largest;
  for (let row = 0; row < rowCount && step > 1; row++) {
    let rest = distances[row];
    // Dividing is several times quicker than `%` on doubles, and nearly every row is a multiple.
    if (Math.floor(rest / step) * step === rest) continue;
    while (rest !== 0) [step, rest] = [rest, step % rest];
  }
  return step;
}

function fillWide(target: Buffer, words: Words, validity: Uint8Array, minRow: number): void {
  const numbers = new Int32Array(target.buffer, target.byteOffset, 2 * validity.length);
  const minLow = words[2 * minRow] >>> 0;
  const minHigh = words[2 * minRow + 1];
  for (let row = 0; row < validity.length; row++) {
    if (validity[row] === 0) continue;
    const low = (words[2 * row] >>> 0) - minLow;
    numbers[2 * row] = low;
    numbers[2 * row + 1] = words[2 * row + 1] - minHigh - (low < 0 ? 1 : 0);
  }
}
