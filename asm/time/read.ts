// Reads times whose text has every digit at a fixed place, as most have.
import { get, put } from "../common/vector";
import { bytesOf, lengthOf, viewAt } from "../common/view";
import { firstDayOf, timeOf, YEAR_ZERO } from "./calendar";

/**
 * Does the `pending` rows that fit a layout, and clears their marks. `layout` has two bytes for each of the text's
 * `length`: the lowest byte allowed there, and how many more are. `places` has an offset and a count of digits for
 * each of year, month, day, hour, minute, second and fraction.
 */
export function readLayout(
  rowCount: usize,
  result: usize,
  texts: usize,
  pending: usize,
  layout: usize,
  length: usize,
  places: usize,
): void {
  const fractionDigits = load<u8>(places, 13);
  const fractionUnit: i64 = fractionDigits === 1 ? 100 : fractionDigits === 2 ? 10 : 1;
  for (let row: usize = 0; row < rowCount; row++) {
    if (!get<bool>(pending, row) || lengthOf(viewAt(texts, row)) !== length) continue;
    const text = bytesOf(viewAt(texts, row));
    if (!fits(text, layout, length)) continue;
    const month = numberAt(text, places, 1);
    const day = numberAt(text, places, 2);
    const hour = numberAt(text, places, 3);
    const minute = numberAt(text, places, 4);
    const second = numberAt(text, places, 5);
    if (month < 1 || month > 12 || day < 1 || hour > 23 || minute > 59 || second > 59) continue;
    const months = (YEAR_ZERO + numberAt(text, places, 0)) * 12 + month - 3;
    const date = firstDayOf(months) + day - 1;
    if (day > 28 && date >= firstDayOf(months + 1)) continue;
    const seconds = (hour * 60 + minute) * 60 + second;
    put<i64>(result, row, timeOf(date) + seconds * 1000 + numberAt(text, places, 6) * fractionUnit);
    put<bool>(pending, row, false);
  }
}

// @inline
function fits(text: usize, layout: usize, length: usize): bool {
  let misfits = 0;
  for (let offset: usize = 0; offset < length; offset++) {
    const above = <u32>load<u8>(text + offset) - load<u8>(layout + 2 * offset);
    misfits |= i32(above > <u32>load<u8>(layout + 2 * offset, 1));
  }
  return misfits === 0;
}

// @inline
function numberAt(text: usize, places: usize, field: usize): i64 {
  const start = text + load<u8>(places + 2 * field);
  let number: i64 = 0;
  for (let digit = start; digit < start + load<u8>(places + 2 * field, 1); digit++) {
    number = 10 * number + (load<u8>(digit) & 0xf);
  }
  return number;
}
