// A stable sort of a list of row addresses. Each round takes the leading bits in which a run's keys differ, sorts by
// those alone, and leaves the runs that still tie to further rounds. An entry is such a digit above a u32 address.
import { get, put } from "../common/vector";
import { bytesOf, firstDifference, lengthOf } from "../common/view";
import { BYTES_DESCENDING, compareRows, END, kindOf, placeOf, STEP_BYTES, WORD, wordOf } from "./steps";

const PASS_BITS_MAX: u32 = 11;
const SMALL_INDEX_BITS: u32 = 6;
const SMALL_COUNT_MAX: usize = 1 << SMALL_INDEX_BITS;
const SMALL_DIGIT_BITS: u32 = 30 - SMALL_INDEX_BITS;

/** `entries` and `spare` have eight bytes for each row, and `counts` has 8 KiB. */
export function sortRows(steps: usize, rows: usize, count: usize, entries: usize, spare: usize, counts: usize): void {
  sortRun(steps, 0, rows, count, entries, spare, counts);
}

/** The rows tie on all before `step`, and on the first `depth` bytes of its view if it has one. */
function sortRun(
  step: usize,
  depth: usize,
  rows: usize,
  count: usize,
  entries: usize,
  spare: usize,
  counts: usize,
): void {
  while (count > 1 && kindOf(step) !== END) {
    if (count === 2) {
      sortPair(step, rows);
      return;
    }
    const isWord = kindOf(step) === WORD;
    if (!isWord) depth = sharedLength(step, depth, rows, count);
    let least = u64.MAX_VALUE;
    let greatest: u64 = 0;
    let descents: u32 = 0;
    for (let index: usize = 0; index < count; index++) {
      const row = <usize>get<u32>(rows, index);
      const word = isWord ? wordOf(step, row) : wordOfBytes(step, row, depth);
      put<u64>(spare, index, word);
      descents |= u32(word < greatest);
      least = min(least, word);
      greatest = max(greatest, word);
    }
    if (least === greatest) {
      step += STEP_BYTES;
      depth = 0;
      continue;
    }

    const rangeBits = 64 - <u32>clz(greatest - least);
    const passBits = min(32 - <u32>clz(count), PASS_BITS_MAX);
    const isSmall = count <= SMALL_COUNT_MAX;
    const digitBits = min(rangeBits, descents === 0 ? 32 : isSmall ? SMALL_DIGIT_BITS : 2 * passBits);
    const shift = rangeBits - digitBits;
    for (let index: usize = 0; index < count; index++) {
      const digit = (get<u64>(spare, index) - least) >>> shift;
      put<u64>(entries, index, (digit << 32) | get<u32>(rows, index));
    }
    let sorted = entries;
    if (descents !== 0) {
      if (isSmall) sortByRanking(entries, count, spare, counts);
      else if (digitBits <= passBits) distribute(entries, count, 32, digitBits, spare, counts);
      else sortInTwoPasses(entries, count, (digitBits + 1) >>> 1, spare, counts);
      if (isSmall || digitBits <= passBits) sorted = spare;
    }
    for (let index: usize = 0; index < count; index++) put<u32>(rows, index, <u32>get<u64>(sorted, index));
    if (isWord && shift === 0) step += STEP_BYTES;
    if (kindOf(step) === END) return;

    // A run of more than half is left to this loop, which bounds the depth of recursion.
    let largeStart: usize = 0;
    let largeCount: usize = 0;
    for (let start: usize = 0, end: usize = 1; start < count; start = end++) {
      const digit = digitAt(sorted, start);
      while (end < count && digitAt(sorted, end) === digit) end++;
      const length = end - start;
      if (length === 1) continue;
      if (length * 2 > count) {
        largeStart = start;
        largeCount = length;
      } else sortRun(step, depth, rows + 4 * start, length, entries + 8 * start, spare + 8 * start, counts);
    }
    rows += 4 * largeStart;
    entries += 8 * largeStart;
    spare += 8 * largeStart;
    count = largeCount;
  }
}

// @inline
function digitAt(entries: usize, index: usize): u32 {
  return load<u32>(entries + 8 * index, 4);
}

