// Writes times by a program that `src/functions/time/writing.ts` compiles from a pattern.
import { writeByte, writePadded, writeSign, writeUnsigned, ZERO } from "../common/digits";
import { get } from "../common/vector";
import { bytesOf, copyBytes, lengthOf, viewAt } from "../common/view";
import { dayOf, dayOfMonthOf, dayOfYearOf, monthOfYear, quotient, timeOf, weekdayOf, yearOf } from "./calendar";

enum Field {
  None,
  Year,
  YearOfEra,
  ShortYear,
  WeekYear,
  ShortWeekYear,
  Century,
  Era,
  Month,
  Week,
  DayOfYear,
  Day,
  Weekday,
  Half,
  Hour,
  ClockHour,
  HourOfHalf,
  ClockHourOfHalf,
  Minute,
  Second,
  Tenths,
  Hundredths,
  Millisecond,
  IsBehind,
  OffsetHours,
  OffsetMinutes,
  Row,
}

/**
 * A step is three u32: a field, a width, and a vector of strings. It writes the string at the field's value, or with
 * no vector the value itself, padded to the width.
 */
const STEP_BYTES: usize = 12;

/** Follows the protocol of `asm/string/build.ts`, but the caller knows how much room is needed. */
export function writeTimes(
  rowCount: usize,
  result: usize,
  target: usize,
  locals: usize,
  times: usize,
  steps: usize,
  stepCount: usize,
): void {
  let end = target;
  for (let row: usize = 0; row < rowCount; row++) {
    const start = end;
    const local = get<i64>(locals, row);
    const day = dayOf(local);
    const dayMs = <u64>(local - timeOf(day));
    for (let step = steps; step < steps + stepCount * STEP_BYTES; step += STEP_BYTES) {
      const field = load<Field>(step);
      const strings = load<usize>(step, 8);
      const value = field === Field.None ? 0 : fieldValue(field, day, dayMs, local - get<i64>(times, row), row);
      end =
        strings === 0 ? writeNumber(end, value, load<u32>(step, 4)) : writeString(end, viewAt(strings, <usize>value));
    }
    store<u32>(viewAt(result, row), <u32>(end - start));
  }
}

// @inline
function writeString(output: usize, view: usize): usize {
  copyBytes(output, bytesOf(view), lengthOf(view));
  return output + lengthOf(view);
}

// @inline
function writeNumber(output: usize, value: i64, width: usize): usize {
  if (width === 2 && <u64>value < 100) return writePadded(output, value, 2);
  let start = writeSign(output, value < 0);
  let digitCount: usize = 1;
  for (let limit: i64 = 10; limit <= abs(value) && digitCount < width; limit *= 10) digitCount++;
  for (; digitCount < width; digitCount++) start = writeByte(start, ZERO);
  return writeUnsigned(start, abs(value));
}

/** An ISO week belongs to the year of its Thursday. */
// @inline
function thursdayOf(day: u64): u64 {
  return day + 4 - weekdayOf(day);
}

// @inline
function fieldValue(field: Field, day: u64, dayMs: u64, offsetMs: i64, row: usize): i64 {
  switch (field) {
    case Field.Year:
      return yearOf(day);
    case Field.YearOfEra:
      return max(yearOf(day), 1 - yearOf(day));
    case Field.ShortYear:
      return abs(yearOf(day)) % 100;
    case Field.WeekYear:
      return yearOf(thursdayOf(day));
    case Field.ShortWeekYear:
      return abs(yearOf(thursdayOf(day))) % 100;
    case Field.Century:
      return abs(yearOf(day)) / 100;
    case Field.Era:
      return i64(yearOf(day) > 0);
    case Field.Month:
      return monthOfYear(day);
    case Field.Week:
      return quotient(dayOfYearOf(thursdayOf(day)) + 6, 7);
    case Field.DayOfYear:
      return dayOfYearOf(day);
    case Field.Day:
      return dayOfMonthOf(day);
    case Field.Weekday:
      return weekdayOf(day);
    case Field.Half:
      return quotient(dayMs, 43_200_000);
    case Field.Hour:
      return quotient(dayMs, 3_600_000);
    case Field.ClockHour:
      return ((quotient(dayMs, 3_600_000) + 23) % 24) + 1;
    case Field.HourOfHalf:
      return quotient(dayMs, 3_600_000) % 12;
    case Field.ClockHourOfHalf:
      return ((quotient(dayMs, 3_600_000) + 11) % 12) + 1;
    case Field.Minute:
      return quotient(dayMs, 60_000) - 60 * quotient(dayMs, 3_600_000);
    case Field.Second:
      return quotient(dayMs, 1000) - 60 * quotient(dayMs, 60_000);
    case Field.Tenths:
      return quotient(dayMs, 100) % 10;
    case Field.Hundredths:
      return quotient(dayMs, 10) % 100;
    case Field.Millisecond:
      return dayMs - 1000 * quotient(dayMs, 1000);
    case Field.IsBehind:
      return i64(offsetMs < 0);
    case Field.OffsetHours:
      return quotient(abs(offsetMs), 3_600_000);
    case Field.OffsetMinutes:
      return quotient(abs(offsetMs), 60_000) % 60;
    default:
      return <i64>row;
  }
}
