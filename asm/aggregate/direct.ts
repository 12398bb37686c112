// Groups whose keys have few possible values: the keys are the digits of a position in an array of row addresses.
import { get, isValid, put } from "../common/vector";

/** Starts addresses so that neighbouring rows use four arrays in turn, `laneBytes` apart. */
export function startPositions(start: u32, laneBytes: u32, count: usize, positions: usize): void {
  const lanes = i32x4.add(i32x4.splat(start), i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(laneBytes)));
  for (const end = positions + 4 * count; positions < end; positions += 32) {
    v128.store(positions, lanes);
    v128.store(positions, lanes, 16);
  }
}

function addDigits<T>(values: usize, validity: usize, first: i64, weight: u32, count: usize, positions: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const digit = select<u32>(<u32>(<i64>get<T>(values, row) - first), 0, isValid(validity, row));
    put<u32>(positions, row, get<u32>(positions, row) + digit * weight);
  }
}

/** Adds `(value - first) * weight` to each position. NULL is the digit 0. */
export function addDigit(
  width: u32,
  values: usize,
  validity: usize,
  first: i64,
  weight: u32,
  count: usize,
  positions: usize,
): void {
  if (width === 1) {
    addDigits<u8>(values, validity, first, weight, count, positions);
  } else if (validity !== 0) {
    addDigits<i64>(values, validity, first, weight, count, positions);
  } else {
    // A digit is small, so the low halves are enough to work it out.
    const firsts = i32x4.splat(<i32>first);
    const weights = i32x4.splat(weight);
    for (let row: usize = 0; row < count; row += 4) {
      const lows = i32x4.shuffle(v128.load(values + 8 * row), v128.load(values + 8 * row, 16), 0, 2, 4, 6);
      const added = i32x4.mul(i32x4.sub(lows, firsts), weights);
      v128.store(positions + 4 * row, i32x4.add(v128.load(positions + 4 * row), added));
    }
  }
}

/** Replaces each row's place with its group. New groups take rows from `room` on, are listed in `added`, and are counted. */
export function findDirect(places: usize, count: usize, room: u32, rowBytes: u32, added: usize): u32 {
  let addedCount: u32 = 0;
  for (let row: usize = 0; row < count; row++) {
    // Whether a group is new is hard to predict, so both cases do the same stores.
    const place = get<u32>(places, row);
    const known = load<u32>(place);
    const isNew = <u32>(known === 0);
    const group = select<u32>(room, known, isNew);
    store<u32>(place, group);
    put<u32>(places, row, group);
    put<u32>(added, addedCount, row);
    addedCount += isNew;
    room += select<u32>(rowBytes, 0, isNew);
  }
  return addedCount;
}

/** Moves groups to `target` where it has none. Where both have one, lists the two for merging, and counts them. */
export function meetPlaces(target: usize, source: usize, count: usize, targets: usize, sources: usize): u32 {
  let pairCount: u32 = 0;
  for (let position: usize = 0; position < count; ) {
    // Threads that saw different ranges of keys have few groups in common.
    const keptFour = v128.load(target + 4 * position);
    const otherFour = v128.load(source + 4 * position);
    if (position + 4 <= count && !v128.any_true(i32x4.min_u(keptFour, otherFour))) {
      v128.store(target + 4 * position, v128.or(keptFour, otherFour));
      position += 4;
      continue;
    }
    for (const end = min(position + 4, count); position < end; position++) {
      const kept = get<u32>(target, position);
      const other = get<u32>(source, position);
      put<u32>(target, position, select<u32>(other, kept, kept === 0));
      put<u32>(targets, pairCount, kept);
      put<u32>(sources, pairCount, other);
      pairCount += <u32>(kept !== 0) & <u32>(other !== 0);
    }
  }
  return pairCount;
}

export function listPlaces(places: usize, count: usize, groups: usize): u32 {
  let groupCount: u32 = 0;
  for (let position: usize = 0; position < count; position++) {
    const group = get<u32>(places, position);
    put<u32>(groups, groupCount, group);
    groupCount += <u32>(group !== 0);
  }
  return groupCount;
}

/** Lists the addresses of those of `count` rows, side by side, whose byte or i64 at `offset` is not 0. */
export function listExisting(
  first: usize,
  rowBytes: usize,
  offset: usize,
  isByte: bool,
  count: usize,
  rows: usize,
): u32 {
  const signBits: u64 = isByte ? 0xff : u64.MAX_VALUE;
  let rowCount: u32 = 0;
  for (const end = first + count * rowBytes; first < end; first += rowBytes) {
    put<u32>(rows, rowCount, first);
    rowCount += <u32>((load<u64>(first + offset) & signBits) !== 0);
  }
  return rowCount;
}

/** Moves each address on by `distance`, wrapping. */
export function shiftAddresses(rows: usize, distance: u32, count: usize, target: usize): void {
  const distances = i32x4.splat(distance);
  for (let row: usize = 0; row < count; row += 4) {
    v128.store(target + 4 * row, i32x4.add(v128.load(rows + 4 * row), distances));
  }
}

/** Undoes `addDigit` for positions that started at `start`. A NULL, if there is a `validity`, gets a safe value. */
export function readDigit(
  positions: usize,
  start: u32,
  first: i64,
  weight: u32,
  digitCount: u32,
  count: usize,
  values: usize,
  validity: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const digit = ((get<u32>(positions, row) - start) / weight) % digitCount;
    put<i64>(values, row, validity !== 0 && digit === 0 ? 0 : first + <i64>digit);
    if (validity !== 0) put<bool>(validity, row, digit !== 0);
  }
}
