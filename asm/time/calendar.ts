// The Gregorian calendar, without tables or branches, after Neri and Schneider's Euclidean affine functions.
//
// Years here begin in March, which puts the leap day last. They are counted from a time so early that every
// i64 of milliseconds comes after it.
import { floorDivide } from "./spans";

export const MS_PER_DAY: i64 = 86_400_000;
const DAYS_PER_CYCLE: u64 = 146_097;
const CYCLES_BEFORE_ZERO: u64 = 750_000;
export const YEAR_ZERO: u64 = 400 * CYCLES_BEFORE_ZERO;
const EPOCH_DAY: u64 = DAYS_PER_CYCLE * CYCLES_BEFORE_ZERO + 719_468;
/** Days from the first of March to the first of January. */
const JANUARY: u64 = 306;

/** For a constant divisor and a dividend that is small enough to be multiplied by its reciprocal. */
// @inline
export function quotient(dividend: u64, divisor: u64): u64 {
  return <u64>(<i64>((<f64>(<i64>dividend) + 0.5) * (1 / <f64>divisor)));
}

// @inline
export function dayOf(time: i64): u64 {
  return dayAfterEpoch(floorDivide(time, MS_PER_DAY));
}

// @inline
export function dayAfterEpoch(days: i64): u64 {
  return <u64>days + EPOCH_DAY;
}

/** The year in the high half, and the day within it in the low. */
// @inline
function yearAndDay(day: u64): u64 {
  const quarterDays = 4 * day + 3;
  const century = quotient(quarterDays, DAYS_PER_CYCLE);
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
export function monthOf(day: u64): u64 {
  const date = yearAndDay(day);
  return (date >> 32) * 12 + monthInYear(<u32>date);
}

// @inline
export function firstDayOf(month: u64): u64 {
  const year = quotient(month, 12);
  const century = (year * 1_374_389_535) >> 37;
  return ((1461 * year) >> 2) - century + (century >> 2) + daysBefore(month - 12 * year);
}

// @inline
export function timeOf(day: u64): i64 {
  return <i64>(day - EPOCH_DAY) * MS_PER_DAY;
}

// @inline
export function yearOf(day: u64): i64 {
  const date = yearAndDay(day);
  return <i64>((date >> 32) - YEAR_ZERO) + i64(<u32>date >= JANUARY);
}

/** From 1 for January. */
// @inline
export function monthOfYear(day: u64): u64 {
  const sinceMarch = monthInYear(<u32>yearAndDay(day));
  return sinceMarch + 3 - 12 * u64(sinceMarch >= 10);
}

// @inline
export function dayOfMonthOf(day: u64): u64 {
  const dayInYear = <u64>(<u32>yearAndDay(day));
  return dayInYear - daysBefore(monthInYear(dayInYear)) + 1;
}

// @inline
export function dayOfYearOf(day: u64): u64 {
  return day - firstDayOf((yearAndDay(day - JANUARY) >> 32) * 12 + 10) + 1;
}

/** From 1 for Monday. A cycle has whole weeks, and begins on a Wednesday. */
// @inline
export function weekdayOf(day: u64): u64 {
  return day + 3 - 7 * quotient(day + 2, 7);
}
