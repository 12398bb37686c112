// Functions that tell how alike two strings are.
import { SoleraError } from "../../errors/errors.ts";
import { type Functions, scalar } from "../declare.ts";

const OF_TWO = { parameters: { a: "STRING", b: "STRING" }, returns: "INT" } as const;
/** The work is the product of the two lengths. */
const LEVENSHTEIN_WORK_MAX = 10_000 ** 2;
/** The digit of each letter from A to Z. Vowels separate equal digits, whereas H and W do not. */
const SOUNDEX_DIGITS = "0123012-02245501262301-202";

export const similarity: Functions = {
  strcmp: scalar({
    summary: "The difference between the first UTF-16 units that differ, or else between the lengths.",
    example: ["strcmp('abd', 'abf')", -2],
    ...OF_TWO,
    canFail: false,
    evaluate(a: string, b: string) {
      for (let index = 0; index < Math.min(a.length, b.length); index++) {
        if (a[index] !== b[index]) return a.charCodeAt(index) - b.charCodeAt(index);
      }
      return a.length - b.length;
    },
  }),
  hammingDistance: scalar({
    summary: "The number of positions that differ, or -1 if the lengths do.",
    example: ["hammingDistance('karolin', 'kathrin')", 3],
    ...OF_TWO,
    canFail: false,
    evaluate: (a: string, b: string) => (a.length === b.length ? countDifferences(a, b) : -1),
  }),
  levenshteinDistance: scalar({
    summary:
      "The fewest insertions, deletions and replacements that turn `a` into `b`. Their lengths may multiply to 10^8.",
    aliases: ["levenshtein"],
    example: ["levenshteinDistance('kitten', 'sitting')", 3],
    ...OF_TWO,
    canFail: false,
    evaluate: levenshtein,
  }),
  soundex: scalar({
    summary: "The American Soundex code, or an empty text if there is no ASCII letter.",
    parameters: { text: "STRING" },
    returns: "STRING",
    example: ["soundex('Tymczak')", "T522"],
    canFail: false,
    evaluate: soundex,
  }),
  difference: scalar({
    summary: "In how many of their four places the Soundex codes agree.",
    example: ["difference('Robert', 'Rupert')", 4],
    ...OF_TWO,
    canFail: false,
    evaluate: (a: string, b: string) => soundex(a).length - countDifferences(soundex(a), soundex(b)),
  }),
};

function countDifferences(a: string, b: string): number {
  let count = 0;
  for (let index = 0; index < a.length; index++) count += Number(a[index] !== b[index]);
  return count;
}

function levenshtein(a: string, b: string): number {
  if (a.length * b.length > LEVENSHTEIN_WORK_MAX) {
    const limit = `levenshteinDistance compares at most ${LEVENSHTEIN_WORK_MAX} pairs of characters`;
    throw new SoleraError("resourceLimit", `Texts of ${a.length} and ${b.length} characters are too long: ${limit}.`);
  }
  const distances = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let row = 0; row < a.length; row++) {
    let diagonal = distances[0]++;
    for (let column = 0; column < b.length; column++) {
      const replaced = diagonal + Number(a.charCodeAt(row) !== b.charCodeAt(column));
      diagonal = distances[column + 1];
      distances[column + 1] = Math.min(replaced, diagonal + 1, distances[column] + 1);
    }
  }
  return distances[b.length];
}

function soundex(text: string): string {
  const letters = text.toUpperCase().replace(/[^A-Z]/g, "");
  if (letters === "") return "";
  const digits = Array.from(letters, (letter) => SOUNDEX_DIGITS[letter.charCodeAt(0) - "A".charCodeAt(0)]).join("");
  const distinct = (digits[0] + digits.slice(1).replaceAll("-", "")).replace(/(.)\1+/g, "$1");
  return `${letters[0]}${distinct.slice(1).replaceAll("0", "")}000`.slice(0, 4);
}
