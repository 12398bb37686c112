// Compiles regular expressions with RE2, whose matching takes time in proportion to the text whatever the pattern.
import type { RE2JS } from "re2js";
import { SoleraError } from "../../errors/errors.ts";
import { lazyLibrary } from "../library.ts";

const re2 = lazyLibrary<typeof import("re2js")>("re2js");
const CACHED_MAX = 256;
const compiled = new Map<string, RE2JS>();

/** `flags` holds letters: `i` ignores case and `c` heeds it, `m` is for many lines, `s` lets `.` match a line break. */
export function regexOf(pattern: string, flags = ""): RE2JS {
  if (compiled.size >= CACHED_MAX) compiled.clear();
  return compiled.getOrInsertComputed(JSON.stringify([pattern, flags]), () => compile(pattern, flags));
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
