// Lucene's classic query syntax, for TEXT_MATCH, as a test of one row's words.
import { distance } from "fastest-levenshtein";
import { SoleraError } from "../../errors/errors.ts";
import { compareTexts } from "../collections/order.ts";
import { compileWildcards, matchingWhole, type TextTest } from "./patterns.ts";
import { type SearchedText, type Word, wordsOf } from "./words.ts";

/** A query that is a phrase has its `words`, and one that combines others has its `clauses`. */
export type TextQuery = ((text: SearchedText) => boolean) & {
  words?: readonly Word[];
  clauses?: Readonly<Record<Clause["need"], readonly TextQuery[]>>;
};

/** A clause of only stop words has no query, and counts for nothing. */
type Clause = { need: "must" | "should" | "mustNot"; query: TextQuery | undefined };

const NESTING_MAX = 200;
const EDITS_MAX = 2;
const TOKEN =
  /"(?:[^"\\]|\\.)*"|\/(?:[^/\\]|\\.)*\/|[[{][^[\]{}]*[\]}]|[~^][\d.]*|[()+\-!]|(?:[^\s()"~^[{\\]|\\.)+|\S/gs;
const RANGE = /^([[{])\s*(\S+)\s+TO\s+(\S+)\s*([\]}])$/;
const CONJUNCTIONS = new Map([
  ["AND", "and"],
  ["&&", "and"],
  ["OR", "or"],
  ["||", "or"],
]);
const MODIFIERS = new Map<string, Clause["need"]>([
  ["+", "must"],
  ["-", "mustNot"],
  ["!", "mustNot"],
  ["NOT", "mustNot"],
]);

/** With `needsAll`, terms side by side are ANDed. */
export function compileTextQuery(text: string, needsAll: boolean): TextQuery {
  const tokens = (text.match(TOKEN) ?? []).toReversed();
  const peek = () => tokens.at(-1) ?? "";
  const fail = (problem: string): never => {
    throw new SoleraError("validation", `The text query '${text}' ${problem}.`);
  };

  /** As in Lucene, AND and OR have no precedence: each only marks the clauses on its two sides. */
  function readClauses(depth: number): TextQuery | undefined {
    if (depth > NESTING_MAX) fail(`nests more than ${NESTING_MAX} deep`);
    const clauses: Clause[] = [];
    do {
      const previous = clauses.at(-1);
      const conjunction = previous && CONJUNCTIONS.has(peek()) ? CONJUNCTIONS.get(tokens.pop() ?? "") : undefined;
      const need = conjunction === "and" || (needsAll && conjunction !== "or") ? "must" : "should";
      if (previous && previous.need !== "mustNot" && conjunction && (needsAll || need === "must")) previous.need = need;
      const modifier = MODIFIERS.has(peek()) ? MODIFIERS.get(tokens.pop() ?? "") : undefined;
      clauses.push({ need: modifier ?? need, query: readClause(depth) });
    } while (tokens.length > 0 && peek() !== ")");
    return combined(clauses);
  }

  function readClause(depth: number): TextQuery | undefined {
    const token = tokens.pop() ?? fail("ends where a term should be");
    const group = token === "(" ? readClauses(depth + 1) : undefined;
    if (token === "(" && tokens.pop() !== ")") fail("lacks a closing parenthesis");
    let looseness: number | undefined;
    // A boost only ranks matches, so it is read and has no effect.
    while (/^[~^]/.test(peek())) {
      const suffix = tokens.pop() ?? "";
      if (suffix[0] === "~") looseness = suffix === "~" ? EDITS_MAX : Math.ceil(Number(suffix.slice(1)));
    }
    if (token === "(") return group;
    if (CONJUNCTIONS.has(token) || MODIFIERS.has(token) || /^([)"[{\\]$|[~^])/.test(token))
      fail(`has ${token} where a term should be`);
    return readTerm(token, looseness);
  }

  function readTerm(token: string, looseness: number | undefined): TextQuery | undefined {
    if (token === "*:*") return () => true;
    if (token[0] === '"') return phrase(wordsOf(unescaped(token)), looseness ?? 0);
    if (/^\/.*\/$/s.test(token)) return someWord(matchingWhole(token.slice(1, -1), "i"));
    if (/^[[{]/.test(token)) return someWord(range(RANGE.exec(token) ?? fail("has a range that is not [a TO b]")));
    if (/[*?]/.test(token.replace(/\\./gs, ""))) {
      return someWord(compileWildcards(token, { anyRun: "*", anyCharacter: "?", escape: "\\" }));
    }
    const term = unescaped(token).toLowerCase();
    if (looseness !== undefined) return someWord((word) => distance(word, term) <= Math.min(looseness, EDITS_MAX));
    return combined(wordsOf(term).map((word) => ({ need: needsAll ? "must" : "should", query: phrase([word], 0) })));
  }

  const query = readClauses(0);
  if (tokens.length > 0) fail("has a parenthesis that closes nothing");
  return query ?? (() => false);
}

function combined(clauses: readonly Clause[]): TextQuery | undefined {
  const [must, should, mustNot] = ["must", "should", "mustNot"].map((need) =>
    clauses.flatMap((clause) => (clause.need === need && clause.query ? [clause.query] : [])),
  );
  if (must.length + should.length + mustNot.length === 0) return undefined;
  const test: TextQuery = (text) => {
    const matches = (query: TextQuery) => query(text);
    return (
      (must.length > 0 || should.length === 0 ? must.every(matches) : should.some(matches)) && !mustNot.some(matches)
    );
  };
  test.clauses = { must, should, mustNot };
  return test;
}

function someWord(test: TextTest): TextQuery {
  return ({ words }) => words.some((word) => test(word.text));
}

/** Each word says where the phrase would start. It matches if, for all its words, those places are within `slop`. */
function phrase(wanted: readonly Word[], slop: number): TextQuery | undefined {
  if (wanted.length === 0) return undefined;
  const test: TextQuery = (searched) => {
    if (!wanted.every((word) => searched.mayHave(word))) return false;
    const starts = wanted.map(({ text, position }) =>
      searched.words.flatMap((word) => (word.text === text ? [word.position - position] : [])).reverse(),
    );
    while (starts.every((list) => list.length > 0)) {
      const heads = starts.map((list) => list[list.length - 1]);
      const earliest = Math.min(...heads);
      if (Math.max(...heads) - earliest <= slop) return true;
      starts[heads.indexOf(earliest)].pop();
    }
    return false;
  };
  test.words = wanted;
  return test;
}

function range([, opening, low, high, closing]: readonly string[]): TextTest {
  const isAfter = (left: string, right: string, mayEqual: boolean) =>
    left === "*" || right === "*" || compareTexts(left.toLowerCase(), right.toLowerCase()) >= (mayEqual ? 0 : 1);
  return (word) => isAfter(word, low, opening === "[") && isAfter(high, word, closing === "]");
}

function unescaped(token: string): string {
  return token.replace(/\\(.)/gs, "$1");
}
