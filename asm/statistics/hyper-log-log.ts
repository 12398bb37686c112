// HyperLogLog. A sketch starts as a small set of 64-bit hashes, so that a small group is cheap and is counted
// exactly, and turns into 2^bits one-byte registers when the set would outgrow them.

import { mix, mixView } from "../common/hash";
import { stateOf } from "../common/states";
import { get, isValid, orderedBits, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt, writeView } from "../common/view";
import { take } from "./states";

// The u32s of a state: its memory, how many slots the set has or `DENSE`, and how many hashes are in it.
const MEMORY = 0;
const SLOTS = 4;
const COUNT = 8;
const DENSE: usize = <usize>-1;

const SLOTS_MIN: usize = 4;
const SLOTS_GROWTH: usize = 4;
/** However few registers there are, a set may have this many slots. */
const SLOTS_ALWAYS_ALLOWED: usize = 64;
const SEED: u64 = 0x2545f4914f6cdd1d;

/** Writes a u64 for each row, which is 0 only for NULL. */
export function hashForSketch(
  width: usize,
  isDouble: bool,
  values: usize,
  validity: usize,
  count: usize,
  out: usize,
): void {
  if (isDouble) hashAll<f64>(values, validity, count, out);
  else if (width === 1) hashAll<u8>(values, validity, count, out);
  else if (width === 8) hashAll<u64>(values, validity, count, out);
  else hashAll<v128>(values, validity, count, out);
}

function hashAll<T>(values: usize, validity: usize, count: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    let hash: u64;
    if (isVector<T>()) hash = mixView(SEED, viewAt(values, row));
    else if (isFloat<T>()) hash = mix(SEED, <u64>orderedBits(get<f64>(values, row)));
    else hash = mix(SEED, <u64>get<T>(values, row));
    // A table's hash is well mixed only at the top, and a register reads further down.
    put<u64>(out, row, select<u64>(mix(hash >> 32, hash) | 1, 0, isValid(validity, row)));
  }
}

export function addToSketches(
  bits: u32,
  hashes: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  for (let row = first; row < count; row++) {
    if (!add(stateOf(rows, row, offset), get<u64>(hashes, row), bits, room)) return row;
  }
  return count;
}

/** Adding a hash twice does no harm, so a row that ran out of room is simply begun again. */
export function mergeSketches(
  bits: u32,
  sources: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  for (let row = first; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const source = stateOf(sources, row, offset);
    // The larger sketch keeps its memory, and the smaller is added to it.
    if (load<usize>(source, SLOTS) > load<usize>(state, SLOTS)) swap(state, source);
    const memory = load<usize>(source, MEMORY);
    const slotCount = load<usize>(source, SLOTS);
    if (slotCount === DENSE) raiseRegisters(load<usize>(state, MEMORY), memory, bits);
    else {
      for (let slot: usize = 0; slot < slotCount; slot++) {
        if (!add(state, get<u64>(memory, slot), bits, room)) return row;
      }
    }
  }
  return count;
}

/** How many bytes `sketchesToParts` will write. */
export function partBytesOfSketches(bits: u32, rows: usize, offset: usize, count: usize): usize {
  let total: usize = 0;
  for (let row: usize = 0; row < count; row++) total += partBytes(stateOf(rows, row, offset), bits);
  return total;
}

/** Writes each sketch as bytes for another worker: its hashes, or its registers and one more byte to tell them by. */
export function sketchesToParts(bits: u32, rows: usize, offset: usize, count: usize, views: usize, out: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const source = load<usize>(state, MEMORY);
    const slotCount = load<usize>(state, SLOTS);
    const length = partBytes(state, bits);
    if (slotCount === DENSE) {
      memory.copy(out, source, length - 1);
      store<u8>(out + length - 1, 0);
    } else {
      let written: usize = 0;
      for (let slot: usize = 0; slot < slotCount; slot++) {
        if (get<u64>(source, slot) !== 0) put<u64>(out, written++, get<u64>(source, slot));
      }
    }
    writeView(viewAt(views, row), out, <u32>length);
    out += length;
  }
}

export function addSketchParts(
  bits: u32,
  views: usize,
  rows: usize,
  offset: usize,
  first: usize,
  count: usize,
  room: usize,
): usize {
  for (let row = first; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const part = bytesOf(viewAt(views, row));
    const length = <usize>lengthOf(viewAt(views, row));
    if (length % 2 === 1) {
      while (load<usize>(state, SLOTS) !== DENSE) if (!grow(state, bits, room)) return row;
      raiseRegisters(load<usize>(state, MEMORY), part, bits);
    } else {
      for (let index: usize = 0; index < length / sizeof<u64>(); index++) {
        if (!add(state, get<u64>(part, index), bits, room)) return row;
      }
    }
  }
  return count;
}

