// Finds the number of a given rank in each row's array, without sorting it.
import { between, get, isValid, put } from "../common/vector";
import { arrayAt, bitsOf, countOf, firstElement, isPresent, keyOf, presentCount, validityOf } from "./layout";

/** From this size, a sample first narrows the search, so that most numbers are read once and never moved. */
const SAMPLED_COUNT_MIN: usize = 16384;
const SAMPLE_COUNT: usize = 4096;
/** Four standard deviations of a number's rank within the sample. */
const SAMPLE_MARGIN: usize = 128;
const SORTED_COUNT_MAX: usize = 12;

/**
 * Ranks are f64s from 0, and are clamped to the numbers that there are. With `interpolates` the result is an f64
 * between two neighbours; without, it is the element at the rank rounded down. `keys` has room for the longest array.
 */
export function atRanks<T>(
  views: usize,
  validity: usize,
  rowCount: usize,
  ranks: usize,
  interpolates: bool,
  keys: usize,
  out: usize,
  outValidity: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const array = arrayAt(views, row);
    const count = isValid(validity, row) ? presentCount(array) : 0;
    put<bool>(outValidity, row, count > 0);
    if (count === 0) continue;
    const exactRank = min(max(get<f64>(ranks, row), 0), <f64>(count - 1));
    const rank = <usize>exactRank;
    const fraction = interpolates ? exactRank - <f64>rank : 0;
    const found = selectKeys<T>(array, count, rank, fraction > 0, keys);
    if (!interpolates) put<i64>(out, row, bitsOf<T>(load<i64>(found)));
    else if (fraction === 0) put<f64>(out, row, numberOf<T>(load<i64>(found)));
    else put<f64>(out, row, between(numberOf<T>(load<i64>(found)), numberOf<T>(load<i64>(found, 8)), fraction));
  }
}

// @inline
function numberOf<T>(key: i64): f64 {
  return isFloat<T>() ? reinterpret<f64>(bitsOf<T>(key)) : <f64>key;
}

/** Points at the key of `rank`. With `needsNext`, the key of the next rank follows it. */
function selectKeys<T>(array: usize, presentCount: usize, rank: usize, needsNext: bool, keys: usize): usize {
  const elements = firstElement(array);
  const count = countOf(array);
  let lowest = i64.MIN_VALUE;
  let highest = i64.MAX_VALUE;
  if (presentCount >= SAMPLED_COUNT_MIN) {
    const sampleCount = takeSample<T>(array, keys);
    const expected = <usize>((<u64>rank * <u64>sampleCount) / <u64>presentCount);
    if (expected >= SAMPLE_MARGIN) lowest = partitionAt(keys, sampleCount, expected - SAMPLE_MARGIN);
    if (expected + SAMPLE_MARGIN < sampleCount) highest = partitionAt(keys, sampleCount, expected + SAMPLE_MARGIN);
  }
  let below: usize = 0;
  let kept: usize = 0;
  while (true) {
    for (let index: usize = 0; index < count; index++) {
      const key = keyOf<T>(elements + index * sizeof<T>());
      const present = <usize>load<u8>(validityOf(array) + index);
      put<i64>(keys, kept, key);
      below += present & <usize>(key < lowest);
      kept += present & <usize>(<u64>(key - lowest) <= <u64>(highest - lowest));
    }
    if (rank >= below && rank + <usize>needsNext < below + kept) break;
    // The sample misled, so keep every number.
    lowest = i64.MIN_VALUE;
    highest = i64.MAX_VALUE;
    below = 0;
    kept = 0;
  }
  const place = rank - below;
  const found = keys + place * sizeof<i64>();
  partitionAt(keys, kept, place);
  if (needsNext) store<i64>(found, smallestOf(found + sizeof<i64>(), kept - place - 1), 8);
  return found;
}

function takeSample<T>(array: usize, keys: usize): usize {
  let taken: usize = 0;
  let random: u32 = 1;
  for (let draw: usize = 0; draw < SAMPLE_COUNT; draw++) {
    random = nextRandom(random);
    const index = randomBelow(random, countOf(array));
    if (isPresent(array, index)) put<i64>(keys, taken++, keyOf<T>(firstElement(array) + index * sizeof<T>()));
  }
  return taken;
}

/** Quickselect: moves the key of `rank` to that index, with no larger key before it, and gives that key. */
function partitionAt(keys: usize, count: usize, rank: usize): i64 {
  let start: usize = 0;
  let end = count;
  let random = <u32>count;
  while (end - start > SORTED_COUNT_MAX) {
    random = nextRandom(random);
    const pivot = get<i64>(keys, start + randomBelow(random, end - start));
    const boundary = moveSmallerFirst(keys, start, end, pivot, false);
    if (rank < boundary) end = boundary;
    else if (boundary > start) start = boundary;
    else {
      // The pivot is the smallest key, so only setting its repeats aside makes progress.
      start = moveSmallerFirst(keys, start, end, pivot, true);
      if (rank < start) return pivot;
    }
  }
  sortFew(keys + start * sizeof<i64>(), end - start);
  return get<i64>(keys, rank);
}

/** Swaps every key, moved or not, since a branch on the comparison could not be predicted. */
// @inline
function moveSmallerFirst(keys: usize, start: usize, end: usize, pivot: i64, andEqual: bool): usize {
  let boundary = start;
  for (let index = start; index < end; index++) {
    const key = get<i64>(keys, index);
    put<i64>(keys, index, get<i64>(keys, boundary));
    put<i64>(keys, boundary, key);
    boundary += <usize>(andEqual ? key <= pivot : key < pivot);
  }
  return boundary;
}

function sortFew(keys: usize, count: usize): void {
  for (let sorted: usize = 1; sorted < count; sorted++) {
    let carried = get<i64>(keys, sorted);
    for (let index: usize = 0; index < sorted; index++) {
      const key = get<i64>(keys, index);
      put<i64>(keys, index, min(key, carried));
      carried = max(key, carried);
    }
    put<i64>(keys, sorted, carried);
  }
}

function smallestOf(keys: usize, count: usize): i64 {
  let smallest = i64.MAX_VALUE;
  for (let index: usize = 0; index < count; index++) smallest = min(smallest, get<i64>(keys, index));
  return smallest;
}

// @inline
function nextRandom(state: u32): u32 {
  return state * 747796405 + 2891336453;
}

// @inline
function randomBelow(random: u32, limit: usize): usize {
  return <usize>((<u64>random * <u64>limit) >> 32);
}
