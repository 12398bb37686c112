// Writes and reads times by Joda-Time patterns, such as `yyyy-MM-dd'T'HH:mm:ss.SSSZZ`, in English.
import { SoleraError } from "../../errors/errors.ts";
import { epochDayOf, isDate, MS_PER_DAY, MS_PER_MINUTE, utcDateOf } from "./calendar.ts";
import { NAME_FIELDS, type NameField, NUMBER_FIELDS, type NumberField, type Reading } from "./joda-fields.ts";
import { shiftAt, type Zone, zoneNamed } from "./zones.ts";

export type Pattern = Readonly<{
  format(epochMs: number, zone: Zone): string;
  /** Nothing if `text` does not fit. An offset or zone in the text wins over `zone`. */
  parse(text: string, zone: Zone): number | undefined;
}>;

/** A run of one letter, or some literal text. `source` is a regular expression with no group of its own. */
type Part = Readonly<{
  write(clock: Date, offsetMs: number, zone: Zone): string;
  source: string;
  /** False if the text is out of range. */
  read(text: string, reading: Reading & { zone?: Zone }): boolean;
}>;

const TOKEN = /([A-Za-z])\1*|''|'(?:[^']|'')*'?|[^A-Za-z']+/g;
const PATTERN_LENGTH_MAX = 1000;
/** Two digits mean a year from 1969 to 2068, as in POSIX. */
const FIRST_SHORT_YEAR = 1969;
/** The abbreviations that Joda-Time reads. Others are ambiguous. */
const HOURS_BY_ABBREVIATION: Readonly<Record<string, number>> = {
  UTC: 0,
  UT: 0,
  GMT: 0,
  EST: -5,
  EDT: -4,
  CST: -6,
  CDT: -5,
  MST: -7,
  MDT: -6,
  PST: -8,
  PDT: -7,
};

export function compilePattern(pattern: string): Pattern {
  if (pattern.length > PATTERN_LENGTH_MAX) {
    throw new SoleraError("validation", `A date-time pattern may have at most ${PATTERN_LENGTH_MAX} characters.`);
  }
  const tokens = pattern.match(TOKEN) ?? [];
  const parts = tokens.map((token, index) => partOf(token, isNumber(tokens[index + 1])));
  // Each part takes all that it can and never gives any back, so no text makes the match slow.
  const matchers = parts.map(({ source }) => new RegExp(source, "iy"));
  return {
    format(epochMs, zone) {
      const offsetMs = shiftAt(zone.toLocal, epochMs);
      const clock = utcDateOf(epochMs + offsetMs);
      let text = "";
      for (const part of parts) text += part.write(clock, offsetMs, zone);
      return text;
    },
    parse(text, zone) {
      const reading: Reading & { zone?: Zone } = {};
      let position = 0;
      for (let index = 0; index < parts.length; index++) {
        const matcher = matchers[index];
        matcher.lastIndex = position;
        if (!matcher.test(text) || !parts[index].read(text.slice(position, matcher.lastIndex), reading))
          return undefined;
        position = matcher.lastIndex;
      }
      const local = position === text.length ? localTimeOf(reading) : undefined;
      if (local === undefined) return undefined;
      return (
        local + (reading.offsetMs === undefined ? shiftAt((reading.zone ?? zone).toUtc, local) : -reading.offsetMs)
      );
    },
  };
}

function isNumber(token = ""): boolean {
  return token[0] === "S" || (token[0] in NUMBER_FIELDS && !token.startsWith("MMM"));
}

