// Lists the matches of a regular expression, and makes strings of them. A list has an i64 count for each row,
// and apart from those the slots of every match: for each group the addresses of its start and end, or 0.
import { get, isValid, put } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt, writeView } from "../common/view";
import { search, slotCountOf } from "./automaton";
import { putLength, TEXT_BYTES_MAX, TOO_LONG } from "./build";
import { widthOf } from "./units";

const SLOT_BYTES: usize = 4;
/** A piece of a replacement is two words: the address and length of a text, or 0 and the index of a group's first slot. */
const PIECE_BYTES: usize = 8;

export function longestText(rowCount: usize, texts: usize): u32 {
  let longest: u32 = 0;
  for (let row: usize = 0; row < rowCount; row++) longest = max(longest, lengthOf(viewAt(texts, row)));
  return longest;
}

/**
 * Lists up to `countMax` matches for each row, after passing over `passedCount`. To go past one match, the first group
 * must be all of it. False if the slots do not fit before `slotsEnd`.
 */
export function listMatches(
  rowCount: usize,
  counts: usize,
  texts: usize,
  validity: usize,
  table: usize,
  passedCount: i32,
  countMax: i32,
  trail: usize,
  slots: usize,
  slotsEnd: usize,
): bool {
  const matchBytes = SLOT_BYTES * slotCountOf(table);
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(texts, row));
    const end = start + lengthOf(viewAt(texts, row));
    let count = -passedCount;
    for (let from = start; from <= end && isValid(validity, row); ) {
      if (slots + matchBytes > slotsEnd) return false;
      if (!search(table, start, from, end, trail, slots)) break;
      const match = slots;
      if (++count > 0) slots += matchBytes;
      // A search for one match may have no group, and so has written no slot.
      if (count === countMax) break;
      const matchEnd = get<usize>(match, 1);
      from = matchEnd > get<usize>(match, 0) ? matchEnd : matchEnd + widthOf(load<u8>(matchEnd));
    }
    put<i64>(counts, row, max(count, 0));
  }
  return true;
}

/** For a list of at most one match for each row, with one group. A group that took no part makes the row NULL. */
export function extractGroups(
  rowCount: usize,
  result: usize,
  resultValidity: usize,
  counts: usize,
  slots: usize,
  fallbacks: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const isMatch = get<i64>(counts, row) > 0;
    const start = isMatch ? get<usize>(slots, 0) : 0;
    if (start !== 0) writeView(viewAt(result, row), start, <u32>(get<usize>(slots, 1) - start));
    else if (!isMatch && fallbacks !== 0) put<v128>(result, row, get<v128>(fallbacks, row));
    else {
      put<v128>(result, row, i64x2.splat(0));
      put<bool>(resultValidity, row, false);
    }
    slots += 2 * SLOT_BYTES * usize(isMatch);
  }
}

/** Called twice, as the kernels of `build.ts` are. */
export function replaceMatches(
  rowCount: usize,
  result: usize,
  target: usize,
  texts: usize,
  counts: usize,
  slots: usize,
  slotCount: usize,
  pieces: usize,
  pieceCount: usize,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const rowStart = total;
    let copied = bytesOf(text);
    for (let left = get<i64>(counts, row); left > 0; left--, slots += SLOT_BYTES * slotCount) {
      total = append(target, total, copied, get<usize>(slots, 0) - copied);
      for (let piece = pieces; piece < pieces + PIECE_BYTES * pieceCount; piece += PIECE_BYTES) {
        const second = load<usize>(piece, 4);
        if (load<usize>(piece) !== 0) total = append(target, total, load<usize>(piece), second);
        else
          total = append(
            target,
            total,
            get<usize>(slots, second),
            get<usize>(slots, second + 1) - get<usize>(slots, second),
          );
      }
      if (total - rowStart > TEXT_BYTES_MAX) return TOO_LONG;
      copied = get<usize>(slots, 1);
    }
    total = append(target, total, copied, bytesOf(text) + lengthOf(text) - copied);
    putLength(result, row, <usize>(total - rowStart));
  }
  return <f64>total;
}

// @inline
function append(target: usize, written: u64, source: usize, length: usize): u64 {
  if (target !== 0) copyBytes(target + <usize>written, source, length);
  return written + length;
}
