// The Gregorian calendar for single values, where text is read or written.
import { SoleraError } from "../../errors/errors.ts";

export const MS_PER_SECOND = 1000;
export const MS_PER_MINUTE = 60 * MS_PER_SECOND;
export const MS_PER_HOUR = 60 * MS_PER_MINUTE;
export const MS_PER_DAY = 24 * MS_PER_HOUR;
export const MS_PER_WEEK = 7 * MS_PER_DAY;
/** The calendar repeats every 400 years, weekdays included. */
export const DAYS_PER_CYCLE = 146_097;
/** 1970 began on a Thursday. */
export const FIRST_MONDAY_MS = -3 * MS_PER_DAY;

export function utcDateOf(epochMs: number): Date {
  const date = new Date(epochMs);
  if (Number.isNaN(date.getTime())) {
    throw new SoleraError("execution", `The time ${epochMs} is too far from 1970 to be a date. Is it in milliseconds?`);
  }
  return date;
}

/** Days since 1970. Months count from 1, and a month or day past the last runs on into the next. */
export function epochDayOf(year: number, month: number, day: number): number {
  // `Date.UTC` takes a year below 100 to be in the 1900s, so work in the cycle that starts in 2000.
  const cycles = Math.floor(year / 400) - 5;
  return Date.UTC(year - 400 * cycles, month - 1, day) / MS_PER_DAY + cycles * DAYS_PER_CYCLE;
}

export function isDate(year: number, month: number, day: number): boolean {
  if (month < 1 || month > 12 || day < 1) return false;
  return day <= 28 || epochDayOf(year, month, day) < epochDayOf(year, month + 1, 1);
}
