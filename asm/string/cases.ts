// Changes the case of letters beyond ASCII, where that leaves their width as it is.
import { get, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { codePointAt, widthOf } from "./units";

/** No character from here on has cases: emoji, for the most part. */
const FIRST_CASELESS: u32 = 0x1f000;
const TABLE_END: u32 = 0x10000;

/**
 * Changes the `pending` rows in place, and clears their marks. `table` has a u16 for each code point, or 0 for one that
 * needs more than that, whose row stays pending.
 */
export function changeWideCase(rowCount: usize, texts: usize, pending: usize, table: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (!get<bool>(pending, row)) continue;
    const view = viewAt(texts, row);
    const start = bytesOf(view);
    put<bool>(pending, row, !changeText(start, start + lengthOf(view), table));
    // A long string's view repeats its first bytes.
    store<u32>(view, load<u32>(start), 4);
  }
}

// @inline
function changeText(start: usize, end: usize, table: usize): bool {
  for (let place = start; place < end; ) {
    const highBits = load<u64>(place) & 0x8080808080808080;
    place += <usize>(ctz(highBits) >> 3);
    if (highBits === 0 || place >= end) continue;
    const width = widthOf(load<u8>(place));
    if (width < 2 || place + width > end) return false;
    const codePoint = codePointAt(place, width);
    if (codePoint < TABLE_END && width < 4) {
      const changed = <u32>get<u16>(table, codePoint);
      if (changed === 0) return false;
      store<u8>(place, width === 2 ? 0xc0 | (changed >> 6) : 0xe0 | (changed >> 12));
      if (width === 3) store<u8>(place, 0x80 | ((changed >> 6) & 0x3f), 1);
      store<u8>(place + width - 1, 0x80 | (changed & 0x3f));
    } else if (codePoint < FIRST_CASELESS) return false;
    place += width;
  }
  return true;
}
