// Copies between vectors, by lists of row numbers or by masks.
import { get, put } from "../common/vector";

/** The compiler unrolls nothing, and with one row a turn the loop would cost as much as its work. */
function gather<T, Index>(source: usize, rows: usize, count: usize, target: usize): void {
  const end = rows + count * sizeof<Index>();
  for (; rows + 4 * sizeof<Index>() <= end; rows += 4 * sizeof<Index>()) {
    store<T>(target, get<T>(source, load<u32>(rows)));
    store<T>(target, get<T>(source, load<u32>(rows, sizeof<Index>())), sizeof<T>());
    store<T>(target, get<T>(source, load<u32>(rows, 2 * sizeof<Index>())), 2 * sizeof<T>());
    store<T>(target, get<T>(source, load<u32>(rows, 3 * sizeof<Index>())), 3 * sizeof<T>());
    target += 4 * sizeof<T>();
  }
  for (; rows < end; rows += sizeof<Index>()) {
    store<T>(target, get<T>(source, load<u32>(rows)));
    target += sizeof<T>();
  }
}

function gatherByWidth<Index>(width: u32, source: usize, rows: usize, count: usize, target: usize): void {
  if (width === 1) gather<u8, Index>(source, rows, count, target);
  else if (width === 4) gather<u32, Index>(source, rows, count, target);
  else if (width === 8) gather<u64, Index>(source, rows, count, target);
  else gather<v128, Index>(source, rows, count, target);
}

/** `target[i] = source[rows[i]]`, for u32 row numbers and values of `width` bytes. */
export function gatherRows(width: u32, source: usize, rows: usize, count: usize, target: usize): void {
  gatherByWidth<u32>(width, source, rows, count, target);
}

/** The same, by a vector of dictionary codes. */
export function gatherCodes(width: u32, source: usize, codes: usize, count: usize, target: usize): void {
  gatherByWidth<u64>(width, source, codes, count, target);
}

function scatter<T>(source: usize, rows: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    put<T>(target, get<u32>(rows, row), get<T>(source, row));
  }
}

/** `target[rows[i]] = source[i]`. */
export function scatterRows(width: u32, source: usize, rows: usize, count: usize, target: usize): void {
  if (width === 1) scatter<u8>(source, rows, count, target);
  else if (width === 4) scatter<u32>(source, rows, count, target);
  else if (width === 8) scatter<u64>(source, rows, count, target);
  else scatter<v128>(source, rows, count, target);
}

function blend<T>(source: usize, mask: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    // Choosing an address leaves no branch to mispredict.
    put<T>(target, row, get<T>(select<usize>(source, target, get<u8>(mask, row)), row));
  }
}

function blendWords(source: usize, mask: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 4) {
    const lanes = i32x4.neg(i32x4.extend_low_i16x8_u(v128.load8x8_u(mask + row)));
    const from = source + 8 * row;
    const to = target + 8 * row;
    v128.store(to, v128.bitselect(v128.load(from), v128.load(to), i64x2.extend_low_i32x4_s(lanes)));
    v128.store(to, v128.bitselect(v128.load(from, 16), v128.load(to, 16), i64x2.extend_high_i32x4_s(lanes)), 16);
  }
}

/** `target[i] = source[i]` where the mask is set. */
export function blendRows(width: u32, source: usize, mask: usize, count: usize, target: usize): void {
  if (width === 1) blend<u8>(source, mask, count, target);
  else if (width === 8) blendWords(source, mask, count, target);
  else blend<v128>(source, mask, count, target);
}

/** Fills `target` with copies of the value at `source`. */
export function repeatValue(width: u32, source: usize, count: usize, target: usize): void {
  let pattern = v128.load(source);
  if (width === 1) pattern = v128.load8_splat(source);
  if (width === 4) pattern = v128.load32_splat(source);
  if (width === 8) pattern = v128.load64_splat(source);
  for (let offset: usize = 0; offset < count * width; offset += 16) {
    v128.store(target + offset, pattern);
  }
}

/** Writes the u32 numbers `first`, `first + step`, ...: row numbers, or the addresses of adjacent rows. */
export function sequence(first: u32, step: u32, count: usize, target: usize): void {
  let numbers = i32x4.add(i32x4.splat(first), i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(step)));
  const advance = i32x4.splat(4 * step);
  for (let row: usize = 0; row < count; row += 4) {
    v128.store(target + row * 4, numbers);
    numbers = i32x4.add(numbers, advance);
  }
}
