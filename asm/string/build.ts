// Kernels that make new strings.
//
// Each is called twice. With no `target` it returns the room that it needs, or TOO_LONG. Then it writes its strings
// end to end from `target`, and each one's length in its view. `finishViews` completes the views afterwards, when
// reading the bytes back no longer waits for the stores.
import { get, isValid } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt, writeView } from "../common/view";
import { writeBase64 } from "./base64";
import { find, NOT_FOUND } from "./search";
import { isAscii, lastCharacter, offsetOfUnit, unitsOf } from "./units";

export const TEXT_BYTES_MAX: u64 = 1 << 24;
export const TOO_LONG: f64 = -1;
const GROWTH_GUESSED_MAX: u32 = 4;

export function finishViews(rowCount: usize, views: usize, target: usize): void {
  let bytes = target;
  for (let row: usize = 0; row < rowCount; row++) {
    const length = lengthOf(viewAt(views, row));
    writeView(viewAt(views, row), bytes, length);
    bytes += length;
  }
}

/** Returns the end of the copy. */
// @inline
function append(target: usize, source: usize, length: usize): usize {
  copyBytes(target, source, length);
  return target + length;
}

// @inline
function appendView(target: usize, view: usize): usize {
  return append(target, bytesOf(view), lengthOf(view));
}

// @inline
export function putLength(views: usize, row: usize, length: usize): void {
  store<u32>(viewAt(views, row), <u32>length);
}

/** `parts` holds the addresses of `partCount` vectors. */
export function concat(rowCount: usize, result: usize, target: usize, parts: usize, partCount: usize): f64 {
  let total: u64 = 0;
  let end = target;
  for (let row: usize = 0; row < rowCount; row++) {
    let length: u64 = 0;
    for (let part: usize = 0; part < partCount; part++) {
      const view = viewAt(get<usize>(parts, part), row);
      length += lengthOf(view);
      if (target !== 0) end = appendView(end, view);
    }
    if (length > TEXT_BYTES_MAX) return TOO_LONG;
    putLength(result, row, <usize>length);
    total += length;
  }
  return <f64>total;
}

/** Changes the ASCII letters from `firstLetter` on to the other case. */
export function changeCase(rowCount: usize, result: usize, target: usize, texts: usize, firstLetter: u8): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    if (target !== 0) appendView(target + <usize>total, text);
    putLength(result, row, lengthOf(text));
    total += lengthOf(text);
  }
  // One pass over all the copies has no branch for the end of each row.
  for (let block = target; target !== 0 && block < target + <usize>total; block += 16) {
    const bytes = v128.load(block);
    const isLetter = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(firstLetter)), i8x16.splat(26));
    v128.store(block, v128.xor(bytes, v128.and(isLetter, i8x16.splat(0x20))));
  }
  return <f64>total;
}

export function reverse(rowCount: usize, result: usize, target: usize, texts: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(texts, row));
    const length = <usize>lengthOf(viewAt(texts, row));
    const isBytewise = target !== 0 && isAscii(viewAt(texts, row));
    let written = target + <usize>total;
    for (let end = start + length; target !== 0 && end > start; ) {
      if (isBytewise) {
        store<u64>(written, bswap(load<u64>(end - 8)));
        written += 8;
        end -= 8;
        continue;
      }
      const last = lastCharacter(start, end);
      store<u32>(written, load<u32>(last));
      written += end - last;
      end = last;
    }
    putLength(result, row, length);
    total += length;
  }
  return <f64>total;
}

export function replace(
  rowCount: usize,
  result: usize,
  target: usize,
  texts: usize,
  needles: usize,
  replacements: usize,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const needle = viewAt(needles, row);
    const replacement = viewAt(replacements, row);
    const growth = (lengthOf(replacement) + lengthOf(needle) - 1) / max<u32>(lengthOf(needle), 1);
    let length = <u64>lengthOf(text) * max<u32>(growth, 1);
    // A bound that is not far off spares the search that would measure the text.
    if (target !== 0 || growth > GROWTH_GUESSED_MAX || length > TEXT_BYTES_MAX) {
      length = replaceAll(target === 0 ? 0 : target + <usize>total, text, needle, replacement);
      if (length > max(TEXT_BYTES_MAX, <u64>lengthOf(text))) return TOO_LONG;
    }
    putLength(result, row, <usize>length);
    total += length;
  }
  return <f64>total;
}

// @inline
function replaceAll(target: usize, text: usize, needle: usize, replacement: usize): u64 {
  let start = bytesOf(text);
  const end = start + lengthOf(text);
  let length: u64 = 0;
  while (lengthOf(needle) > 0) {
    const place = find(start, end, bytesOf(needle), lengthOf(needle));
    if (place === NOT_FOUND) break;
    if (target !== 0) appendView(append(target + <usize>length, start, place - start), replacement);
    length += <u64>(place - start) + lengthOf(replacement);
    start = place + lengthOf(needle);
  }
  if (target !== 0) append(target + <usize>length, start, end - start);
  return length + <u64>(end - start);
}

export function repeat(
  rowCount: usize,
  result: usize,
  target: usize,
  texts: usize,
  separators: usize,
  counts: usize,
  validity: usize,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const separator = viewAt(separators, row);
    const count = isValid(validity, row) ? get<i64>(counts, row) : 0;
    const length = count <= 0 ? 0 : <u64>count * (<u64>lengthOf(text) + lengthOf(separator)) - lengthOf(separator);
    if (length > TEXT_BYTES_MAX) return TOO_LONG;
    if (target !== 0 && length > 0) {
      let end = appendView(target + <usize>total, text);
      for (let copy: i64 = 1; copy < count; copy++) end = appendView(appendView(end, separator), text);
    }
    putLength(result, row, <usize>length);
    total += length;
  }
  return <f64>total;
}

/** An empty filler adds nothing. */
export function pad(
  rowCount: usize,
  result: usize,
  target: usize,
  texts: usize,
  sizes: usize,
  fillers: usize,
  validity: usize,
  atStart: bool,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const text = viewAt(texts, row);
    const filler = viewAt(fillers, row);
    const fillerUnits = <i64>unitsOf(filler);
    const missing =
      fillerUnits > 0 && isValid(validity, row) ? max<i64>(get<i64>(sizes, row) - <i64>unitsOf(text), 0) : 0;
    const copies = missing / max<i64>(fillerUnits, 1);
    const partBytes = offsetOfUnit(bytesOf(filler), lengthOf(filler), missing - copies * fillerUnits);
    const length = <u64>copies * lengthOf(filler) + partBytes + lengthOf(text);
    if (missing > 0 && length > TEXT_BYTES_MAX) return TOO_LONG;
    if (target !== 0) {
      let end = target + <usize>total;
      if (!atStart) end = appendView(end, text);
      for (let copy: i64 = 0; copy < copies; copy++) end = appendView(end, filler);
      end = append(end, bytesOf(filler), partBytes);
      if (atStart) appendView(end, text);
    }
    putLength(result, row, <usize>length);
    total += length;
  }
  return <f64>total;
}

export function toBase64(rowCount: usize, result: usize, target: usize, values: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const length = lengthOf(viewAt(values, row));
    const encodedLength = ((<u64>length + 2) / 3) * 4;
    if (encodedLength > TEXT_BYTES_MAX) return TOO_LONG;
    if (target !== 0) writeBase64(target + <usize>total, bytesOf(viewAt(values, row)), length);
    putLength(result, row, <usize>encodedLength);
    total += encodedLength;
  }
  return <f64>total;
}
