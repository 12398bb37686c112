// Reads operators by their binding power (a Pratt parser).

import { SoleraError } from "../errors/errors.ts";
import { OPPOSITES } from "../plan/comparisons.ts";
import type { Cursor } from "./cursor.ts";
import { readOperand, readParenthesized, readType } from "./parse-operand.ts";
import { operator, type Term } from "./syntax.ts";

/** Loosest first, as in PostgreSQL. */
export const POWER = {
  or: 1,
  and: 2,
  not: 3,
  is: 4,
  compare: 5,
  match: 6,
  join: 7,
  add: 8,
  multiply: 9,
  raise: 10,
  sign: 11,
};
const POSTFIX_POWER = POWER.sign + 1;

/** Reads the rest of a term, given its left side and with the cursor on the operator. */
type Infix = Readonly<{ power: number; read(cursor: Cursor, left: Term): Term }>;

const matching: Infix = { power: POWER.match, read: readMatch };
const MATCH_WORDS = ["IN", "BETWEEN", "LIKE", "ILIKE"];

const INFIXES = new Map<string, Infix>([
  ["OR", chain("or")],
  ["AND", chain("and")],
  ["IS", { power: POWER.is, read: readIs }],
  ["=", comparison("equals")],
  ["==", comparison("equals")],
  ["<>", comparison("notEquals")],
  ["!=", comparison("notEquals")],
  ["<", comparison("less")],
  ["<=", comparison("lessOrEqual")],
  [">", comparison("greater")],
  [">=", comparison("greaterOrEqual")],
  ...["NOT", ...MATCH_WORDS].map((word) => [word, matching] as const),
  ["||", binary("concatenate", POWER.join)],
  ...["~", "~*", "!~", "!~*"].map((symbol) => [symbol, { power: POWER.join, read: readRegexMatch }] as const),
  ["&", binary("bitAnd", POWER.join)],
  ["|", binary("bitOr", POWER.join)],
  ["<<", binary("bitShiftLeft", POWER.join)],
  [">>", binary("bitShiftRight", POWER.join)],
  ["+", binary("plus", POWER.add)],
  ["-", binary("minus", POWER.add)],
  ["*", binary("times", POWER.multiply)],
  ["/", binary("divide", POWER.multiply)],
  ["%", binary("mod", POWER.multiply)],
  ["^", binary("power", POWER.raise)],
  ["::", { power: POSTFIX_POWER, read: readCast }],
  ["[", { power: POSTFIX_POWER, read: readItem }],
]);

/** Operators of other databases, by their words, and what to write in their place. */
const REFUSED = [
  { words: ["SIMILAR", "TO"], advice: "LIKE or ~" },
  { words: ["NOT", "SIMILAR", "TO"], advice: "NOT LIKE or !~" },
  { words: ["AT", "TIME", "ZONE"], advice: "the zone argument of toDateTime, dateTrunc or hour" },
  { words: ["ISNULL"], advice: "IS NULL" },
  { words: ["NOTNULL"], advice: "IS NOT NULL" },
  { words: ["->"], advice: "jsonPath(json, '$.key')" },
  { words: ["->>"], advice: "jsonPathString(json, '$.key')" },
];
const REFUSED_STARTS = new Set(REFUSED.map(({ words }) => words[0]));

export function readTerm(cursor: Cursor): Term {
  return readTighterThan(cursor, 0);
}

/** Reads a term whose operators all bind more tightly than `power`. */
export function readTighterThan(cursor: Cursor, power: number): Term {
  return cursor.nested(() => {
    let term = readPrefixed(cursor);
    for (;;) {
      if (REFUSED_STARTS.has(cursor.peek().key)) refuseOperator(cursor);
      const infix = INFIXES.get(cursor.peek().key);
      if (!infix || infix.power <= power || term.kind === "star") return term;
      cursor.deepen();
      // A cast may be part of a literal.
      if (!cursor.at("::")) cursor.countCall();
      term = infix.read(cursor, term);
    }
  });
}

function refuseOperator(cursor: Cursor): void {
  const refused = REFUSED.find(({ words }) => cursor.at(...words));
  if (!refused) return;
  const message = `${refused.words.join(" ")} is not supported, so use ${refused.advice}.`;
  throw new SoleraError("unsupported", message, { span: cursor.peek().span });
}

function readPrefixed(cursor: Cursor): Term {
  const first = cursor.peek();
  if (first.kind === "number") return readOperand(cursor);
  if (cursor.take("NOT")) return operator("not", [readTighterThan(cursor, POWER.not)], cursor.spanFrom(first));
  if (cursor.take("~")) return operator("bitNot", [readTighterThan(cursor, POWER.sign)], cursor.spanFrom(first));
  if (cursor.take("+")) return readTighterThan(cursor, POWER.sign);
  if (!cursor.take("-")) return readOperand(cursor);
  const input = readTighterThan(cursor, POWER.sign);
  const span = cursor.spanFrom(first);
  // The sign belongs to the number, so that the smallest INT and LONG can be written.
  if (input.kind === "number" && !input.text.startsWith("-")) return { ...input, text: `-${input.text}`, span };
  return operator("negate", [input], span);
}

