// LIKE: compiles a pattern into the tables that `asm/string/like.ts` reads.
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Call } from "../../plan/expression.ts";
import { constantOf, type Functions, scalar } from "../declare.ts";
import { bytesOfWords, compiledLoop, type Write } from "../loops.ts";

/** Past every code point. */
const ANY_RUN = 0xffff_ffff;
const ANY_CHARACTER = 0xffff_fffe;
const WORD_BYTES = 8;
const CANDIDATE_BYTES = 12;
/** It is in no UTF-8, and as bits to ignore it matches any byte. */
const ANY_BYTE = 0xff;
const ASCII_CASE_BIT = 0x20;

/** A character to match, or a wildcard. */
type Token = string | typeof ANY_RUN | typeof ANY_CHARACTER;

export const like: Functions = {
  like: scalar({
    summary:
      "`text LIKE pattern [ESCAPE escape]`, where `%` is any run of characters and `_` is any one. " +
      "**It ignores case**, as in Pinot.",
    aliases: ["ilike", "likeVar"],
    parameters: { text: "STRING", pattern: "STRING", escape: "literal STRING?" },
    defaults: { escape: "\\" },
    returns: "BOOLEAN",
    example: ["'Apple pie' LIKE 'a%P_E'", true],
    check({ inputs }) {
      if ([...constantOf<string>(inputs[2])].length > 1) {
        throw new SoleraError("validation", "The ESCAPE of LIKE must be one character, or none.");
      }
    },
    kernel: compiledLoop([1], compile),
  }),
  startsWithCaseInsensitive: scalar({
    summary: "Whether `text` begins with `prefix`, ignoring case.",
    parameters: { text: "STRING", prefix: "STRING" },
    example: ["startsWithCaseInsensitive('Äpfel', 'äP')", true],
    expand: (inputs, { apply }) => apply("startsWith", ...inputs.map((input) => apply("upper", input))),
  }),
  endsWithCaseInsensitive: scalar({
    summary: "Whether `text` ends with `suffix`, ignoring case.",
    parameters: { text: "STRING", suffix: "STRING" },
    example: ["endsWithCaseInsensitive('Äpfel', 'EL')", true],
    expand: (inputs, { apply }) => apply("endsWith", ...inputs.map((input) => apply("upper", input))),
  }),
};

function compile([pattern]: [string], scratch: Scratch, { inputs }: Call): Write {
  const tokens = tokenize(pattern, constantOf(inputs[2]));
  if (!tokens.every(isMatchedByBytes)) return compileCharacters(tokens, scratch);
  const byBytes = compilePieces(tokens, scratch);
  if (!tokens.includes(ANY_CHARACTER)) return byBytes;
  // A `_` is one byte only in ASCII, so the other rows are matched again.
  const byCharacters = compileCharacters(tokens, scratch);
  return (rows) => {
    byBytes(rows);
    const others = rows.scratch.filled(rows.count, 1);
    kernels.string.keepNonAscii(rows.count, others, rows.input(0));
    byCharacters({ ...rows, validity: others });
  };
}

function tokenize(pattern: string, escapeCharacter: string): Token[] {
  const characters = [...pattern];
  const tokens: Token[] = [];
  for (let index = 0; index < characters.length; index++) {
    const character = characters[index];
    if (character === escapeCharacter && index + 1 < characters.length) tokens.push(characters[++index]);
    else if (character === "_") tokens.push(ANY_CHARACTER);
    else if (character !== "%") tokens.push(character);
    else if (tokens.at(-1) !== ANY_RUN) tokens.push(ANY_RUN);
  }
  return tokens;
}

function isMatchedByBytes(token: Token): boolean {
  if (typeof token !== "string") return true;
  return token < "\x80" || casesOf(token).every((variant) => variant === token);
}

/** Four spellings of a character, with repeats. Only sigma has two lower cases. */
function casesOf(character: string): string[] {
  const single = (variant: string) => ([...variant].length === 1 ? variant : character);
  const upper = single(character.toUpperCase());
  const lower = single(character.toLowerCase());
  return [character, upper, single(upper.toLowerCase()), upper === "Σ" ? "ς" : lower];
}

/** The pieces between the `%`s, each as its length in a word, then pairs of words: bytes, and the bits to ignore. */
function compilePieces(tokens: readonly Token[], scratch: Scratch): Write {
  const pieces: number[][] = [[]];
  for (const token of tokens) {
    if (token === ANY_RUN) pieces.push([]);
    else pieces[pieces.length - 1].push(...(typeof token === "string" ? Buffer.from(token) : [ANY_BYTE]));
  }
  const table = scratch.copyOf(Buffer.concat(pieces.map(encodePiece)));
  return (rows) => {
    const work = rows.scratch.allocate(rows.count * CANDIDATE_BYTES);
    kernels.string.likePieces(rows.count, rows.result, rows.input(0), table, pieces.length, work);
  };
}

function encodePiece(bytes: readonly number[]): Uint8Array {
  // The padding ignores every bit, so a last word that is not full needs no mask.
  const record = Buffer.alloc(WORD_BYTES + 2 * WORD_BYTES * Math.ceil(bytes.length / WORD_BYTES), ANY_BYTE);
  record.writeUInt32LE(bytes.length);
  for (const [index, byte] of bytes.entries()) {
    if (byte === ANY_BYTE) continue;
    const position = WORD_BYTES + index + WORD_BYTES * Math.floor(index / WORD_BYTES);
    const ignored = /[a-z]/i.test(String.fromCharCode(byte)) ? ASCII_CASE_BIT : 0;
    record[position] = byte | ignored;
    record[position + WORD_BYTES] = ignored;
  }
  return record;
}

/** Four code points for each token. */
function compileCharacters(tokens: readonly Token[], scratch: Scratch): Write {
  const codePoints = tokens.flatMap((token) =>
    typeof token === "string"
      ? casesOf(token).map((variant) => variant.codePointAt(0) ?? 0)
      : [token, token, token, token],
  );
  const table = scratch.copyOf(bytesOfWords(codePoints));
  return (rows) =>
    kernels.string.likeCharacters(rows.count, rows.result, rows.input(0), rows.validity, table, tokens.length);
}
