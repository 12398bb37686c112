// Counts each row's numbers into bins.
import { get, isValid } from "../common/vector";
import { viewAt, writeView } from "../common/view";
import { arrayAt, countOf, firstElement, isPresent, LENGTH_BYTES, validityOf } from "./layout";

/** Writes an array of counts for each row, in `room`. `edges` is one rising array, and only its last bin is closed. */
export function countInBins(
  views: usize,
  validity: usize,
  rowCount: usize,
  edges: usize,
  room: usize,
  out: usize,
): void {
  const binCount = countOf(arrayAt(edges, 0)) - 1;
  const bounds = firstElement(arrayAt(edges, 0));
  const resultBytes = LENGTH_BYTES + 9 * binCount;
  for (let row: usize = 0; row < rowCount; row++, room += resultBytes) {
    store<u32>(room, binCount);
    memory.fill(validityOf(room), 1, binCount);
    memory.fill(firstElement(room), 0, 8 * binCount);
    if (isValid(validity, row)) tally(arrayAt(views, row), bounds, binCount, firstElement(room));
    writeView(viewAt(out, row), room, resultBytes);
  }
}

function tally(array: usize, bounds: usize, binCount: usize, counts: usize): void {
  const numbers = firstElement(array);
  const binsPerUnit = <f64>binCount / (get<f64>(bounds, binCount) - get<f64>(bounds, 0));
  for (let index: usize = 0, count = countOf(array); index < count; index++) {
    const number = get<f64>(numbers, index);
    if (!isPresent(array, index) || !(number >= get<f64>(bounds, 0) && number <= get<f64>(bounds, binCount))) continue;
    // Bins are mostly of one width.
    let bin = min(<usize>((number - get<f64>(bounds, 0)) * binsPerUnit), binCount - 1);
    if (number < get<f64>(bounds, bin) || number >= get<f64>(bounds, bin + 1))
      bin = searchBins(number, bounds, binCount);
    store<f64>(counts + 8 * bin, get<f64>(counts, bin) + 1);
  }
}

// @inline
function searchBins(number: f64, bounds: usize, binCount: usize): usize {
  let bin: usize = 0;
  for (let left = binCount; left > 1; left -= left >>> 1) {
    bin = select<usize>(bin + (left >>> 1), bin, number >= get<f64>(bounds, bin + (left >>> 1)));
  }
  return bin;
}
