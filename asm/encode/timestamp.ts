// Epoch milliseconds as `"2024-01-02 03:04:05.0"`, in UTC and the proleptic Gregorian calendar.
import {
  EIGHT_ZEROS,
  eightDigits,
  POINT,
  QUOTE,
  writeByte,
  writeFraction,
  writePadded,
  writeSign,
  writeUnsigned,
} from "../common/digits";

const DAY_MS: i64 = 86_400_000;
const ERA_DAYS: i64 = 146_097;
/** From 0000-03-01 to 1970-01-01. Years that start in March have their leap day last. */
const EPOCH_DAYS: i64 = 719_468;
// `-00-00 ` and `00:00:00`, as little-endian words.
const MONTH_DAY_TEMPLATE: u64 = 0x002030302d30302d;
const TIME_TEMPLATE: u64 = EIGHT_ZEROS | 0x00000a00000a0000;

export function writeTimestamp(output: usize, epochMs: i64): usize {
  const days = floorDivide(epochMs, DAY_MS);
  const time = writeDate(writeByte(output, QUOTE), days);
  return writeByte(writeTime(time, <u32>(epochMs - days * DAY_MS)), QUOTE);
}

/** With a space after it. */
// @inline
function writeDate(output: usize, epochDays: i64): usize {
  const era = floorDivide(epochDays + EPOCH_DAYS, ERA_DAYS);
  const dayOfEra = <u32>(epochDays + EPOCH_DAYS - era * ERA_DAYS);
  const yearOfEra = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36_524 - dayOfEra / 146_096) / 365;
  const dayOfYear = dayOfEra - (365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100);
  const monthsFromMarch = (5 * dayOfYear + 2) / 153;
  const day = dayOfYear - (153 * monthsFromMarch + 2) / 5 + 1;
  const month = monthsFromMarch < 10 ? monthsFromMarch + 3 : monthsFromMarch - 9;
  const year = era * 400 + <i64>yearOfEra + <i64>(month <= 2);

  const yearStart = writeSign(output, year < 0);
  const yearEnd = abs(year) < 10_000 ? writePadded(yearStart, abs(year), 4) : writeUnsigned(yearStart, abs(year));
  // The gaps between the fields' digits stay zero, and take the template's punctuation.
  store<u64>(yearEnd, eightDigits(month * 100_000 + day * 100) | MONTH_DAY_TEMPLATE);
  return yearEnd + 7;
}

// @inline
function writeTime(output: usize, dayMs: u32): usize {
  const seconds = dayMs / 1000;
  const minutes = seconds / 60;
  const hours = minutes / 60;
  const fields = hours * 1_000_000 + (minutes - hours * 60) * 1000 + (seconds - minutes * 60);
  store<u64>(output, eightDigits(fields) | TIME_TEMPLATE);
  return writeFraction(writeByte(output + 8, POINT), (dayMs - seconds * 1000) * 100_000);
}

// @inline
function floorDivide(dividend: i64, divisor: i64): i64 {
  const quotient = dividend / divisor;
  return quotient - <i64>(quotient * divisor > dividend);
}
