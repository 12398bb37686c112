// Build rows as narrow columns, in which each key has a place. Places count from 1, and 0 stands for an absent key.
import { get, put } from "../common/vector";
import { placeOf } from "./dense";

/** Writes each key's place. With `ranks` 0, every key of the range is there. */
export function findPlaces(
  bitmap: usize,
  ranks: usize,
  first: i64,
  bitCount: u32,
  values: usize,
  count: usize,
  places: usize,
): void {
  if (ranks !== 0) {
    for (let row: usize = 0; row < count; row++) {
      put<u32>(places, row, placeOf(bitmap, ranks, <u32>min<u64>(get<i64>(values, row) - first, bitCount)));
    }
    return;
  }
  const firsts = i64x2.splat(first);
  const bitCounts = i32x4.splat(bitCount);
  for (const end = places + 4 * count; places < end; places += 16) {
    const left = i64x2.sub(v128.load(values), firsts);
    const right = i64x2.sub(v128.load(values, 16), firsts);
    const lows = i32x4.shuffle(left, right, 0, 2, 4, 6);
    const isInRange = v128.and(
      i32x4.lt_u(lows, bitCounts),
      i32x4.eq(i32x4.shuffle(left, right, 1, 3, 5, 7), i32x4.splat(0)),
    );
    v128.store(places, v128.and(i32x4.add(lows, i32x4.splat(1)), isInRange));
    values += 32;
  }
}

function write<Stored>(values: usize, first: i64, places: usize, count: usize, column: usize): void {
  for (let row: usize = 0; row < count; row++) {
    put<Stored>(column, get<u32>(places, row), <Stored>(get<i64>(values, row) - first));
  }
}

/** Stores integers, less `first`, in `width` bytes each. */
export function writeNarrow(width: u32, values: usize, first: i64, places: usize, count: usize, column: usize): void {
  if (width === 1) write<u8>(values, first, places, count, column);
  else if (width === 2) write<u16>(values, first, places, count, column);
  else write<u32>(values, first, places, count, column);
}

function read<Stored>(column: usize, first: i64, places: usize, count: usize, values: usize): void {
  const end = places + 4 * count;
  for (; places + 16 <= end; places += 16) {
    store<i64>(values, first + <i64>get<Stored>(column, load<u32>(places)));
    store<i64>(values, first + <i64>get<Stored>(column, load<u32>(places, 4)), 8);
    store<i64>(values, first + <i64>get<Stored>(column, load<u32>(places, 8)), 16);
    store<i64>(values, first + <i64>get<Stored>(column, load<u32>(places, 12)), 24);
    values += 32;
  }
  for (; places < end; places += 4) {
    store<i64>(values, first + <i64>get<Stored>(column, load<u32>(places)));
    values += 8;
  }
}

export function readNarrow(width: u32, column: usize, first: i64, places: usize, count: usize, values: usize): void {
  if (width === 1) read<u8>(column, first, places, count, values);
  else if (width === 2) read<u16>(column, first, places, count, values);
  else read<u32>(column, first, places, count, values);
}
