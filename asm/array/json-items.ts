// Lists the items of the JSON array at a path, or the value at a further path within each.
import { isValid, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt, writeView } from "../common/view";
import { byteAt, CLOSE_BRACKET, COMMA, HARD, locate, MISSING, OPEN_BRACKET, skipSpace, skipValue } from "./json-paths";

/**
 * Lists views while they fit in `capacity`, and gives how many there are. Each is a document of its own.
 * A row that has anything but an array there is `left` to a parser.
 */
export function listJsonItems(
  views: usize,
  validity: usize,
  rowCount: usize,
  path: usize,
  stepCount: usize,
  innerPath: usize,
  innerStepCount: usize,
  left: usize,
  counts: usize,
  items: usize,
  capacity: usize,
): f64 {
  let total: u64 = 0;
  for (let row: usize = 0; row < rowCount; row++) {
    const start = bytesOf(viewAt(views, row));
    const end = start + <usize>lengthOf(viewAt(views, row));
    const array = isValid(validity, row) ? locate(start, end, path, stepCount) : MISSING;
    const isArray = array > HARD && byteAt(array, end) === OPEN_BRACKET;
    let isPlain = isArray || array === MISSING;
    let count: u64 = 0;
    let hasMore = isArray && byteAt(skipSpace(array + 1, end), end) !== CLOSE_BRACKET;
    for (let item = array + 1; hasMore; ) {
      const mark = skipValue(item, end);
      const value = locate(item, mark, innerPath, innerStepCount);
      if (value > HARD && total + count < capacity) {
        writeView(
          viewAt(items, <usize>(total + count)),
          value,
          <u32>((innerStepCount === 0 ? mark : skipValue(value, mark)) - value),
        );
      }
      count += u64(value > HARD);
      hasMore = byteAt(mark, end) === COMMA;
      if (value === HARD || !(hasMore || byteAt(mark, end) === CLOSE_BRACKET)) isPlain = false;
      item = mark + 1;
    }
    put<bool>(left, row, !isPlain);
    put<u64>(counts, row, isPlain ? count : 0);
    if (isPlain) total += count;
  }
  return <f64>total;
}
