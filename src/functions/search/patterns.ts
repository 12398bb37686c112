// Tests of single strings against patterns, in time that is linear in the text.
import { regexOf } from "../regex/compile.ts";

export type TextTest = (text: string) => boolean;

type Wildcards = Readonly<{ anyRun: string; anyCharacter: string; escape: string }>;

export function matchingWhole(pattern: string, flags?: string): TextTest {
  const regex = regexOf(pattern, flags);
  return (text) => regex.matches(text);
}

/** Matches the whole text, ignoring case. */
export function compileWildcards(source: string, wildcards: Wildcards): TextTest {
  const characters = [...source];
  let pattern = "";
  for (let index = 0; index < characters.length; index++) {
    const isEscaped = characters[index] === wildcards.escape && index + 1 < characters.length;
    const character = characters[isEscaped ? ++index : index];
    if (!isEscaped && character === wildcards.anyRun) pattern += ".*";
    else if (!isEscaped && character === wildcards.anyCharacter) pattern += ".";
    else pattern += character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  }
  return matchingWhole(pattern, "is");
}
