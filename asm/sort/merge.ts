// Merges sorted lists of rows. A cursor is two u32s: where its list goes on, and where it ends.
// A heap lists the addresses of cursors, and has at its top the one whose next row comes first.
import { get, put } from "../common/vector";
import { compareRows } from "./steps";

// @inline
function precedes(steps: usize, cursor: usize, other: usize): bool {
  return compareRows(steps, load<u32>(load<u32>(cursor)), load<u32>(load<u32>(other))) < 0;
}

/** Moves the cursor at `place` down to where it belongs. */
export function siftDown(steps: usize, heap: usize, size: usize, place: usize): void {
  const cursor = get<u32>(heap, place);
  for (let child = place * 2 + 1; child < size; child = place * 2 + 1) {
    if (child + 1 < size) child += usize(precedes(steps, get<u32>(heap, child + 1), get<u32>(heap, child)));
    if (!precedes(steps, get<u32>(heap, child), cursor)) break;
    put<u32>(heap, place, get<u32>(heap, child));
    place = child;
  }
  put<u32>(heap, place, cursor);
}

/** Lists rows in order until there are `capacity` or the top cursor has none left, and says how many there are. */
export function mergeRows(steps: usize, heap: usize, size: usize, capacity: u32, rows: usize): u32 {
  let count: u32 = 0;
  while (count < capacity) {
    siftDown(steps, heap, size, 0);
    const cursor = load<u32>(heap);
    const next = load<u32>(cursor);
    put<u32>(rows, count++, load<u32>(next));
    store<u32>(cursor, next + 4);
    if (next + 4 === load<u32>(cursor, 4)) break;
  }
  return count;
}
