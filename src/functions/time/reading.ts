// Reads times by any Joda-Time pattern.
import { epochDayOf, isDate, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from "./calendar.ts";
import { abbreviated, namesOf, type Token, tokensOf } from "./pattern.ts";
import { shiftAt, type Zone, zoneNamed } from "./zones.ts";

/** Nothing if `text` does not fit. An offset or zone in the text wins over `zone`. */
export type Parse = (text: string, zone: Zone) => number | undefined;

type DateKey = "era" | "century" | "year" | "month" | "day" | "dayOfYear" | "weekYear" | "week" | "weekday";
type Key = DateKey | "half" | "hourOfHalf" | "hour" | "minute" | "second" | "millisecond" | "offsetMs";

/** What a text has said about a time. */
type Reading = Partial<Record<Key, number>> & { zone?: string };

/** `read` takes what the regular expression `source` matched, and gives nothing if that is out of range. */
type Part = Readonly<{ source: string; read: (text: string) => Reading | undefined }>;

const YEAR_MAX = 275_000;
const NUMBERS: Readonly<Record<string, readonly [key: Key, min: number, max: number]>> = {
  y: ["year", -YEAR_MAX, YEAR_MAX],
  Y: ["year", -YEAR_MAX, YEAR_MAX],
  x: ["weekYear", -YEAR_MAX, YEAR_MAX],
  C: ["century", 0, 99],
  M: ["month", 1, 12],
  w: ["week", 1, 53],
  D: ["dayOfYear", 1, 366],
  d: ["day", 1, 31],
  e: ["weekday", 1, 7],
  H: ["hour", 0, 23],
  k: ["hour", 1, 24],
  K: ["hourOfHalf", 0, 11],
  h: ["hourOfHalf", 1, 12],
  m: ["minute", 0, 59],
  s: ["second", 0, 59],
};
const NAME_KEYS: Readonly<Record<string, Key>> = { M: "month", E: "weekday", a: "half", G: "era" };
/** Two digits mean a year from 1969 to 2068, as in POSIX. */
const FIRST_SHORT_YEAR = 1969;
/** The abbreviations that Joda-Time reads. Others are ambiguous. */
const HOURS_BY_ZONE = new Map(
  Object.entries({ UTC: 0, UT: 0, GMT: 0, EST: -5, EDT: -4, CST: -6, CDT: -5, MST: -7, MDT: -6, PST: -8, PDT: -7 }),
);

export function compileParser(pattern: string): Parse {
  const tokens = tokensOf(pattern);
  const parts = tokens.map((token, index) => partOf(token, isNumber(tokens[index + 1])));
  // Each part takes all that it can and never gives any back, so no text makes the match slow.
  const matchers = parts.map(({ source }) => new RegExp(source, "iy"));
  return (text, zone) => {
    const reading: Reading = {};
    let position = 0;
    for (const [index, matcher] of matchers.entries()) {
      matcher.lastIndex = position;
      const said = matcher.test(text) && parts[index].read(text.slice(position, matcher.lastIndex));
      if (!said) return undefined;
      Object.assign(reading, said);
      position = matcher.lastIndex;
    }
    const local = position === text.length ? localTimeOf(reading) : undefined;
    if (local === undefined) return undefined;
    if (reading.offsetMs !== undefined) return local - reading.offsetMs;
    return local + shiftAt((reading.zone ? zoneNamed(reading.zone) : zone).toUtc, local);
  };
}

function isNumber(token?: Token): boolean {
  return token !== undefined && (token.letter === "S" || (token.letter in NUMBERS && !namesOf(token)));
}

function partOf(token: Token, isBeforeNumber: boolean): Part {
  const { letter, width } = token;
  const names = namesOf(token);
  if (names) return namePart(NAME_KEYS[letter], names);
  switch (letter) {
    case "":
      return { source: token.text.replace(/[^\w\s]/g, "\\$&"), read: () => ({}) };
    case "S":
      return {
        source: `\\d{1,${isBeforeNumber ? width : Math.max(width, 9)}}`,
        read: (text) => ({ millisecond: Number(text.padEnd(3, "0").slice(0, 3)) }),
      };
    case "z":
      return {
        source: [...HOURS_BY_ZONE.keys()].join("|"),
        read: (text) => ({ offsetMs: (HOURS_BY_ZONE.get(text.toUpperCase()) ?? 0) * MS_PER_HOUR }),
      };
    case "Z":
      if (width > 2) return { source: "[-+]\\d\\d:\\d\\d|[a-z][-+\\w/]*", read: (zone) => ({ zone }) };
      return { source: "Z|[-+](?:[01]\\d|2[0-3])(?::?[0-5]\\d)?", read: readOffset };
    default:
      return numberPart(token, isBeforeNumber);
  }
}

function namePart(key: Key, names: readonly string[]): Part {
  const short = names.map((name) => abbreviated(name).toLowerCase());
  return {
    source: [...names, ...short].filter(Boolean).join("|"),
    read: (text) => ({ [key]: short.indexOf(abbreviated(text).toLowerCase()) }),
  };
}

function numberPart({ letter, width }: Token, isBeforeNumber: boolean): Part {
  const [key, min, max] = NUMBERS[letter];
  const isYear = max === YEAR_MAX;
  const digitsMax = isYear && isBeforeNumber ? width : Math.max(width, String(max).length);
  return {
    source: `${isYear ? "-?" : ""}\\d{1,${digitsMax}}`,
    read(text) {
      const number = Number(text);
      if (number < min || number > max) return undefined;
      const isShortYear = isYear && width === 2 && text.length === 2;
      return { [key]: isShortYear ? FIRST_SHORT_YEAR + ((number + 2000 - FIRST_SHORT_YEAR) % 100) : number };
    },
  };
}

function readOffset(text: string): Reading {
  const minutes = Number(text.slice(1, 3)) * 60 + (text.length > 3 ? Number(text.slice(-2)) : 0);
  return { offsetMs: (text[0] === "-" ? -minutes : minutes) * MS_PER_MINUTE };
}

function localTimeOf(reading: Reading): number | undefined {
  const {
    half = 0,
    hourOfHalf = 0,
    hour = 12 * half + (hourOfHalf % 12),
    minute = 0,
    second = 0,
    millisecond = 0,
  } = reading;
  const day = dayOf(reading);
  return day === undefined
    ? undefined
    : day * MS_PER_DAY + (((hour % 24) * 60 + minute) * 60 + second) * 1000 + millisecond;
}

/** What the text leaves out is taken from the first of January 1970. */
function dayOf(reading: Reading): number | undefined {
  const { era, weekYear, week, weekday = 1, dayOfYear, month = 1, day = 1 } = reading;
  const yearOfEra = reading.year ?? weekYear ?? 1970;
  const year = era === 0 ? 1 - yearOfEra : yearOfEra;
  if (week !== undefined || (weekYear !== undefined && reading.month === undefined)) {
    const monday = firstMondayOf(year) + 7 * ((week ?? 1) - 1);
    return monday < firstMondayOf(year + 1) ? monday + weekday - 1 : undefined;
  }
  if (dayOfYear === undefined) return isDate(year, month, day) ? epochDayOf(year, month, day) : undefined;
  return dayOfYear < 366 || isDate(year, 2, 29) ? epochDayOf(year, 1, dayOfYear) : undefined;
}

/** The first ISO week is the one with the fourth of January. Day 4 after the epoch was a Monday. */
function firstMondayOf(year: number): number {
  return Math.floor((epochDayOf(year, 1, 4) - 4) / 7) * 7 + 4;
}