function partOf(token: string, isBeforeNumber: boolean): Part {
  const [letter] = token;
  if (!/[A-Za-z]/.test(letter)) return literalPart(token.replace(/''|'/g, (quotes) => quotes.slice(1)));
  if (letter === "S") return fractionPart(token.length, isBeforeNumber);
  if (letter === "z") return zoneNamePart(token.length);
  if (letter === "Z") return token.length > 2 ? ZONE_ID_PART : offsetPart(token.length === 2 ? ":" : "");
  if (isNumber(token)) return numberPart(NUMBER_FIELDS[letter], token.length, isBeforeNumber);
  if (letter in NAME_FIELDS) return namePart(NAME_FIELDS[letter], token.length);
  throw new SoleraError(
    "validation",
    `'${letter}' means nothing in a date-time pattern. Put literal letters in single quotes.`,
  );
}

function literalPart(text: string): Part {
  return { write: () => text, source: text.replace(/[^\w\s]/g, "\\$&"), read: () => true };
}

function padded(number: number, width: number): string {
  return number < 0 ? `-${padded(-number, width)}` : String(number).padStart(width, "0");
}

function numberPart({ key, of, min, max, zero }: NumberField, width: number, isBeforeNumber: boolean): Part {
  const isYear = min < 0;
  if (isYear && width === 2) {
    return {
      write: (clock) => padded(Math.abs(of(clock)) % 100, 2),
      source: isBeforeNumber ? "\\d\\d" : "\\d{1,4}",
      read(text, reading) {
        reading[key] =
          text.length === 2 ? FIRST_SHORT_YEAR + ((Number(text) + 2000 - FIRST_SHORT_YEAR) % 100) : Number(text);
        return true;
      },
    };
  }
  const digitsMax = isYear && isBeforeNumber ? width : Math.max(width, String(max).length);
  return {
    write: (clock) => padded(of(clock) || (zero ?? 0), width),
    source: `${isYear ? "-?" : ""}\\d{1,${digitsMax}}`,
    read(text, reading) {
      const number = Number(text);
      reading[key] = number === zero ? 0 : number;
      return number >= min && number <= max;
    },
  };
}

function namePart({ key, of, names, first }: NameField, width: number): Part {
  const short = names.map((name) => name.slice(0, 3));
  const shown = width > 3 ? names : short;
  return {
    write: (clock) => shown[of(clock) - first],
    source: [...names, ...short].join("|"),
    read(text, reading) {
      reading[key] = first + short.findIndex((name) => name.toLowerCase() === text.slice(0, 3).toLowerCase());
      return true;
    },
  };
}

function fractionPart(width: number, isBeforeNumber: boolean): Part {
  return {
    write: (clock) => padded(clock.getUTCMilliseconds(), 3).padEnd(width, "0").slice(0, width),
    source: `\\d{1,${isBeforeNumber ? width : Math.max(width, 9)}}`,
    read(text, reading) {
      reading.millisecond = Number(text.padEnd(3, "0").slice(0, 3));
      return true;
    },
  };
}

function offsetPart(separator: string): Part {
  return {
    write(_, offsetMs) {
      const minutes = Math.trunc(Math.abs(offsetMs) / MS_PER_MINUTE);
      return `${offsetMs < 0 ? "-" : "+"}${padded(Math.trunc(minutes / 60), 2)}${separator}${padded(minutes % 60, 2)}`;
    },
    source: "Z|[-+](?:[01]\\d|2[0-3])(?::?[0-5]\\d)?",
    read(text, reading) {
      const minutes = Number(text.slice(1, 3)) * 60 + (text.length > 3 ? Number(text.slice(-2)) : 0);
      reading.offsetMs = (text[0] === "-" ? -minutes : minutes) * MS_PER_MINUTE;
      return true;
    },
  };
}

const ZONE_ID_PART: Part = {
  write: (_, __, zone) => zone.id,
  source: "[-+]\\d\\d:\\d\\d|[a-z][-+\\w/]*",
  read(text, reading) {
    reading.zone = zoneNamed(text);
    return true;
  },
};

function zoneNamePart(width: number): Part {
  const formats = new Map<Zone, Intl.DateTimeFormat>();
  return {
    write(clock, offsetMs, zone) {
      const format =
        formats.get(zone) ??
        new Intl.DateTimeFormat("en-US", { timeZone: zone.id, timeZoneName: width > 3 ? "long" : "short" });
      formats.set(zone, format);
      return (
        format.formatToParts(clock.getTime() - offsetMs).find(({ type }) => type === "timeZoneName")?.value ?? zone.id
      );
    },
    source: Object.keys(HOURS_BY_ABBREVIATION).join("|"),
    read(text, reading) {
      reading.offsetMs = HOURS_BY_ABBREVIATION[text.toUpperCase()] * 60 * MS_PER_MINUTE;
      return true;
    },
  };
}

function localTimeOf(reading: Reading): number | undefined {
  const { half = 0, hourOfHalf = 0, hour = 12 * half + hourOfHalf, minute = 0, second = 0, millisecond = 0 } = reading;
  const day = dayOf(reading);
  return day === undefined ? undefined : day * MS_PER_DAY + ((hour * 60 + minute) * 60 + second) * 1000 + millisecond;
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
