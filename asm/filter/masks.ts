// Logic on masks.
export { countSet, listSet } from "../common/lists";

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
