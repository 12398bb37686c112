// Logic on masks, and turning a mask into a list of row numbers.

export function both(left: usize, right: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 16) {
    v128.store(target + row, v128.and(v128.load(left + row), v128.load(right + row)));
  }
}

export function either(left: usize, right: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 16) {
    v128.store(target + row, v128.or(v128.load(left + row), v128.load(right + row)));
  }
}

/** `left` and not `right`. */
export function except(left: usize, right: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 16) {
    v128.store(target + row, v128.andnot(v128.load(left + row), v128.load(right + row)));
  }
}

export function invert(mask: usize, count: usize, target: usize): void {
  for (let row: usize = 0; row < count; row += 16) {
    v128.store(target + row, v128.xor(v128.load(mask + row), i8x16.splat(1)));
  }
}

/** For each pattern of four bits, the positions of those that are set. */
// biome-ignore format: one pattern a group
const SET_POSITIONS = memory.data<u32>([
  0, 0, 0, 0,   0, 0, 0, 0,   1, 0, 0, 0,   0, 1, 0, 0,
  2, 0, 0, 0,   0, 2, 0, 0,   1, 2, 0, 0,   0, 1, 2, 0,
  3, 0, 0, 0,   0, 3, 0, 0,   1, 3, 0, 0,   0, 1, 3, 0,
  2, 3, 0, 0,   0, 2, 3, 0,   1, 2, 3, 0,   0, 1, 2, 3,
], 16);

/** Appends the set rows among four without a branch, and returns the list's new end. */
// @inline
function appendFour(flags: u32, first: v128, end: usize): usize {
  // One product gathers the four flags into four bits, and the other adds them up.
  const pattern = (flags * 0x01020408) >>> 24;
  v128.store(end, i32x4.add(first, v128.load(SET_POSITIONS + pattern * 16)));
  return end + ((flags * 0x04040404) >>> 24);
}

/** Lists the rows whose mask is set, and says how many there are. */
export function listSet(mask: usize, count: usize, rows: usize): u32 {
  const four = i32x4.splat(4);
  let end = rows;
  let row: usize = 0;
  for (; row + 32 <= count; row += 32) {
    if (!v128.any_true(v128.or(v128.load(mask + row), v128.load(mask + row, 16)))) continue;
    let first = i32x4.splat(row);
    for (let flags = mask + row; flags < mask + row + 32; flags += 8) {
      end = appendFour(load<u32>(flags), first, end);
      first = i32x4.add(first, four);
      end = appendFour(load<u32>(flags, 4), first, end);
      first = i32x4.add(first, four);
    }
  }
  for (; row < count; row++) {
    store<u32>(end, row);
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
