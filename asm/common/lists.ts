// Turns a mask into a list of row numbers, and counts it.

/** For each pattern of four bits, the positions of those that are set. */
// biome-ignore format: one pattern a group
const SET_POSITIONS = memory.data<u32>([
  0, 0, 0, 0,   0, 0, 0, 0,   1, 0, 0, 0,   0, 1, 0, 0,
  2, 0, 0, 0,   0, 2, 0, 0,   1, 2, 0, 0,   0, 1, 2, 0,
  3, 0, 0, 0,   0, 3, 0, 0,   1, 3, 0, 0,   0, 1, 3, 0,
  2, 3, 0, 0,   0, 2, 3, 0,   1, 2, 3, 0,   0, 1, 2, 3,
], 16);

/** A stretch of 64 groups of four rows, which have a bit each in a word. */
const STRETCH_ROWS: usize = 256;
/** With more groups than this in a stretch, skipping the empty ones saves nothing. */
const SPARSE_GROUPS_MAX: u64 = 32;

/** Appends the set rows among four without a branch, and returns the list's new end. */
// @inline
function appendFour(flags: u32, first: v128, end: usize): usize {
  // One product gathers the four flags into four bits, and the other adds them up.
  const pattern = (flags * 0x01020408) >>> 24;
  v128.store(end, i32x4.add(first, v128.load(SET_POSITIONS + pattern * 16)));
  return end + ((flags * 0x04040404) >>> 24);
}

/** A bit for each of sixteen groups of four rows, set if any of the four is. */
// @inline
function groupsSet(flags: usize): u64 {
  const low = i16x8.narrow_i32x4_s(v128.load(flags), v128.load(flags, 16));
  const high = i16x8.narrow_i32x4_s(v128.load(flags, 32), v128.load(flags, 48));
  return <u64>i8x16.bitmask(i8x16.neg(i8x16.narrow_i16x8_s(low, high)));
}

// @inline
function appendStretch(flags: usize, first: u32, end: usize): usize {
  let groups = groupsSet(flags) | (groupsSet(flags + 64) << 16);
  groups |= (groupsSet(flags + 128) << 32) | (groupsSet(flags + 192) << 48);
  if (popcnt(groups) <= SPARSE_GROUPS_MAX) {
    for (; groups !== 0; groups &= groups - 1) {
      const row = 4 * <u32>ctz(groups);
      end = appendFour(load<u32>(flags + row), i32x4.splat(first + row), end);
    }
    return end;
  }
  const four = i32x4.splat(4);
  let firsts = i32x4.splat(first);
  for (const last = flags + STRETCH_ROWS; flags < last; flags += 8) {
    end = appendFour(load<u32>(flags), firsts, end);
    firsts = i32x4.add(firsts, four);
    end = appendFour(load<u32>(flags, 4), firsts, end);
    firsts = i32x4.add(firsts, four);
  }
  return end;
}

/** Lists the rows whose mask is set, numbered from `first`, and says how many there are. */
export function listSet(mask: usize, count: usize, first: u32, rows: usize): u32 {
  let end = rows;
  let row: usize = 0;
  for (; row + STRETCH_ROWS <= count; row += STRETCH_ROWS) end = appendStretch(mask + row, first + row, end);
  for (; row < count; row++) {
    store<u32>(end, first + row);
    end += 4 * load<u8>(mask + row);
  }
  return (end - rows) / 4;
}

export function countSet(mask: usize, count: usize): u32 {
  let totals = i32x4.splat(0);
  let row: usize = 0;
  for (; row + 64 <= count; row += 64) {
    const firstHalf = i8x16.add(v128.load(mask + row), v128.load(mask + row, 16));
    const sums = i8x16.add(firstHalf, i8x16.add(v128.load(mask + row, 32), v128.load(mask + row, 48)));
    totals = i32x4.add(totals, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(sums)));
  }
  totals = i32x4.add(totals, i32x4.shuffle(totals, totals, 2, 3, 0, 1));
  let total = <u32>(i32x4.extract_lane(totals, 0) + i32x4.extract_lane(totals, 1));
  for (; row < count; row++) total += load<u8>(mask + row);
  return total;
}
