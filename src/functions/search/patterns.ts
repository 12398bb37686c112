// Tests of single strings against patterns, in time that is linear in the text.
import type * as Re2 from "re2js";
import { SoleraError } from "../../errors/errors.ts";
import { lazyLibrary } from "../library.ts";

export type TextTest = (text: string) => boolean;

const library = lazyLibrary<typeof Re2>("re2js");

export function compilePattern(source: string, { isWhole = false, ignoresCase = false }): TextTest {
  const { RE2JS } = library();
  try {
    const pattern = RE2JS.compile(source, ignoresCase ? RE2JS.CASE_INSENSITIVE : 0);
    return isWhole ? (text) => pattern.matches(text) : (text) => pattern.test(text);
  } catch (error) {
    throw new SoleraError("validation", `'${source}' is not a valid pattern: ${(error as Error).message}.`);
  }
}

export type Wildcards = Readonly<{ anyRun: string; anyCharacter: string; escape: string }>;

/** Matches the whole text, ignoring case. */
export function compileWildcards(source: string, wildcards: Wildcards): TextTest {
  const characters = [...source];
  let pattern = "(?s)";
  for (let index = 0; index < characters.length; index++) {
    const isEscaped = characters[index] === wildcards.escape && index + 1 < characters.length;
    const character = characters[isEscaped ? ++index : index];
    if (!isEscaped && character === wildcards.anyRun) pattern += ".*";
    else if (!isEscaped && character === wildcards.anyCharacter) pattern += ".";
    else pattern += library().RE2JS.quote(character);
  }
  return compilePattern(pattern, { isWhole: true, ignoresCase: true });
}

/** The test of `LIKE pattern [ESCAPE option]`, or of `REGEXP_LIKE(text, pattern[, option])`. */
export function compileMatch(name: string, pattern: string, option: string | undefined, isWhole = false): TextTest {
  if (name.toLowerCase() === "regexplike")
    return compilePattern(pattern, { isWhole, ignoresCase: option?.toLowerCase() === "i" });
  return compileWildcards(pattern, { anyRun: "%", anyCharacter: "_", escape: option ?? "\\" });
}
