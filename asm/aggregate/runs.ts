// Runs: group rows side by side, in the order of their partitions. A row holds its hash, whose top bits say which.
import { stateOf } from "../common/states";
import { get, put } from "../common/vector";
import { bytesOf, copyLongBytes, lengthOf } from "../common/view";

/** Lists rows by partition, and writes where each of the `2 ** bits` starts in that list, and then its end. */
export function orderByPartition(
  rows: usize,
  hashOffset: usize,
  count: usize,
  bits: u32,
  starts: usize,
  ordered: usize,
): void {
  const partitionCount = <usize>(1 << bits);
  memory.fill(starts, 0, 4 * (partitionCount + 1));
  const ends = starts + 4;
  for (let row: usize = 0; row < count; row++) {
    const partition = load<u32>(stateOf(rows, row, hashOffset)) >>> (32 - bits);
    put<u32>(ends, partition, get<u32>(ends, partition) + 1);
  }
  // Each partition's end begins at its start, and gets there as its rows are placed.
  let total: u32 = 0;
  for (let partition: usize = 0; partition < partitionCount; partition++) {
    const size = get<u32>(ends, partition);
    put<u32>(ends, partition, total);
    total += size;
  }
  for (let row: usize = 0; row < count; row++) {
    const partition = load<u32>(stateOf(rows, row, hashOffset)) >>> (32 - bits);
    const place = get<u32>(ends, partition);
    put<u32>(ordered, place, get<u32>(rows, row));
    put<u32>(ends, partition, place + 1);
  }
}

/** Copies the listed rows to lie side by side. */
export function copyRows(rows: usize, rowBytes: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) copyLongBytes(target + row * rowBytes, get<u32>(rows, row), rowBytes);
}

/** Lists the addresses and hashes of rows that lie side by side. */
export function listRun(
  first: usize,
  rowBytes: usize,
  hashOffset: usize,
  count: usize,
  rows: usize,
  hashes: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    put<u32>(rows, row, first);
    put<u32>(hashes, row, load<u32>(first + hashOffset));
    first += rowBytes;
  }
}

/** Reads the bytes of a view in each row, so that they come into the cache in order, and not one by one on demand. */
export function touchBytes(rows: usize, offset: usize, count: usize): u32 {
  let sink: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    const view = stateOf(rows, row, offset);
    sink += load<u8>(bytesOf(view)) + load<u8>(bytesOf(view) + lengthOf(view));
  }
  return sink;
}
