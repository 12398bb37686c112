// The fields of a block's directory entry.

// @inline
export function minOf(entry: usize): i64 {
  return load<i64>(entry, 0);
}

// @inline
export function maxOf(entry: usize): i64 {
  return load<i64>(entry, 8);
}

// @inline
export function stepOf(entry: usize): u64 {
  return load<u64>(entry, 16);
}

// @inline
export function widthOf(entry: usize): u32 {
  return load<u32>(entry, 24);
}
