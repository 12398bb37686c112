// Compiles regular expressions with RE2, whose matching takes time in proportion to the text whatever the pattern.
import type { RE2JS } from "re2js";
import { SoleraError } from "../../errors/errors.ts";
import { lazyLibrary } from "../library.ts";
import { TameMatcher, type TameRegex, tameRegex } from "./tame-regex.ts";

const re2 = lazyLibrary<typeof import("re2js")>("re2js");
const CACHED_MAX = 256;
const compiled = new Map<string, Regex>();
let latest = { pattern: "", flags: "", regex: undefined as Regex | undefined };

export type Matcher = Pick<TameMatcher, "find" | "start" | "end" | "groupCount" | "group">;

export class Regex {
  constructor(
    readonly linear: RE2JS,
    private readonly tame: TameRegex | undefined,
  ) {}

  test(text: string): boolean {
    if (!this.tame || text.length > this.tame.textLengthMax) return this.linear.test(text);
    this.tame.regex.lastIndex = 0;
    return this.tame.regex.test(text);
  }

  matcher(text: string): Matcher {
    return this.tame && text.length <= this.tame.textLengthMax
      ? new TameMatcher(this.tame, text)
      : this.linear.matcher(text);
  }
}

/** `flags` holds letters: `i` ignores case and `c` heeds it, `m` is for many lines, `s` lets `.` match a line break. */
export function regexOf(pattern: string, flags = ""): Regex {
  if (latest.regex && latest.pattern === pattern && latest.flags === flags) return latest.regex;
  const key = JSON.stringify([pattern, flags]);
  if (compiled.size >= CACHED_MAX) compiled.clear();
  const regex =
    compiled.get(key) ??
    new Regex(compile(pattern, flags), /[ms]/i.test(flags) ? undefined : tameRegex(pattern, /i/i.test(flags)));
  compiled.set(key, regex);
  latest = { pattern, flags, regex };
  return regex;
}

function compile(pattern: string, flags: string): RE2JS {
  const { RE2JS } = re2();
  const bitsByLetter: Record<string, number> = {
    i: RE2JS.CASE_INSENSITIVE,
    m: RE2JS.MULTILINE,
    s: RE2JS.DOTALL,
    c: 0,
    g: 0,
  };
  let bits = RE2JS.LOOKBEHINDS;
  for (const letter of flags.toLowerCase()) {
    if (!(letter in bitsByLetter)) throw new SoleraError("validation", `'${letter}' is not a flag. Use i, c, m or s.`);
    bits |= bitsByLetter[letter];
  }
  try {
    return RE2JS.compile(pattern, bits);
  } catch (error) {
    const advice = /\(\?[=!]|\\[1-9]/.test(pattern) ? " Lookaheads and backreferences are not supported." : "";
    throw new SoleraError("validation", `Bad regular expression: ${(error as Error).message}.${advice}`);
  }
}