function chain(name: "and" | "or"): Infix {
  const power = POWER[name];
  const word = name.toUpperCase();
  return {
    power,
    read(cursor, left) {
      const inputs = [left];
      while (cursor.take(word)) inputs.push(readTighterThan(cursor, power));
      return operator(name, inputs, cursor.spanFrom(left));
    },
  };
}

function binary(name: string, power: number): Infix {
  return {
    power,
    read(cursor, left) {
      cursor.next();
      return operator(name, [left, readTighterThan(cursor, power)], cursor.spanFrom(left));
    },
  };
}

function comparison(name: string): Infix {
  const plain = binary(name, POWER.compare);
  return {
    power: POWER.compare,
    read(cursor, left) {
      const quantifier = cursor.peek(1).key;
      if (!["ANY", "SOME", "ALL"].includes(quantifier) || cursor.peek(2).key !== "(") return plain.read(cursor, left);
      cursor.next();
      cursor.next();
      // A comparison holds for all if its opposite holds for none.
      return quantifier === "ALL" ? not(readAny(cursor, OPPOSITES[name], left)) : readAny(cursor, name, left);
    },
  };
}

/** Reads the parentheses after IN or ANY. ANY over one value that is no subquery takes it as an array. */
function readAny(cursor: Cursor, comparison: string, input: Term, isIn = false): Term {
  const items = readParenthesized(cursor);
  const span = cursor.spanFrom(input);
  const [first] = items;
  if (items.length === 1 && first.kind === "subquery") {
    return { kind: "any", comparison, input, query: first.query, span };
  }
  if (isIn) return operator("in", [input, ...items], span);
  if (items.length === 1)
    return operator("anyElement", [input, { kind: "string", text: comparison, span }, first], span);
  const comparisons = items.map((item) => operator(comparison, [input, item], span));
  return operator("or", comparisons, span);
}

function readMatch(cursor: Cursor, left: Term): Term {
  const isNegated = cursor.take("NOT");
  const word = cursor.takeOneOf(...MATCH_WORDS);
  if (!word) throw cursor.expected("IN, BETWEEN, LIKE or ILIKE");
  let term: Term;
  if (word === "IN") term = readAny(cursor, "equals", left, true);
  else if (word === "BETWEEN") term = readBetween(cursor, left);
  else term = readLike(cursor, word.toLowerCase(), left);
  return isNegated ? not(term) : term;
}

function readBetween(cursor: Cursor, value: Term): Term {
  const isSymmetric = cursor.takeOneOf("SYMMETRIC", "ASYMMETRIC") === "SYMMETRIC";
  const low = readTighterThan(cursor, POWER.match);
  cursor.expect("AND");
  const high = readTighterThan(cursor, POWER.match);
  return operator(isSymmetric ? "betweenSymmetric" : "between", [value, low, high], cursor.spanFrom(value));
}

function readLike(cursor: Cursor, name: string, text: Term): Term {
  const inputs = [text, readTighterThan(cursor, POWER.match)];
  if (cursor.take("ESCAPE")) inputs.push(readTighterThan(cursor, POWER.match));
  return operator(name, inputs, cursor.spanFrom(text));
}

/** `!` negates the match, and `*` makes it ignore case. */
function readRegexMatch(cursor: Cursor, text: Term): Term {
  const { key, span } = cursor.next();
  const flags: Term = { kind: "string", text: key.endsWith("*") ? "i" : "c", span };
  const match = operator("regexpLike", [text, readTighterThan(cursor, POWER.join), flags], cursor.spanFrom(text));
  return key.startsWith("!") ? not(match) : match;
}

function readIs(cursor: Cursor, left: Term): Term {
  cursor.next();
  const isNegated = cursor.take("NOT");
  if (cursor.take("DISTINCT", "FROM")) {
    const same = operator("isNotDistinctFrom", [left, readTighterThan(cursor, POWER.is)], cursor.spanFrom(left));
    return isNegated ? same : not(same);
  }
  const tests = { NULL: "isNull", UNKNOWN: "isNull", TRUE: "isTrue", FALSE: "isFalse" };
  const word = cursor.takeOneOf("NULL", "UNKNOWN", "TRUE", "FALSE");
  if (!word) throw cursor.expected("NULL, TRUE, FALSE or DISTINCT FROM");
  const test = operator(tests[word], [left], cursor.spanFrom(left));
  return isNegated ? not(test) : test;
}

function readCast(cursor: Cursor, input: Term): Term {
  cursor.next();
  return { kind: "cast", input, type: readType(cursor), span: cursor.spanFrom(input) };
}

function readItem(cursor: Cursor, collection: Term): Term {
  cursor.next();
  const index = readTerm(cursor);
  cursor.expect("]");
  return operator("item", [collection, index], cursor.spanFrom(collection));
}

function not(term: Term): Term {
  return operator("not", [term], term.span);
}
