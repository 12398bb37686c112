// Counts UTF-16 units in UTF-8, quickly where the text is ASCII.
import { get, put } from "../common/vector";
import { bytesOf, INLINE_BYTES_MAX, lengthOf, viewAt } from "../common/view";

const HIGH_BITS: u64 = 0x8080808080808080;

// @inline
export function isAscii(view: usize): bool {
  const length = <usize>lengthOf(view);
  if (length <= INLINE_BYTES_MAX) return ((<u64>load<u32>(view, 4) | load<u64>(view, 8)) & HIGH_BITS) === 0;
  const bytes = <usize>load<u32>(view, 8);
  if (length < 16) return ((load<u64>(bytes) | load<u64>(bytes + length - 8)) & HIGH_BITS) === 0;
  // Loads that overlap spare a mask, and for most strings a loop whose end is hard to predict.
  const last = length - 16;
  let seen = v128.or(v128.or(v128.load(bytes), v128.load(bytes + last)), v128.load(bytes + min<usize>(last, 16)));
  seen = v128.or(seen, v128.or(v128.load(bytes + min<usize>(last, 32)), v128.load(bytes + min<usize>(last, 48))));
  for (let offset: usize = 64; offset < last; offset += 16) seen = v128.or(seen, v128.load(bytes + offset));
  return ((i64x2.extract_lane(seen, 0) | i64x2.extract_lane(seen, 1)) & HIGH_BITS) === 0;
}

// @inline
function isContinuation(byte: u32): bool {
  return (byte & 0xc0) === 0x80;
}

/** Of the character that begins with `byte`. */
// @inline
export function widthOf(byte: u32): usize {
  return byte < 0xc0 ? 1 : <usize>clz(~(byte << 24));
}

// @inline
export function codePointAt(place: usize, width: usize): u32 {
  let codePoint = <u32>load<u8>(place);
  if (width > 1) codePoint &= 0x7f >> <u32>width;
  for (let offset: usize = 1; offset < width; offset++)
    codePoint = (codePoint << 6) | (load<u8>(place + offset) & 0x3f);
  return codePoint;
}

/** For a text that is not empty. */
// @inline
export function lastCharacter(start: usize, end: usize): usize {
  let last = end - 1;
  while (last > start && isContinuation(load<u8>(last))) last--;
  return last;
}

export function countUnits(bytes: usize, length: usize): usize {
  let units = length;
  for (let offset: usize = 0; offset < length; offset += 8) {
    const word = load<u64>(bytes + offset) << (8 * <u64>(8 - min<usize>(length - offset, 8)));
    if ((word & HIGH_BITS) === 0) continue;
    const continuations = word & ~(word << 1) & HIGH_BITS;
    const pairs = word & (word << 1) & (word << 2) & (word << 3) & HIGH_BITS;
    units += <usize>(popcnt(pairs) - popcnt(continuations));
  }
  return units;
}

// @inline
export function unitsOf(view: usize): usize {
  return isAscii(view) ? lengthOf(view) : countUnits(bytesOf(view), lengthOf(view));
}

/** The offset of the first character that begins at or after `unit`, so no character is ever cut in two. */
// @inline
export function offsetOfUnit(bytes: usize, length: usize, unit: i64): usize {
  const wanted = <usize>min<i64>(max<i64>(unit, 0), <i64>length);
  let offset: usize = 0;
  while (offset < wanted && (load<u64>(bytes + offset) & HIGH_BITS) === 0) offset += 8;
  if (offset >= wanted) return wanted;
  for (let units = offset; units < wanted && offset < length; ) {
    const width = widthOf(load<u8>(bytes + offset));
    offset += width;
    units += 1 + usize(width === 4);
  }
  return min(offset, length);
}

export function lengths(rowCount: usize, result: usize, views: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<u64>(result, row, unitsOf(viewAt(views, row)));
}

export function byteLengths(rowCount: usize, result: usize, views: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<u64>(result, row, lengthOf(viewAt(views, row)));
}

export function codePointCounts(rowCount: usize, result: usize, views: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const view = viewAt(views, row);
    const length = <usize>lengthOf(view);
    let count = length;
    if (!isAscii(view)) {
      for (let offset: usize = 0; offset < length; offset++)
        count -= usize(isContinuation(load<u8>(bytesOf(view) + offset)));
    }
    put<u64>(result, row, count);
  }
}

/** Clears the marks of the rows that are ASCII. */
export function keepNonAscii(rowCount: usize, marks: usize, views: usize): void {
  for (let row: usize = 0; row < rowCount; row++)
    put<bool>(marks, row, get<bool>(marks, row) && !isAscii(viewAt(views, row)));
}

export function firstCodePoints(rowCount: usize, result: usize, views: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    // Every view holds its first four bytes, or zeros.
    const prefix = viewAt(views, row) + 4;
    put<u64>(result, row, codePointAt(prefix, widthOf(load<u8>(prefix))));
  }
}
