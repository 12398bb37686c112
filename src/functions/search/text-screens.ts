// Quick tests, which kernels run, that settle most rows of a TEXT_MATCH without splitting them into words.
import { allOf, anyOf, type Expression, FALSE, TRUE, textLiteral } from "../../plan/expression.ts";
import type { Resolver } from "../declare.ts";
import type { TextQuery } from "./text-query.ts";
import type { Word } from "./words.ts";

/** Every match passes `possible`, and whatever passes `certain` is a match. */
type Screens = Readonly<{ possible: Expression; certain: Expression }>;

const PLAIN_WORD = /^[a-z0-9]+$/;
/** ASCII that neither belongs to a word nor can join two. */
const GAP = String.raw`[\s!-&(-+\-/<-@\[-^{-~]`;
const JOINER = "[.,:;']";

export function screensOf({ words, clauses }: TextQuery, text: Expression, resolver: Resolver): Screens {
  if (words) return screensOfPhrase(words, text, resolver);
  if (!clauses) return { possible: TRUE, certain: FALSE };
  const [must, should, mustNot] = [clauses.must, clauses.should, clauses.mustNot].map((queries) =>
    queries.map((query) => screensOf(query, text, resolver)),
  );
  const combined = (side: keyof Screens, opposite: keyof Screens) => {
    const wanted =
      must.length > 0 || should.length === 0
        ? must.map((screens) => screens[side])
        : [anyOf(should.map((screens) => screens[side]))];
    return allOf([...wanted, ...mustNot.map((screens) => resolver.apply("not", screens[opposite]))]);
  };
  return { possible: combined("possible", "certain"), certain: combined("certain", "possible") };
}

function screensOfPhrase(words: readonly Word[], text: Expression, { apply }: Resolver): Screens {
  const plain = words.map((word) => word.text).filter((word) => PLAIN_WORD.test(word));
  const possible = allOf(plain.map((word) => apply("ilike", text, textLiteral(`%${word}%`))));
  const hasGaps = words[words.length - 1].position - words[0].position >= words.length;
  if (plain.length < words.length || hasGaps) return { possible, certain: FALSE };
  const spelled = plain.map((word) => word.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`));
  const pattern = `(?:^|${GAP})${spelled.join(`${GAP}+`)}${JOINER}?(?:$|${GAP})`;
  return { possible, certain: allOf([possible, apply("regexpLike", text, textLiteral(pattern))]) };
}
