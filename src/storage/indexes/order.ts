// Puts a column's rows in the order of their keys, and writes that order as an index.
import { blockWords, integerBody, type Words, writeBlocks } from "../blocks.ts";
import type { EncodedColumn } from "../buffers/column-buffer.ts";
import type { ColumnLayout, ContainerWriter } from "../container.ts";
import { BLOCK_ROWS } from "../format.ts";

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;
const SIGN_BIT = 1 << 31;

/** A key for each row. That of a NULL row means nothing. */
export function keysOf(column: EncodedColumn, validity: Uint8Array): Words {
  const keys = new Int32Array(2 * validity.length);
  for (let firstRow = 0; firstRow < validity.length; firstRow += BLOCK_ROWS) {
    const blockValidity = validity.subarray(firstRow, firstRow + BLOCK_ROWS);
    keys.set(column.integersAt(firstRow, blockValidity).subarray(0, 2 * blockValidity.length), 2 * firstRow);
  }
  return keys;
}

/** The rows whose validity is `wanted`. */
export function rowsWith(validity: Uint8Array, wanted: 0 | 1): Uint32Array {
  const rows = new Uint32Array(validity.length);
  let count = 0;
  for (let row = 0; row < validity.length; row++) {
    if (validity[row] === wanted) rows[count++] = row;
  }
  return rows.subarray(0, count);
}

/** A stable radix sort, which takes over `unsorted`. It skips the digits in which no two keys differ. */
export function sortedByKey(unsorted: Uint32Array, keys: Words): Uint32Array {
  let rows = unsorted;
  let spare: Uint32Array = new Uint32Array(rows.length);
  for (const half of [0, 1]) {
    let differing = 0;
    for (let index = 0; index < rows.length; index++)
      differing |= keys[2 * rows[index] + half] ^ keys[2 * rows[0] + half];
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      if (((differing >>> shift) & DIGIT_MASK) === 0) continue;
      distribute(rows, spare, keys.subarray(half), half === 1 ? SIGN_BIT : 0, shift);
      [rows, spare] = [spare, rows];
    }
  }
  return rows;
}

function distribute(rows: Uint32Array, target: Uint32Array, words: Words, flip: number, shift: number): void {
  const starts = new Uint32Array(DIGIT_MASK + 2);
  const digits = new Uint16Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    digits[index] = ((words[2 * rows[index]] ^ flip) >>> shift) & DIGIT_MASK;
    starts[digits[index] + 1]++;
  }
  for (let digit = 0; digit < DIGIT_MASK; digit++) starts[digit + 1] += starts[digit];
  for (let index = 0; index < rows.length; index++) target[starts[digits[index]]++] = rows[index];
}

export function writeOrder(file: ContainerWriter, keys: Words, validity: Uint8Array): ColumnLayout["order"] {
  const rows = sortedByKey(rowsWith(validity, 1), keys);
  const write = (wordOf: (row: number, half: number) => number) =>
    writeBlocks(file, new Uint8Array(rows.length).fill(1), (first, present) => {
      for (let word = 0; word < 2 * present.length; word++)
        blockWords[word] = wordOf(rows[first + (word >> 1)], word & 1);
      return integerBody(blockWords, present);
    }).directory;
  return {
    count: rows.length,
    keys: write((row, half) => keys[2 * row + half]),
    rows: write((row, half) => (half === 0 ? row : 0)),
  };
}