// @inline
function sortPair(step: usize, rows: usize): void {
  const pair = load<u64>(rows);
  const isReversed = compareRows(step, <u32>pair, <u32>(pair >>> 32)) > 0;
  store<u64>(rows, select<u64>(rotl<u64>(pair, 32), pair, isReversed));
}

/** The length of the prefix that all the rows' views share, which is at least `depth`. */
function sharedLength(step: usize, depth: usize, rows: usize, count: usize): usize {
  const first = placeOf(step, get<u32>(rows, 0));
  // Looking twice as far each time keeps the bytes read in proportion to the answer.
  for (let reach: usize = 32; ; reach *= 2) {
    let shared = min(reach, <usize>lengthOf(first) - depth);
    for (let index: usize = 1; index < count && shared > 0; index++) {
      const view = placeOf(step, get<u32>(rows, index));
      shared = min(shared, <usize>lengthOf(view) - depth);
      shared = min(shared, firstDifference(bytesOf(first) + depth, bytesOf(view) + depth, shared));
    }
    depth += shared;
    if (shared < reach) break;
  }
  return depth;
}

/** Seven bytes from `depth`, padded with zeros, and then how many of them there are. */
// @inline
function wordOfBytes(step: usize, row: usize, depth: usize): u64 {
  const view = placeOf(step, row);
  const length = <u64>min<usize>(<usize>lengthOf(view) - depth, 7);
  const bytes = load<u64>(bytesOf(view) + depth) & (((<u64>1) << (8 * length)) - 1);
  const word = bswap(bytes) | length;
  return select<u64>(~word, word, kindOf(step) === BYTES_DESCENDING);
}

/** Counts the entries that come before each one, four at a time. It has no branch to mispredict. */
// @inline
function sortByRanking(entries: usize, count: usize, target: usize, keys: usize): void {
  for (let index: usize = 0; index < count; index++) {
    put<u32>(keys, index, (digitAt(entries, index) << SMALL_INDEX_BITS) | <u32>index);
  }
  const keysEnd = keys + 4 * count;
  const ranks = keys + 4 * SMALL_COUNT_MAX;
  for (let index: usize = 0; index < count; index += 4) {
    const four = v128.load(keys + 4 * index);
    let before = i32x4.splat(0);
    for (let key = keys; key < keysEnd; key += 4) {
      before = i32x4.sub(before, i32x4.lt_s(v128.load32_splat(key), four));
    }
    v128.store(ranks + 4 * index, before);
  }
  for (let index: usize = 0; index < count; index++) {
    put<u64>(target, get<u32>(ranks, index), get<u64>(entries, index));
  }
}

// @inline
function sortInTwoPasses(entries: usize, count: usize, passBits: u32, spare: usize, counts: usize): void {
  distribute(entries, count, 32, passBits, spare, counts);
  distribute(spare, count, 32 + passBits, passBits, entries, counts);
}

/** A counting sort by `bits` bits of each entry, from bit `shift` up. */
function distribute(entries: usize, count: usize, shift: u64, bits: u32, target: usize, counts: usize): void {
  const bucketCount = (<usize>1) << bits;
  const mask = bucketCount - 1;
  const end = entries + 8 * count;
  for (let bucket: usize = 0; bucket < bucketCount; bucket += 4) v128.store(counts + 4 * bucket, i32x4.splat(0));
  for (let entry = entries; entry < end; entry += 8) {
    const bucket = <usize>(load<u64>(entry) >>> shift) & mask;
    put<u32>(counts, bucket, get<u32>(counts, bucket) + 8);
  }
  let next = <u32>target;
  for (let bucket: usize = 0; bucket < bucketCount; bucket++) {
    const byteLength = get<u32>(counts, bucket);
    put<u32>(counts, bucket, next);
    next += byteLength;
  }
  for (let entry = entries; entry < end; entry += 8) {
    const value = load<u64>(entry);
    const bucket = <usize>(value >>> shift) & mask;
    const place = get<u32>(counts, bucket);
    put<u32>(counts, bucket, place + 8);
    store<u64>(place, value);
  }
}
