// What each letter of a Joda-Time pattern means.
import { epochDayOf, MS_PER_DAY } from "./calendar.ts";

/** What a text has said about a time. The week fields stand in for the date when any is given. */
export type Reading = Partial<
  Record<
    | "year"
    | "month"
    | "day"
    | "dayOfYear"
    | "weekYear"
    | "week"
    | "weekday"
    | "era"
    | "century"
    | "hour"
    | "hourOfHalf"
    | "half"
    | "minute"
    | "second"
    | "millisecond"
    | "offsetMs",
    number
  >
>;

export type NumberField = Readonly<{
  key: keyof Reading;
  /** `clock` shows the local time in its UTC fields. */
  of: (clock: Date) => number;
  min: number;
  max: number;
  /** The field counts from 1, and this number stands for 0. */
  zero?: number;
}>;

export type NameField = Readonly<{
  key: keyof Reading;
  of: (clock: Date) => number;
  names: readonly string[];
  first: number;
}>;

const YEARS = { min: -275_000, max: 275_000 };
const weekday = (clock: Date) => clock.getUTCDay() || 7;
const month = (clock: Date) => clock.getUTCMonth() + 1;

export const NUMBER_FIELDS: Readonly<Record<string, NumberField>> = {
  y: { key: "year", of: (clock) => clock.getUTCFullYear(), ...YEARS },
  Y: { key: "year", of: (clock) => Math.max(clock.getUTCFullYear(), 1 - clock.getUTCFullYear()), ...YEARS },
  x: { key: "weekYear", of: (clock) => thursdayOf(clock).getUTCFullYear(), ...YEARS },
  C: { key: "century", of: (clock) => Math.floor(clock.getUTCFullYear() / 100), min: 0, max: 99 },
  M: { key: "month", of: month, min: 1, max: 12 },
  w: { key: "week", of: (clock) => Math.ceil(dayOfYear(thursdayOf(clock)) / 7), min: 1, max: 53 },
  D: { key: "dayOfYear", of: dayOfYear, min: 1, max: 366 },
  d: { key: "day", of: (clock) => clock.getUTCDate(), min: 1, max: 31 },
  e: { key: "weekday", of: weekday, min: 1, max: 7 },
  H: { key: "hour", of: (clock) => clock.getUTCHours(), min: 0, max: 23 },
  k: { key: "hour", of: (clock) => clock.getUTCHours(), min: 1, max: 24, zero: 24 },
  K: { key: "hourOfHalf", of: (clock) => clock.getUTCHours() % 12, min: 0, max: 11 },
  h: { key: "hourOfHalf", of: (clock) => clock.getUTCHours() % 12, min: 1, max: 12, zero: 12 },
  m: { key: "minute", of: (clock) => clock.getUTCMinutes(), min: 0, max: 59 },
  s: { key: "second", of: (clock) => clock.getUTCSeconds(), min: 0, max: 59 },
};

export const NAME_FIELDS: Readonly<Record<string, NameField>> = {
  M: {
    key: "month",
    of: month,
    first: 1,
    names: "January February March April May June July August September October November December".split(" "),
  },
  E: {
    key: "weekday",
    of: weekday,
    first: 1,
    names: "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split(" "),
  },
  a: { key: "half", of: (clock) => Number(clock.getUTCHours() >= 12), first: 0, names: ["AM", "PM"] },
  G: { key: "era", of: (clock) => Number(clock.getUTCFullYear() > 0), first: 0, names: ["BC", "AD"] },
};

function dayOfYear(clock: Date): number {
  return Math.floor(clock.getTime() / MS_PER_DAY) - epochDayOf(clock.getUTCFullYear(), 1, 0);
}

function thursdayOf(clock: Date): Date {
  return new Date(clock.getTime() + (4 - weekday(clock)) * MS_PER_DAY);
}
