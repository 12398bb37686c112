// Sorts the elements of each row's array, which lie in one flat vector, by reordering a list of their u32 places.
import { get, isValid, orderedBits, put } from "../common/vector";
import { compareViews, viewAt } from "../common/view";

/** Runs of this length are sorted by insertion, and then merged. */
const RUN: usize = 8;

/** It is stable, so sorting by each key from the last to the first sorts by all. `spare` is as long as `places`. */
export function sortWithin<T>(
  rowCount: usize,
  counts: usize,
  keys: usize,
  validity: usize,
  descends: bool,
  nullsFirst: bool,
  places: usize,
  spare: usize,
): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const count = <usize>get<i64>(counts, row);
    for (let index: usize = 1; index < count; index++) {
      const place = get<u32>(places, index);
      let gap = index;
      for (
        ;
        gap % RUN !== 0 && precedes<T>(place, get<u32>(places, gap - 1), keys, validity, descends, nullsFirst);
        gap--
      ) {
        put<u32>(places, gap, get<u32>(places, gap - 1));
      }
      put<u32>(places, gap, place);
    }
    for (let run = RUN; run < count; run *= 2) {
      memory.copy(spare, places, 4 * count);
      for (let start: usize = 0; start + run < count; start += 2 * run) {
        const end = min(start + 2 * run, count);
        for (let index = start, left = start, right = start + run; index < end; index++) {
          const takesRight =
            left === start + run ||
            (right < end &&
              precedes<T>(get<u32>(spare, right), get<u32>(spare, left), keys, validity, descends, nullsFirst));
          put<u32>(places, index, get<u32>(spare, select<usize>(right, left, takesRight)));
          right += usize(takesRight);
          left += usize(!takesRight);
        }
      }
    }
    places += 4 * count;
  }
}

// @inline
function precedes<T>(first: u32, second: u32, keys: usize, validity: usize, descends: bool, nullsFirst: bool): bool {
  if (isValid(validity, first) !== isValid(validity, second)) return isValid(validity, first) !== nullsFirst;
  const less = select<u32>(second, first, descends);
  const greater = select<u32>(first, second, descends);
  if (!isValid(validity, first)) return false;
  if (isVector<T>()) return compareViews(viewAt(keys, less), viewAt(keys, greater)) < 0;
  else if (isFloat<T>()) return orderedBits(get<f64>(keys, less)) < orderedBits(get<f64>(keys, greater));
  else return get<T>(keys, less) < get<T>(keys, greater);
}