function partBytes(state: usize, bits: u32): usize {
  return load<usize>(state, SLOTS) === DENSE ? ((<usize>1) << bits) + 1 : load<usize>(state, COUNT) * sizeof<u64>();
}

export function estimateSketches(
  bits: u32,
  rows: usize,
  offset: usize,
  count: usize,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const isDense = load<usize>(state, SLOTS) === DENSE;
    put<i64>(
      out,
      row,
      isDense ? <i64>nearest(estimate(load<usize>(state, MEMORY), bits)) : <i64>load<usize>(state, COUNT),
    );
    put<bool>(outValidity, row, load<usize>(state, SLOTS) !== 0);
  }
}

/** False if it needs more room. */
// @inline
function add(state: usize, hash: u64, bits: u32, room: usize): bool {
  if (hash === 0) return true;
  if (load<usize>(state, SLOTS) !== DENSE) return addToSet(state, hash, bits, room);
  raiseRegister(load<usize>(state, MEMORY), hash, bits);
  return true;
}

function addToSet(state: usize, hash: u64, bits: u32, room: usize): bool {
  const slotCount = load<usize>(state, SLOTS);
  const slot: usize = slotCount === 0 ? 0 : slotFor(load<usize>(state, MEMORY), slotCount, hash);
  if (slot !== 0 && load<u64>(slot) === hash) return true;
  const count = load<usize>(state, COUNT) + 1;
  if (count * 4 > slotCount * 3) return grow(state, bits, room) && add(state, hash, bits, room);
  store<u64>(slot, hash);
  store<usize>(state, count, COUNT);
  return true;
}

// @inline
function slotFor(slots: usize, slotCount: usize, hash: u64): usize {
  let index = <usize>(hash >> 32) & (slotCount - 1);
  while (get<u64>(slots, index) !== 0 && get<u64>(slots, index) !== hash) index = (index + 1) & (slotCount - 1);
  return slots + index * sizeof<u64>();
}

function grow(state: usize, bits: u32, room: usize): bool {
  const oldSlots = load<usize>(state, MEMORY);
  const oldSlotCount = load<usize>(state, SLOTS);
  const registerCount = (<usize>1) << bits;
  const slotCount = max(SLOTS_MIN, oldSlotCount * SLOTS_GROWTH);
  const isDense = slotCount > max(SLOTS_ALWAYS_ALLOWED, registerCount / sizeof<u64>());
  const size = isDense ? registerCount : slotCount * sizeof<u64>();
  const memory = take(room, size);
  if (memory === 0) return false;
  for (let at: usize = 0; at < size; at += 16) v128.store(memory + at, i64x2.splat(0));
  for (let slot: usize = 0; slot < oldSlotCount; slot++) {
    const hash = get<u64>(oldSlots, slot);
    if (hash === 0) continue;
    if (isDense) raiseRegister(memory, hash, bits);
    else store<u64>(slotFor(memory, slotCount, hash), hash);
  }
  store<usize>(state, memory, MEMORY);
  store<usize>(state, isDense ? DENSE : slotCount, SLOTS);
  return true;
}

// @inline
function raiseRegister(registers: usize, hash: u64, bits: u32): void {
  const register = registers + <usize>(hash >> <u64>(64 - bits));
  store<u8>(register, max(load<u8>(register), <u8>(clz(hash << (<u64>bits)) + 1)));
}

function raiseRegisters(registers: usize, others: usize, bits: u32): void {
  for (let at: usize = 0; at < (<usize>1) << bits; at += 16) {
    v128.store(registers + at, i8x16.max_u(v128.load(registers + at), v128.load(others + at)));
  }
}

// @inline
function swap(left: usize, right: usize): void {
  for (let at: usize = 0; at <= <usize>COUNT; at += 4) {
    const word = load<u32>(left + at);
    store<u32>(left + at, load<u32>(right + at));
    store<u32>(right + at, word);
  }
}

/** Otmar Ertl's estimator, which weighs empty registers by a series and so needs no tables of bias. */
function estimate(registers: usize, bits: u32): f64 {
  const registerCount = (<usize>1) << bits;
  let emptyCount: usize = 0;
  let weights: f64 = 0;
  for (let index: usize = 0; index < registerCount; index++) {
    const rank = <u64>get<u8>(registers, index);
    emptyCount += <usize>(rank === 0);
    // This is 2 to the power of -rank.
    weights += reinterpret<f64>((1023 - rank) << 52);
  }
  const size = <f64>registerCount;
  let share = <f64>emptyCount / size;
  for (let factor = size; share > f64.EPSILON; factor *= 2) {
    share *= share;
    weights += share * factor;
  }
  return (size * size) / (2 * Math.LN2 * (1 + 1.079 / size) * weights);
}
