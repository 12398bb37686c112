// Dates and times as people write them.

/** Which comes first in a date such as 03/04/2026. */
export type DateOrder = "DMY" | "MDY";

export const DAY_MS = 86_400_000;
const MONTH_NAMES = "january february march april may june july august september october november december".split(" ");
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];
/** From 0001-01-01 to 1970-01-01. */
const EPOCH_DAYS = 719_162;
const TEXT_LENGTH_MAX = 80;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d{1,2})\2(\d{1,2})(?!\d)/;
const YEAR_LAST = /^(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)/;
const DAY_THEN_NAME = /^(\d{1,2})(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d{2})(?![\d:])/i;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[- ](\d{1,2})(?:st|nd|rd|th)?,?[- ](\d{4})(?!\d)/i;
const TIME =
  /^(?:T|,? +(?:at )?)(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d{1,9}))?)?\s?([ap]m)? ?(?:Z|UTC|GMT)?(?:([+-])(\d{2}):?(\d{2})?)?$/i;

/** Epoch milliseconds at the start of a day, or NaN if the calendar has no such day. */
export function startOfDay(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1) return Number.NaN;
  const leapDay = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  const dayOfYear = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leapDay : 0) + day - 1;
  if (dayOfYear >= DAYS_BEFORE_MONTH[month] + (month > 1 ? leapDay : 0)) return Number.NaN;
  const past = year - 1;
  const leapDays = Math.floor(past / 4) - Math.floor(past / 100) + Math.floor(past / 400);
  return (365 * past + leapDays + dayOfYear - EPOCH_DAYS) * DAY_MS;
}

/** Whether `text` begins with a date whose day and month are told apart only by their order. */
export function needsDateOrder(text: string): boolean {
  return YEAR_LAST.test(text.replace(WEEKDAY, ""));
}

/**
 * Epoch milliseconds, or NaN. A time without an offset is in UTC. A year of two digits is one of the hundred
 * years that begin with `firstYear`, and cannot be read without it.
 */
export function readTimestamp(text: string, order: DateOrder, firstYear?: number): number {
  if (text.length > TEXT_LENGTH_MAX) return Number.NaN;
  const dated = text.replace(WEEKDAY, "");
  const date = readDate(dated, order);
  if (!date) return Number.NaN;
  const [length, year, month, day] = date;
  return startOfDay(fullYear(year, firstYear), month, Number(day)) + readTime(dated.slice(length));
}

function readDate(text: string, order: DateOrder): [length: number, year: string, month: number, day: string] | null {
  let match = YEAR_FIRST.exec(text);
  if (match) return [match[0].length, match[1], Number(match[3]), match[4]];
  match = YEAR_LAST.exec(text);
  if (match) {
    const [day, month] = order === "DMY" ? [match[1], match[3]] : [match[3], match[1]];
    return [match[0].length, match[4], Number(month), day];
  }
  match = DAY_THEN_NAME.exec(text);
  if (match) return [match[0].length, match[3], monthNamed(match[2]), match[1]];
  match = NAME_THEN_DAY.exec(text);
  return match && [match[0].length, match[3], monthNamed(match[1]), match[2]];
}

function monthNamed(name: string): number {
  return 1 + MONTH_NAMES.findIndex((month) => month.startsWith(name.toLowerCase()));
}

function fullYear(digits: string, firstYear = Number.NaN): number {
  if (digits.length === 4) return Number(digits);
  return firstYear + ((Number(digits) - (firstYear % 100) + 100) % 100);
}

/** Milliseconds from the start of the day in UTC. */
function readTime(text: string): number {
  if (text === "") return 0;
  const match = TIME.exec(text);
  if (!match) return Number.NaN;
  const [, hourText, minute, second = "0", fraction = "", half, sign, offsetHour = "0", offsetMinute = "0"] = match;
  let hour = Number(hourText);
  if (hour > (half ? 12 : 23) || Number(minute) > 59 || Number(second) > 59) return Number.NaN;
  if (Number(offsetHour) > 18 || Number(offsetMinute) > 59) return Number.NaN;
  if (half) hour = (hour % 12) + (half.toLowerCase() === "pm" ? 12 : 0);
  const offsetMinutes = (sign === "-" ? -1 : 1) * (60 * Number(offsetHour) + Number(offsetMinute));
  const seconds = 60 * (60 * hour + Number(minute) - offsetMinutes) + Number(second);
  return 1000 * seconds + Number(fraction.padEnd(3, "0").slice(0, 3));
}
