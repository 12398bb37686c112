// Makes an array for each row from a flat vector of all their elements, and text from arrays.
import { get, isValid, put } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt } from "../common/view";
import { arrayAt, countOf, firstElement, isBytes, isPresent, LENGTH_BYTES, sizeOf, validityOf } from "./layout";

/**
 * `counts` has an i64 for each row. Writes the arrays end to end from `target`, and only the length of each view,
 * as the kernels of `asm/string/build.ts` do.
 */
export function assemble<T>(
  rowCount: usize,
  counts: usize,
  elements: usize,
  validity: usize,
  target: usize,
  out: usize,
): void {
  let next: usize = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const count = <usize>get<i64>(counts, row);
    store<u32>(target, count);
    // Validity comes first, since writing it may run over into the elements.
    for (let index: usize = 0; index < count; index += 16) {
      v128.store(validityOf(target) + index, validity === 0 ? i8x16.splat(1) : v128.load(validity + next + index));
    }
    let end = firstElement(target);
    for (const last = next + count; next < last; next++) {
      if (isBytes<T>()) {
        const length = isValid(validity, next) ? lengthOf(viewAt(elements, next)) : 0;
        store<u32>(end, length);
        copyBytes(end + LENGTH_BYTES, bytesOf(viewAt(elements, next)), length);
      } else store<T>(end, isValid(validity, next) ? get<T>(elements, next) : <T>0);
      end += sizeOf<T>(end);
    }
    store<u32>(viewAt(out, row), <u32>(end - target));
    target = end;
  }
}

/** Copies a vector to every `stride`th place of `target`. */
export function spread(width: usize, values: usize, rowCount: usize, stride: usize, target: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    if (width === 1) put<u8>(target, row * stride, get<u8>(values, row));
    else if (width === 8) put<u64>(target, row * stride, get<u64>(values, row));
    else put<v128>(target, row * stride, get<v128>(values, row));
  }
}

/** Called twice, as the kernels of `asm/string/build.ts` are. With no `nullTexts`, NULL elements are left out. */
export function joinElements(
  views: usize,
  validity: usize,
  rowCount: usize,
  separators: usize,
  nullTexts: usize,
  lengthMax: u32,
  target: usize,
  out: usize,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const array = arrayAt(views, row);
    const count = isValid(validity, row) ? countOf(array) : 0;
    const separator = viewAt(separators, row);
    const nullLength = nullTexts === 0 ? 0 : lengthOf(viewAt(nullTexts, row));
    // A bound that is within the limit spares a walk that only measures.
    let length = <u64>lengthOf(viewAt(views, row)) + <u64>count * (<u64>lengthOf(separator) + nullLength);
    if (target !== 0 || length > lengthMax) {
      length = 0;
      let isFirst = true;
      for (
        let index: usize = 0, element = firstElement(array);
        index < count;
        index++, element += sizeOf<u32>(element)
      ) {
        if (!isPresent(array, index) && nullTexts === 0) continue;
        const gap = select<u32>(0, lengthOf(separator), isFirst);
        const size = isPresent(array, index) ? load<u32>(element) : nullLength;
        if (target !== 0) {
          const end = target + <usize>(total + length);
          copyBytes(end, bytesOf(separator), lengthOf(separator));
          copyBytes(
            end + gap,
            isPresent(array, index) ? element + LENGTH_BYTES : bytesOf(viewAt(nullTexts, row)),
            size,
          );
        }
        length += <u64>gap + size;
        isFirst = false;
      }
      if (length > lengthMax) return -1;
      if (target === 0) length += lengthOf(separator);
    }
    store<u32>(viewAt(out, row), <u32>length);
    total += length;
  }
  return <f64>total;
}
