// Finds one string in another, byte for byte.
import { get, put } from "../common/vector";
import { bytesOf, firstDifference, lengthOf, viewAt } from "../common/view";
import { countUnits, widthOf } from "./units";

/** No string is at this address. */
export const NOT_FOUND: usize = 0;

// @inline
export function isAt(position: usize, needle: usize, length: usize): bool {
  return firstDifference(position, needle, length) >= length;
}

/** Where `needle` first lies between `start` and `end`. Tries 16 places at once by its first and last bytes. */
// @inline
export function find(start: usize, end: usize, needle: usize, length: usize): usize {
  if (end - start < length) return NOT_FOUND;
  if (length === 0) return start;
  const lastPlace = end - length;
  const firstByte = v128.load8_splat(needle);
  const lastByte = v128.load8_splat(needle + length - 1);
  for (let block = start; block <= lastPlace; block += 16) {
    const hits = v128.and(i8x16.eq(v128.load(block), firstByte), i8x16.eq(v128.load(block + length - 1), lastByte));
    if (!v128.any_true(hits)) continue;
    for (let places = i8x16.bitmask(hits); places !== 0; places &= places - 1) {
      const place = block + <usize>ctz(places);
      if (place > lastPlace) return NOT_FOUND;
      if (length <= 2 || isAt(place, needle, length)) return place;
    }
  }
  return NOT_FOUND;
}

export function contains(rowCount: usize, result: usize, texts: usize, needles: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const needle = viewAt(needles, row);
    const start = bytesOf(text);
    put<bool>(result, row, find(start, start + lengthOf(text), bytesOf(needle), lengthOf(needle)) !== NOT_FOUND);
  }
}

export function startsWith(rowCount: usize, result: usize, texts: usize, prefixes: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const prefix = viewAt(prefixes, row);
    const length = lengthOf(prefix);
    put<bool>(result, row, length <= lengthOf(text) && isAt(bytesOf(text), bytesOf(prefix), length));
  }
}

export function endsWith(rowCount: usize, result: usize, texts: usize, suffixes: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const suffix = viewAt(suffixes, row);
    const length = lengthOf(suffix);
    const place = bytesOf(text) + lengthOf(text) - length;
    put<bool>(result, row, length <= lengthOf(text) && isAt(place, bytesOf(suffix), length));
  }
}

/** The position of the nth match, where matches may overlap, or -1. */
export function strpos(rowCount: usize, result: usize, texts: usize, needles: usize, ordinals: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(texts, row));
    const end = start + lengthOf(viewAt(texts, row));
    const needle = viewAt(needles, row);
    let place = NOT_FOUND;
    let from = start;
    for (let remaining = get<i64>(ordinals, row); remaining > 0; remaining--) {
      place = from <= end ? find(from, end, bytesOf(needle), lengthOf(needle)) : NOT_FOUND;
      if (place === NOT_FOUND || lengthOf(needle) === 0) break;
      from = place + widthOf(load<u8>(place));
    }
    put<i64>(result, row, place === NOT_FOUND ? -1 : <i64>countUnits(start, place - start));
  }
}
