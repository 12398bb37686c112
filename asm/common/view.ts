// A view is 16 bytes that stand for a string: its u32 length, then either all of it, padded with zeros,
// or its first four bytes, a pointer to all of it, and a zero u32. Reading 16 bytes past a string is safe.

export const VIEW_BYTES: usize = 16;
export const INLINE_BYTES_MAX: u32 = 12;

// @inline
export function viewAt(views: usize, row: usize): usize {
  return views + row * VIEW_BYTES;
}

// @inline
export function lengthOf(view: usize): u32 {
  return load<u32>(view);
}

/** The bytes of a short string are in the view itself, so they move when it does. */
// @inline
export function bytesOf(view: usize): usize {
  return select<usize>(view + 4, load<u32>(view, 8), lengthOf(view) <= INLINE_BYTES_MAX);
}

/** Copies a short string into the view, and points at a long one where it is. */
// @inline
export function writeView(view: usize, bytes: usize, length: u32): void {
  if (length <= INLINE_BYTES_MAX) {
    const positions = i8x16(-4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
    const content = v128.and(v128.load(bytes - 4), i8x16.lt_s(positions, i8x16.splat(<i8>length)));
    v128.store(view, i32x4.replace_lane(content, 0, length));
  } else {
    store<u64>(view, <u64>length | ((<u64>load<u32>(bytes)) << 32));
    store<u64>(view, <u64>bytes, 8);
  }
}

/** May write up to 15 bytes past the end. For short strings this beats `memory.copy`, which is a call. */
// @inline
export function copyBytes(target: usize, source: usize, length: usize): void {
  for (let offset: usize = 0; offset < length; offset += 16) {
    v128.store(target + offset, v128.load(source + offset));
  }
}

/** The same, but may read and write up to 31 bytes past the end. Its fewer turns are easier to predict. */
// @inline
export function copyLongBytes(target: usize, source: usize, length: usize): void {
  for (let offset: usize = 0; offset < length; offset += 32) {
    v128.store(target + offset, v128.load(source + offset));
    v128.store(target + offset, v128.load(source + offset, 16), 16);
  }
}

/** The offset of the first byte that differs, or at least `length` if none does. */
// @inline
export function firstDifference(left: usize, right: usize, length: usize): usize {
  let offset: usize = 0;
  for (; offset < length; offset += 8) {
    const difference = load<u64>(left + offset) ^ load<u64>(right + offset);
    if (difference !== 0) return offset + <usize>(ctz(difference) >> 3);
  }
  return offset;
}

/** For strings of at least eight bytes. Long steps with no early end make the number of turns easier to predict. */
// @inline
function longBytesEqual(left: usize, right: usize, length: usize): bool {
  if (length < 16) {
    return (
      ((load<u64>(left) ^ load<u64>(right)) | (load<u64>(left + length - 8) ^ load<u64>(right + length - 8))) === 0
    );
  }
  const last = length - 16;
  let differences = i64x2.splat(0);
  for (let offset: usize = 0; offset < length; offset += 32) {
    const first = min(offset, last);
    const second = min(offset + 16, last);
    differences = v128.or(differences, v128.xor(v128.load(left + first), v128.load(right + first)));
    differences = v128.or(differences, v128.xor(v128.load(left + second), v128.load(right + second)));
  }
  return !v128.any_true(differences);
}

// @inline
export function viewsEqual(left: usize, right: usize): bool {
  if (load<u64>(left) !== load<u64>(right)) return false;
  const length = <usize>lengthOf(left);
  if (length <= INLINE_BYTES_MAX) return load<u64>(left, 8) === load<u64>(right, 8);
  return longBytesEqual(load<u32>(left, 8), load<u32>(right, 8), length);
}

/** Negative, zero or positive, in byte order. */
// @inline
export function compareViews(left: usize, right: usize): i32 {
  const leftPrefix = load<u32>(left, 4);
  const rightPrefix = load<u32>(right, 4);
  if (leftPrefix !== rightPrefix) return bswap(leftPrefix) < bswap(rightPrefix) ? -1 : 1;
  const leftBytes = bytesOf(left);
  const rightBytes = bytesOf(right);
  const shared = <usize>min(lengthOf(left), lengthOf(right));
  const offset = firstDifference(leftBytes, rightBytes, shared);
  if (offset < shared) return <i32>load<u8>(leftBytes + offset) - <i32>load<u8>(rightBytes + offset);
  return <i32>lengthOf(left) - <i32>lengthOf(right);
}
