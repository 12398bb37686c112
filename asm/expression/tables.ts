// Tables that hold a formula's result for each value of its input.
import { get, isValid, put } from "../common/vector";

export function countFrom(first: i64, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<i64>(target, row, first + <i64>row);
}

/** The entry for each integer. A row that is NULL, or whose value means nothing, gets the last. */
export function entriesOf(values: usize, validity: usize, count: usize, first: i64, last: u32, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const entry = min<u64>(get<i64>(values, row) - first, last);
    put<u64>(target, row, select<u64>(entry, last, isValid(validity, row)));
  }
}

function narrow<Entry>(table: usize, count: usize): void {
  for (let entry: usize = 0; entry < count; entry++) put<Entry>(table, entry, <Entry>get<u64>(table, entry));
}

/** Packs i64 entries in place. */
export function narrowEntries(entryBytes: u32, table: usize, count: usize): void {
  if (entryBytes === 1) narrow<u8>(table, count);
  else if (entryBytes === 2) narrow<u16>(table, count);
  else narrow<u32>(table, count);
}

function read<Entry>(table: usize, entries: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<u64>(target, row, get<Entry>(table, <usize>get<u64>(entries, row)));
}

export function readNarrowEntries(entryBytes: u32, table: usize, entries: usize, count: usize, target: usize): void {
  if (entryBytes === 1) read<u8>(table, entries, count, target);
  else if (entryBytes === 2) read<u16>(table, entries, count, target);
  else read<u32>(table, entries, count, target);
}
