// Views of parts of strings. Long parts point into the original.
import { get, isValid, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt, writeView } from "../common/view";
import { find, isAt, NOT_FOUND } from "./search";
import { lastCharacter, offsetOfUnit, unitsOf, widthOf } from "./units";

/** The view of the text `null`. */
const MISSING_PART: u64 = 0x6c6c756e_00000004;

/** From the unit `begin` up to the unit `end`, both kept within the text. */
// @inline
function writeSlice(view: usize, text: usize, begin: i64, end: i64): void {
  const bytes = bytesOf(text);
  const length = <usize>lengthOf(text);
  const from = offsetOfUnit(bytes, length, begin);
  // No text has more units than bytes.
  const to = end >= <i64>length ? length : offsetOfUnit(bytes, length, end);
  writeView(view, bytes + from, <u32>(max(from, to) - from));
}

export function substring(rowCount: usize, result: usize, texts: usize, positions: usize, lengths: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const begin = get<i64>(positions, row) - 1;
    writeSlice(viewAt(result, row), viewAt(texts, row), begin, begin + get<i64>(lengths, row));
  }
}

export function substr(rowCount: usize, result: usize, texts: usize, begins: usize, ends: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    let begin = get<i64>(begins, row);
    let end = get<i64>(ends, row);
    if (begin < 0) begin += <i64>unitsOf(text);
    if (end < 0) end = end === -1 ? i64.MAX_VALUE : end + <i64>unitsOf(text);
    writeSlice(viewAt(result, row), text, begin, end);
  }
}

export function right(rowCount: usize, result: usize, texts: usize, lengths: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    writeSlice(viewAt(result, row), text, <i64>unitsOf(text) - get<i64>(lengths, row), i64.MAX_VALUE);
  }
}

/** With no `sets`, it removes spaces and the control characters before them. */
export function trim(rowCount: usize, result: usize, texts: usize, sets: usize, atStart: bool, atEnd: bool): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const set = sets === 0 ? 0 : viewAt(sets, row);
    let start = bytesOf(viewAt(texts, row));
    let end = start + lengthOf(viewAt(texts, row));
    while (atStart && start < end && isInSet(start, set)) start = min(start + widthOf(load<u8>(start)), end);
    while (atEnd && start < end) {
      const last = lastCharacter(start, end);
      if (!isInSet(last, set)) break;
      end = last;
    }
    writeView(viewAt(result, row), start, <u32>(end - start));
  }
}

// @inline
function isInSet(character: usize, set: usize): bool {
  const byte = <u32>load<u8>(character);
  if (set === 0) return byte <= 0x20;
  const members = bytesOf(set);
  if (lengthOf(set) === 1) return byte === <u32>load<u8>(members);
  return find(members, members + lengthOf(set), character, widthOf(byte)) !== NOT_FOUND;
}

export function splitPart(
  rowCount: usize,
  result: usize,
  texts: usize,
  delimiters: usize,
  limits: usize,
  indexes: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const view = viewAt(result, row);
    const text = viewAt(texts, row);
    const delimiter = viewAt(delimiters, row);
    const limit = get<i64>(limits, row);
    let index = get<i64>(indexes, row);
    v128.store(view, i64x2(MISSING_PART, 0));
    if (index < 0) index += walkParts(view, text, delimiter, limit, 0, 0);
    if (index >= 0) walkParts(view, text, delimiter, limit, index, 1, true);
  }
}

export function substringIndex(rowCount: usize, result: usize, texts: usize, delimiters: usize, counts: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const needle = bytesOf(viewAt(delimiters, row));
    const length = <usize>lengthOf(viewAt(delimiters, row));
    const count = length === 0 ? 0 : get<i64>(counts, row);
    const start = bytesOf(viewAt(texts, row));
    const end = start + lengthOf(viewAt(texts, row));
    let wanted = count;
    if (count < 0) {
      wanted++;
      for (let place = find(start, end, needle, length); place !== NOT_FOUND; wanted++) {
        place = find(place + length, end, needle, length);
      }
    }
    let from = start;
    for (; wanted > 0; wanted--) {
      const place = find(from, end, needle, length);
      from = (place === NOT_FOUND ? end : place) + length;
      if (place === NOT_FOUND) break;
    }
    if (count < 0) writeView(viewAt(result, row), from, <u32>(end - from));
    else writeView(viewAt(result, row), start, count === 0 ? 0 : <u32>(from - length - start));
  }
}

/** Lists the parts of all rows while they fit in `capacity`, and gives how many there are. */
export function listParts(
  rowCount: usize,
  validity: usize,
  texts: usize,
  delimiters: usize,
  limits: usize,
  counts: usize,
  parts: usize,
  capacity: usize,
): f64 {
  let total: i64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const room = max<i64>(<i64>capacity - total, 0);
    const count = isValid(validity, row)
      ? walkParts(
          viewAt(parts, <usize>total),
          viewAt(texts, row),
          viewAt(delimiters, row),
          get<i64>(limits, row),
          0,
          room,
        )
      : 0;
    put<i64>(counts, row, count);
    total += count;
  }
  return <f64>total;
}

/**
 * Writes up to `room` parts to `views`, from the one at `first` on, and returns the number of parts unless it `stops`
 * at that one. An empty part counts only at the end of a text that is not empty, and with a positive `limit` the last
 * part is all that is left.
 */
// @inline
function walkParts(
  views: usize,
  text: usize,
  delimiter: usize,
  limit: i64,
  first: i64,
  room: i64,
  stops: bool = false,
): i64 {
  if (lengthOf(text) === 0) return 0;
  const needle = bytesOf(delimiter);
  const length = <usize>lengthOf(delimiter);
  let start = bytesOf(text);
  const end = start + lengthOf(text);
  const firstByte = v128.load8_splat(needle);
  let index: i64 = 0;
  // Delimiters lie close together, so each block is looked at once for all that are in it.
  for (let block = start; block < end && length > 0; block += 32) {
    const low = i8x16.bitmask(i8x16.eq(v128.load(block), firstByte));
    for (
      let places = low | (i8x16.bitmask(i8x16.eq(v128.load(block, 16), firstByte)) << 16);
      places !== 0;
      places &= places - 1
    ) {
      const place = block + <usize>ctz(places);
      if (place + length > end) break;
      if (length > 1 && (place < start || !isAt(place, needle, length))) continue;
      if (place > start) {
        if (index + 1 === limit) break;
        writePart(views, index - first, room, start, place);
        if (index++ === first && stops) return index;
      }
      start = place + length;
    }
  }
  writePart(views, index - first, room, start, end);
  return index + 1;
}

// @inline
function writePart(views: usize, position: i64, room: i64, start: usize, end: usize): void {
  if (<u64>position < <u64>room) writeView(viewAt(views, <usize>position), start, <u32>(end - start));
}
