// The syntax of Joda-Time patterns, such as `yyyy-MM-dd'T'HH:mm:ss.SSSZZ`, and the English names that they use.
import { SoleraError } from "../../errors/errors.ts";
import { MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from "./calendar.ts";

/** A run of `width` of one letter, or literal text, whose `letter` is empty. */
export type Token = Readonly<{ letter: string; width: number; text: string }>;

const TOKEN = /([A-Za-z])\1*|''|'(?:[^']|'')*'?|[^A-Za-z']+/g;
const LETTERS = "GCYxweEyDMdaKhHkmsSzZ";
const PATTERN_LENGTH_MAX = 1000;

/** Each at the value of its field. */
const NAMES: Readonly<Record<string, readonly string[]>> = {
  M: ",January,February,March,April,May,June,July,August,September,October,November,December".split(","),
  E: ",Monday,Tuesday,Wednesday,Thursday,Friday,Saturday,Sunday".split(","),
  a: ["AM", "PM"],
  G: ["BC", "AD"],
};

export function tokensOf(pattern: string): Token[] {
  if (pattern.length > PATTERN_LENGTH_MAX) {
    throw new SoleraError("validation", `A date-time pattern may have at most ${PATTERN_LENGTH_MAX} characters.`);
  }
  return Array.from(pattern.matchAll(TOKEN), ([run, letter = ""]) => {
    if (!LETTERS.includes(letter)) {
      throw new SoleraError(
        "validation",
        `'${letter}' means nothing in a date-time pattern. Put literal letters in single quotes.`,
      );
    }
    return { letter, width: run.length, text: letter ? "" : run.replace(/''|'/g, (quotes) => quotes.slice(1)) };
  });
}

/** Times in one day, hour or minute on the clock are written alike, unless this is 1. */
export function finestUnitMs(tokens: readonly Token[]): number {
  const has = (letters: RegExp) => tokens.some(({ letter }) => letters.test(letter));
  if (has(/[sSzZ]/)) return 1;
  if (has(/m/)) return MS_PER_MINUTE;
  return has(/[aKhHk]/) ? MS_PER_HOUR : MS_PER_DAY;
}

/** The full names, for a token that stands for a name rather than a number. */
export function namesOf({ letter, width }: Token): readonly string[] | undefined {
  return letter === "M" && width < 3 ? undefined : NAMES[letter];
}

export function abbreviated(name: string): string {
  return name.slice(0, 3);
}
