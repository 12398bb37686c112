// The Gregorian calendar, without tables or branches, after Neri and Schneider's Euclidean affine functions.
//
// Years here begin in March, which puts the leap day last. They are counted from a time so early that every
// i64 of milliseconds comes after it.
import { get, isValid, put } from "../common/vector";
import { floorDivide } from "./spans";

const MS_PER_DAY: i64 = 86_400_000;
const DAYS_PER_CYCLE: u64 = 146_097;
const CYCLES_BEFORE_ZERO: u64 = 750_000;
const YEAR_ZERO: u64 = 400 * CYCLES_BEFORE_ZERO;
const EPOCH_DAY: u64 = DAYS_PER_CYCLE * CYCLES_BEFORE_ZERO + 719_468;
/** Days from the first of March to the first of January. */
const JANUARY: u64 = 306;
const YEARS_MAX: i64 = 290_000_000;

// @inline
function dayOf(time: i64): u64 {
  return <u64>floorDivide(time, MS_PER_DAY) + EPOCH_DAY;
}

/** The year in the high half, and the day within it in the low. */
// @inline
function yearAndDay(day: u64): u64 {
  const quarterDays = 4 * day + 3;
  const century = quarterDays / DAYS_PER_CYCLE;
  const inCentury = (quarterDays - century * DAYS_PER_CYCLE) | 3;
  const yearInCentury = (inCentury * 2_939_745) >> 32;
  return ((100 * century + yearInCentury) << 32) | ((inCentury - yearInCentury * 1461) >> 2);
}

/** From 0 for March. */
// @inline
function monthInYear(dayInYear: u64): u64 {
  return (2141 * dayInYear + 1305) >> 16;
}

// @inline
function daysBefore(monthInYear: u64): u64 {
  return (979 * monthInYear + 18) >> 5;
}

/** Months since the start of the count. */
// @inline
function monthOf(day: u64): u64 {
  const date = yearAndDay(day);
  return (date >> 32) * 12 + monthInYear(<u32>date);
}

// @inline
function firstDayOf(month: u64): u64 {
  const year = month / 12;
  const century = year / 100;
  return ((1461 * year) >> 2) - century + (century >> 2) + daysBefore(month - 12 * year);
}

// @inline
function timeOf(day: u64): i64 {
  return <i64>(day - EPOCH_DAY) * MS_PER_DAY;
}

/** `time`, which is in the month `from`, moved to the same day of the month `to`, or to its last. */
// @inline
function moved(time: i64, from: u64, to: u64): i64 {
  const day = dayOf(time);
  return time + <i64>(min(firstDayOf(to) + day - firstDayOf(from), firstDayOf(to + 1) - 1) - day) * MS_PER_DAY;
}

export function year(rowCount: usize, result: usize, times: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const date = yearAndDay(dayOf(get<i64>(times, row)));
    put<u64>(result, row, (date >> 32) - YEAR_ZERO + u64(<u32>date >= JANUARY));
  }
}

export function month(rowCount: usize, result: usize, times: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const sinceMarch = monthInYear(<u32>yearAndDay(dayOf(get<i64>(times, row))));
    put<u64>(result, row, sinceMarch + 3 - 12 * u64(sinceMarch >= 10));
  }
}

export function dayOfMonth(rowCount: usize, result: usize, times: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const dayInYear = <u64>(<u32>yearAndDay(dayOf(get<i64>(times, row))));
    put<u64>(result, row, dayInYear - daysBefore(monthInYear(dayInYear)) + 1);
  }
}

export function dayOfYear(rowCount: usize, result: usize, times: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const day = dayOf(get<i64>(times, row));
    const january = (yearAndDay(day - JANUARY) >> 32) * 12 + 10;
    put<u64>(result, row, day - firstDayOf(january) + 1);
  }
}

/** The start of the run of `months` that holds each time. `months` divides the 4,800 of a cycle. */
export function floorToMonths(rowCount: usize, result: usize, times: usize, months: u32): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const current = monthOf(dayOf(get<i64>(times, row)));
    const sinceJanuary = months === 1 ? 0 : (current + 2) % <u64>months;
    put<i64>(result, row, timeOf(firstDayOf(current - sinceJanuary)));
  }
}

/** False if a result is out of range. */
export function addMonths(rowCount: usize, result: usize, times: usize, counts: usize, validity: usize): bool {
  for (let row: usize = 0; row < rowCount; row++) {
    const time = get<i64>(times, row);
    const from = monthOf(dayOf(time));
    const to = from + get<u64>(counts, row);
    if (to - 12 * (YEAR_ZERO - YEARS_MAX) > <u64>(24 * YEARS_MAX) && isValid(validity, row)) return false;
    put<i64>(result, row, moved(time, from, to));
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
    const months = <i64>(to - from) - i64(moved(earlier, from, to) > later);
    put<i64>(result, row, select<i64>(months, -months, start <= end));
  }
}
