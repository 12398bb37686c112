// Turns text into bytes that sort as it does, and back.
import { inTextOrder, LEAST_MOVED_BYTE } from "../common/text-order";
import { isValid } from "../common/vector";
import { bytesOf, lengthOf, viewAt, writeView } from "../common/view";
import { isAscii } from "./units";

// @inline
function mayChange(view: usize): bool {
  if (isAscii(view)) return false;
  const length = <usize>lengthOf(view);
  for (let offset: usize = 0; offset < length; offset += 16) {
    const moved = i8x16.bitmask(i8x16.ge_u(v128.load(bytesOf(view) + offset), i8x16.splat(LEAST_MOVED_BYTE)));
    if (moved !== 0) return offset + <usize>ctz(moved) < length;
  }
  return false;
}

/** The room that `reorderTexts` needs. With none, it would change nothing. */
export function reorderedBytes(rowCount: usize, views: usize, validity: usize): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    if (isValid(validity, row) && mayChange(viewAt(views, row))) total += lengthOf(viewAt(views, row));
  }
  return <f64>total;
}

export function reorderTexts(rowCount: usize, result: usize, target: usize, views: usize, validity: usize): void {
  let copy = target;
  for (let row: usize = 0; row < rowCount; row++) {
    const view = viewAt(views, row);
    v128.store(viewAt(result, row), v128.load(view));
    if (!isValid(validity, row) || !mayChange(view)) continue;
    const length = lengthOf(view);
    for (let offset: usize = 0; offset < <usize>length; offset++) {
      store<u8>(copy + offset, inTextOrder(load<u8>(bytesOf(view) + offset)));
    }
    writeView(viewAt(result, row), copy, length);
    copy += length;
  }
}
