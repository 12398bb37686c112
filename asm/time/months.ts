// Calendar fields of times, and arithmetic in months.
import { get, isValid, put } from "../common/vector";
import {
  dayAfterEpoch,
  dayOf,
  dayOfMonthOf,
  dayOfYearOf,
  firstDayOf,
  MS_PER_DAY,
  monthOf,
  monthOfYear,
  timeOf,
  YEAR_ZERO,
  yearOf,
} from "./calendar";

const YEARS_MAX: i64 = 290_000_000;
/** The count of months begins in March, two after January. */
const FIRST_JANUARY: u64 = 12 * YEAR_ZERO - 2;

/** `time` moved to the same day of the month `to`, or to its last. */
// @inline
function moved(time: i64, to: u64): i64 {
  const day = dayOf(time);
  const dayOfMonth = dayOfMonthOf(day);
  let target = firstDayOf(to) + dayOfMonth - 1;
  if (dayOfMonth > 28) target = min(target, firstDayOf(to + 1) - 1);
  return time + <i64>(target - day) * MS_PER_DAY;
}

// Fields take days since 1970.

export function year(rowCount: usize, result: usize, days: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, yearOf(dayAt(days, row)));
}

export function month(rowCount: usize, result: usize, days: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, monthOfYear(dayAt(days, row)));
}

export function dayOfMonth(rowCount: usize, result: usize, days: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, dayOfMonthOf(dayAt(days, row)));
}

export function dayOfYear(rowCount: usize, result: usize, days: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, dayOfYearOf(dayAt(days, row)));
}

/** Months since January of the year 0. */
export function monthNumber(rowCount: usize, result: usize, days: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<i64>(result, row, monthOf(dayAt(days, row)) - FIRST_JANUARY);
}

export function startOfMonth(rowCount: usize, result: usize, monthNumbers: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    put<i64>(result, row, timeOf(firstDayOf(get<u64>(monthNumbers, row) + FIRST_JANUARY)));
  }
}

// @inline
function dayAt(days: usize, row: usize): u64 {
  return dayAfterEpoch(get<i64>(days, row));
}

/** False if a result is out of range. */
export function addMonths(rowCount: usize, result: usize, times: usize, counts: usize, validity: usize): bool {
  for (let row: usize = 0; row < rowCount; row++) {
    const time = get<i64>(times, row);
    const from = monthOf(dayOf(time));
    const to = from + get<u64>(counts, row);
    if (to - 12 * (YEAR_ZERO - YEARS_MAX) > <u64>(24 * YEARS_MAX) && isValid(validity, row)) return false;
    put<i64>(result, row, moved(time, to));
  }
  return true;
}

/** The most months that can be added to the earlier time without passing the later, negative if that is `start`. */
export function monthsBetween(rowCount: usize, result: usize, starts: usize, ends: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const start = get<i64>(starts, row);
    const end = get<i64>(ends, row);
    const earlier = min(start, end);
    const later = max(start, end);
    const from = monthOf(dayOf(earlier));
    const to = monthOf(dayOf(later));
    const months = <i64>(to - from) - i64(moved(earlier, to) > later);
    put<i64>(result, row, select<i64>(months, -months, start <= end));
  }
}
