// What Arrow's buffers need beyond those that cross between stages. `src/columns/codec.ts` lays out arrays and maps.
import { get, isValid, put } from "../common/vector";
import { bytesOf, VIEW_BYTES, viewAt, writeView } from "../common/view";

const LENGTH_BYTES: u32 = 4;

export function countNulls(validity: usize, count: usize): u32 {
  let nullCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) nullCount += 1 - <u32>get<u8>(validity, row);
  return nullCount;
}

/** Copies values, with zeros for NULL rows: what those hold is arbitrary, and is not the client's to see. */
export function blankNulls(values: usize, validity: usize, count: usize, width: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const mask = i8x16.splat(-get<i8>(validity, row));
    v128.store(target + row * width, v128.and(v128.load(values + row * width), mask));
  }
}

export function narrowDoubles(values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) put<f32>(target, row, <f32>get<f64>(values, row));
}

export function widenDecimals(values: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row++) {
    put<i64>(target, 2 * row, get<i64>(values, row));
    put<i64>(target, 2 * row + 1, get<i64>(values, row) >> 63);
  }
}

/** Writes `count + 1` offsets, and returns the last. It is a double, as repeats may add up past 32 bits. */
export function listOffsets(arrays: usize, validity: usize, count: usize, offsets: usize): f64 {
  let end: u64 = 0;
  put<u32>(offsets, 0, 0);
  for (let row: usize = 0; row < count; row++) {
    if (isValid(validity, row)) end += load<u32>(bytesOf(viewAt(arrays, row)));
    put<u32>(offsets, row + 1, <u32>end);
  }
  return <f64>end;
}

/** Makes one vector of all the arrays' elements, each `width` bytes wide in it. */
export function listElements(
  arrays: usize,
  validity: usize,
  count: usize,
  width: usize,
  elements: usize,
  elementValidity: usize,
): void {
  let written: usize = 0;
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const array = bytesOf(viewAt(arrays, row));
    const length = <usize>load<u32>(array);
    const first = array + LENGTH_BYTES + length;
    memory.copy(elementValidity + written, array + LENGTH_BYTES, length);
    if (width === VIEW_BYTES) writeViews(first, length, viewAt(elements, written));
    else memory.copy(elements + written * width, first, length * width);
    written += length;
  }
}

function writeViews(first: usize, count: usize, views: usize): void {
  let element = first;
  for (let index: usize = 0; index < count; index++) {
    writeView(viewAt(views, index), element + LENGTH_BYTES, load<u32>(element));
    element += LENGTH_BYTES + load<u32>(element);
  }
}

/** Views each map as an array of keys and an array of values. */
export function splitMaps(maps: usize, validity: usize, count: usize, keys: usize, values: usize): void {
  for (let row: usize = 0; row < count; row++) {
    if (!isValid(validity, row)) continue;
    const view = viewAt(maps, row);
    const keysStart = bytesOf(view) + LENGTH_BYTES;
    const keyBytes = load<u32>(bytesOf(view));
    writeView(viewAt(keys, row), keysStart, keyBytes);
    writeView(viewAt(values, row), keysStart + keyBytes, load<u32>(view) - LENGTH_BYTES - keyBytes);
  }
}
