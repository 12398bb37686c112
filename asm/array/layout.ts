// Reads the bytes of an ARRAY: a u32 count, a validity byte for each element, then the elements.
// The type parameter of a kernel is its element: u8 for a boolean, i64, f64, or u32 for bytes, which start with their length.
// Bytes that are to be ordered as text are i32.
import { mix } from "../common/hash";
import { inTextOrder } from "../common/text-order";
import { orderedBits } from "../common/vector";
import { bytesOf, firstDifference, VIEW_BYTES, viewAt, writeView } from "../common/view";

export const LENGTH_BYTES: usize = 4;
const EACH_BYTE: u64 = 0x0101010101010101;

// @inline
export function isBytes<T>(): bool {
  return sizeof<T>() === LENGTH_BYTES;
}

// @inline
export function arrayAt(views: usize, row: usize): usize {
  return bytesOf(viewAt(views, row));
}

// @inline
export function countOf(array: usize): usize {
  return <usize>load<u32>(array);
}

// @inline
export function validityOf(array: usize): usize {
  return array + LENGTH_BYTES;
}

// @inline
export function isPresent(array: usize, index: usize): bool {
  return load<u8>(validityOf(array) + index) !== 0;
}

// @inline
export function firstElement(array: usize): usize {
  return validityOf(array) + countOf(array);
}

// @inline
export function sizeOf<T>(element: usize): usize {
  return isBytes<T>() ? LENGTH_BYTES + <usize>load<u32>(element) : sizeof<T>();
}

// @inline
export function elementAt<T>(array: usize, index: usize): usize {
  if (!isBytes<T>()) return firstElement(array) + index * sizeof<T>();
  let element = firstElement(array);
  for (let skipped: usize = 0; skipped < index; skipped++) element += sizeOf<T>(element);
  return element;
}

/** Arrays are mostly short and differ in length, so kernels take this many elements between branches. */
export const STRIDE: usize = 4;

/** The validity bytes of a stride, with zeros past the end. */
// @inline
export function presenceAt(array: usize, index: usize): u32 {
  const bitCount = 8 * <u64>min(countOf(array) - index, STRIDE);
  return load<u32>(validityOf(array) + index) & <u32>(((<u64>1) << bitCount) - 1);
}

/** How many elements are not NULL. */
// @inline
export function presentCount(array: usize): usize {
  let present: usize = 0;
  let index: usize = 0;
  // Multiplying adds the bytes up in the highest one.
  for (; index + 8 < countOf(array); index += 8)
    present += <usize>((load<u64>(validityOf(array) + index) * EACH_BYTE) >> 56);
  const spareBits = 4 * <u64>(8 - (countOf(array) - index));
  return present + <usize>((((load<u64>(validityOf(array) + index) << spareBits) << spareBits) * EACH_BYTE) >> 56);
}

/** Where a row's value is in a vector of this kind. */
// @inline
export function slotOf<T>(values: usize, row: usize): usize {
  return values + row * (isBytes<T>() ? VIEW_BYTES : sizeof<T>());
}

// @inline
export function copyToSlot<T>(slot: usize, element: usize): void {
  if (isBytes<T>()) writeView(slot, element + LENGTH_BYTES, load<u32>(element));
  else store<T>(slot, load<T>(element));
}

/** Makes the slot of a NULL row safe to follow. */
// @inline
export function clearSlot<T>(slot: usize): void {
  if (isBytes<T>()) v128.store(slot, i64x2.splat(0));
  else store<T>(slot, <T>0);
}

/** An integer that orders and equates as the number does. */
// @inline
export function keyOf<T>(number: usize): i64 {
  return isFloat<T>() ? orderedBits(load<f64>(number)) : <i64>load<T>(number);
}

/** Undoes `keyOf`. */
// @inline
export function bitsOf<T>(key: i64): i64 {
  return isFloat<T>() ? key ^ ((key >> 63) >>> 1) : key;
}

/** -1, 0 or 1. */
// @inline
export function compareElements<T>(left: usize, right: usize): i32 {
  if (isBytes<T>()) return compareBytes<T>(left, right + LENGTH_BYTES, load<u32>(right));
  return compareKeys(keyOf<T>(left), keyOf<T>(right));
}

// @inline
export function compareToSlot<T>(element: usize, slot: usize): i32 {
  if (isBytes<T>()) return compareBytes<T>(element, bytesOf(slot), load<u32>(slot));
  return compareElements<T>(element, slot);
}

// @inline
export function hashElement<T>(element: usize): u64 {
  if (!isBytes<T>()) return mix(0, <u64>keyOf<T>(element));
  const size = sizeOf<T>(element);
  let hash: u64 = 0;
  let offset: usize = 0;
  for (; offset + 8 <= size; offset += 8) hash = mix(hash, load<u64>(element + offset));
  const tailMask = ((<u64>1) << (<u64>(size - offset) * 8)) - 1;
  return mix(hash, load<u64>(element + offset) & tailMask);
}

// @inline
function compareKeys(left: i64, right: i64): i32 {
  return <i32>(left > right) - <i32>(left < right);
}

// @inline
function compareBytes<T>(element: usize, bytes: usize, length: u32): i32 {
  const content = element + LENGTH_BYTES;
  const shared = <usize>min(load<u32>(element), length);
  const offset = firstDifference(content, bytes, shared);
  if (offset >= shared) return compareKeys(load<u32>(element), length);
  const left = load<u8>(content + offset);
  const right = load<u8>(bytes + offset);
  return isSigned<T>() ? compareKeys(inTextOrder(left), inTextOrder(right)) : compareKeys(left, right);
}
