// How states get more memory. `rows` and `sources` are lists of u32 addresses.
//
// A `room` is three u32s: the next free byte, the end, and the size of the last request that did not fit.
// A kernel that takes one starts at row `first`, stops at the row that needs more, and gives that row.

/** 0 if the room is too small. */
// @inline
export function take(room: usize, size: usize): usize {
  const next = load<usize>(room);
  if (size > load<usize>(room, 4) - next) {
    store<usize>(room, size, 8);
    return 0;
  }
  store<usize>(room, next + size);
  return next;
}
