// Compares stored rows by a list of steps. A step is 16 bytes: a u64 mask, a u32 offset into the row, and a u32 kind.
import { mix, mixView } from "../common/hash";
import { get, put } from "../common/vector";
import { compareViews, viewsEqual } from "../common/view";

export const STEP_BYTES: usize = 16;

export const END: u32 = 0;
/** The masked bits of an unsigned word. The two other kinds compare a view. */
export const WORD: u32 = 1;
export const BYTES_DESCENDING: u32 = 3;

// @inline
export function kindOf(step: usize): u32 {
  return load<u32>(step, 12);
}

// @inline
export function placeOf(step: usize, row: usize): usize {
  return row + load<u32>(step, 8);
}

// @inline
export function wordOf(step: usize, row: usize): u64 {
  return load<u64>(placeOf(step, row)) & load<u64>(step);
}

/** Negative, zero or positive. */
// @inline
export function compareRows(steps: usize, left: usize, right: usize): i32 {
  for (let step = steps; kindOf(step) !== END; step += STEP_BYTES) {
    if (kindOf(step) === WORD) {
      const leftWord = wordOf(step, left);
      const rightWord = wordOf(step, right);
      if (leftWord !== rightWord) return select<i32>(-1, 1, leftWord < rightWord);
    } else {
      const order = compareViews(placeOf(step, left), placeOf(step, right));
      if (order !== 0) return kindOf(step) === BYTES_DESCENDING ? -order : order;
    }
  }
  return 0;
}

// @inline
export function rowsEqual(steps: usize, left: usize, right: usize): bool {
  for (let step = steps; kindOf(step) !== END; step += STEP_BYTES) {
    if (kindOf(step) === WORD) {
      if (wordOf(step, left) !== wordOf(step, right)) return false;
    } else if (!viewsEqual(placeOf(step, left), placeOf(step, right))) return false;
  }
  return true;
}

// @inline
export function hashRow(steps: usize, row: usize): u64 {
  let hash: u64 = 0;
  for (let step = steps; kindOf(step) !== END; step += STEP_BYTES) {
    hash = kindOf(step) === WORD ? mix(hash, wordOf(step, row)) : mixView(hash, placeOf(step, row));
  }
  return hash;
}

export function rowsDiffer(steps: usize, left: usize, right: usize): bool {
  return !rowsEqual(steps, left, right);
}

/** Sets the mask for the first row, and for each that differs from the one before it. Writes nothing past the end. */
export function markChanges(steps: usize, rows: usize, count: usize, mask: usize): void {
  if (count === 0) return;
  put<u8>(mask, 0, 1);
  const isOneWord = kindOf(steps) === WORD && kindOf(steps + STEP_BYTES) === END;
  for (let index: usize = 1; index < count; index++) {
    const before = <usize>get<u32>(rows, index - 1);
    const row = <usize>get<u32>(rows, index);
    if (isOneWord) put<bool>(mask, index, wordOf(steps, before) !== wordOf(steps, row));
    else put<bool>(mask, index, !rowsEqual(steps, before, row));
  }
}
