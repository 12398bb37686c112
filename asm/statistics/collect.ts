// Gathers each group's values in a ring of chunks that grow with it, so that adding never moves a value
// and merging never copies one. A chunk holds elements as an ARRAY does, each after a validity byte if any can be NULL.
import { stateOf } from "../common/states";
import { get, isValid } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, VIEW_BYTES, viewAt, writeView } from "../common/view";
import { take } from "./states";

// The u32s of a state: its last chunk, where that is filled to and where it ends, and the count of elements.
const TAIL = 0;
const CURSOR = 4;
const LIMIT = 8;
const COUNT = 12;

// The u32s of a chunk: the next chunk, which for the last is the first, and where its elements end.
const NEXT = 0;
const END = 4;
const HEADER_BYTES: usize = 8;

const CHUNK_BYTES_MIN: usize = 24;
const CHUNK_ELEMENTS_MAX: usize = 4096;
const LENGTH_BYTES: usize = 4;
/** `copyBytes` writes past its end. */
const OVERRUN_BYTES: usize = 15;

/** `width` is that of the vector's values. */
export function collect(
  width: usize,
  isNullable: bool,
  values: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  if (width === 1) return append<u8>(isNullable, values, validity, rows, offset, first, count, room);
  if (width === 8) return append<u64>(isNullable, values, validity, rows, offset, first, count, room);
  return append<v128>(isNullable, values, validity, rows, offset, first, count, room);
}

function append<T>(
  isNullable: bool,
  values: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  const flagBytes = <usize>isNullable;
  for (let row = first; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const isPresent = isValid(validity, row);
    const length = isVector<T>() && isPresent ? <usize>lengthOf(viewAt(values, row)) : 0;
    const size = flagBytes + (isVector<T>() ? LENGTH_BYTES + length : sizeof<T>());
    const needed = isVector<T>() ? size + OVERRUN_BYTES : size;
    if (needed > load<usize>(state, LIMIT) - load<usize>(state, CURSOR) && !addChunk(state, needed, sizeof<T>(), room))
      return row;
    const cursor = load<usize>(state, CURSOR);
    const element = cursor + flagBytes;
    store<bool>(cursor, isPresent);
    if (isVector<T>()) {
      store<usize>(element, length);
      copyBytes(element + LENGTH_BYTES, bytesOf(viewAt(values, row)), length);
    } else store<T>(element, select<T>(get<T>(values, row), 0, isPresent));
    store<usize>(state, cursor + size, CURSOR);
    store<usize>(state, load<usize>(state, COUNT) + 1, COUNT);
  }
  return count;
}

function addChunk(state: usize, needed: usize, width: usize, room: usize): bool {
  const capacity = max(needed, CHUNK_BYTES_MIN + width * min(load<usize>(state, COUNT), CHUNK_ELEMENTS_MAX));
  const chunk = take(room, HEADER_BYTES + capacity);
  if (chunk === 0) return false;
  store<usize>(chunk, chunk, NEXT);
  extend(state, chunk, chunk + HEADER_BYTES, chunk + HEADER_BYTES + capacity);
  return true;
}

/** Joins the ring that ends with `tail` to the end of the state's own. */
// @inline
function extend(state: usize, tail: usize, cursor: usize, limit: usize): void {
  const oldTail = load<usize>(state, TAIL);
  if (oldTail !== 0) {
    const head = load<usize>(oldTail, NEXT);
    store<usize>(oldTail, load<usize>(tail, NEXT), NEXT);
    store<usize>(oldTail, load<usize>(state, CURSOR), END);
    store<usize>(tail, head, NEXT);
  }
  store<usize>(state, tail, TAIL);
  store<usize>(state, cursor, CURSOR);
  store<usize>(state, limit, LIMIT);
}

export function mergeCollections(rows: usize, offset: usize, count: usize, sources: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const source = stateOf(sources, row, offset);
    if (load<usize>(source, TAIL) === 0) continue;
    extend(state, load<usize>(source, TAIL), load<usize>(source, CURSOR), load<usize>(source, LIMIT));
    store<usize>(state, load<usize>(state, COUNT) + load<usize>(source, COUNT), COUNT);
  }
}

// @inline
function endOf(chunk: usize, state: usize): usize {
  return chunk === load<usize>(state, TAIL) ? load<usize>(state, CURSOR) : load<usize>(chunk, END);
}

/** The first chunk if `chunk` is 0, and 0 after the last. */
// @inline
function chunkAfter(chunk: usize, state: usize): usize {
  const tail = load<usize>(state, TAIL);
  return chunk === tail ? 0 : load<usize>(chunk === 0 ? tail : chunk, NEXT);
}

/** Enough bytes for the states' arrays. A double, as repeated states may add up past 32 bits. */
export function collectedBytes(width: usize, rows: usize, offset: usize, count: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const elementCount = <u64>load<usize>(state, COUNT);
    total += <u64>LENGTH_BYTES + elementCount;
    if (width !== VIEW_BYTES) total += elementCount * <u64>width;
    else {
      for (let chunk = chunkAfter(0, state); chunk !== 0; chunk = chunkAfter(chunk, state)) {
        total += <u64>(endOf(chunk, state) - chunk - HEADER_BYTES);
      }
    }
  }
  return <f64>total;
}

/** Writes each state's ARRAY to `target`, and its view to `out`. */
export function finishCollections(
  width: usize,
  isNullable: bool,
  rows: usize,
  offset: usize,
  count: usize,
  target: usize,
  out: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    store<usize>(target, load<usize>(state, COUNT));
    const end = isNullable ? copyFlagged(width, state, target + LENGTH_BYTES) : copyPlain(state, target + LENGTH_BYTES);
    writeView(viewAt(out, row), target, <u32>(end - target));
    target = end;
  }
}

// @inline
function copyPlain(state: usize, flags: usize): usize {
  const count = load<usize>(state, COUNT);
  for (let index: usize = 0; index < count; index += 16) v128.store(flags + index, i8x16.splat(1));
  let end = flags + count;
  for (let chunk = chunkAfter(0, state); chunk !== 0; chunk = chunkAfter(chunk, state)) {
    const size = endOf(chunk, state) - chunk - HEADER_BYTES;
    copyBytes(end, chunk + HEADER_BYTES, size);
    end += size;
  }
  return end;
}

// @inline
function copyFlagged(width: usize, state: usize, flags: usize): usize {
  let end = flags + load<usize>(state, COUNT);
  for (let chunk = chunkAfter(0, state); chunk !== 0; chunk = chunkAfter(chunk, state)) {
    const chunkEnd = endOf(chunk, state);
    for (let record = chunk + HEADER_BYTES; record < chunkEnd; ) {
      const size = width === VIEW_BYTES ? LENGTH_BYTES + load<usize>(record, 1) : width;
      store<u8>(flags++, load<u8>(record));
      copyBytes(end, record + 1, size);
      end += size;
      record += 1 + size;
    }
  }
  return end;
}
