// The fields of a block's directory entry.

export const BLOCK_ROWS: u32 = 8192;
export const ENTRY_BYTES: usize = 48;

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

// @inline
export function nullCountOf(entry: usize): u32 {
  return load<u32>(entry, 28);
}

// @inline
export function byteLengthOf(entry: usize): u32 {
  return load<u32>(entry, 36);
}
