// Reads INTERVAL literals: `'3' DAY`, `3 DAYS`, `(n) DAY`, `'1 year 2 months'` and `'1 02:30' DAY TO MINUTE`.
import { SoleraError } from "../errors/errors.ts";
import type { Cursor } from "./cursor.ts";
import type { Token } from "./lex.ts";
import { POWER, readTighterThan } from "./parse-term.ts";
import type { IntervalTerm } from "./syntax.ts";

const CLOCK_UNITS = ["YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"];
const UNITS = new Set([...CLOCK_UNITS, "QUARTER", "WEEK", "MILLISECOND"]);
const COUNT = /^[-+]?\d+(\.\d+)?$/;

export function atInterval(cursor: Cursor): boolean {
  if (!cursor.at("INTERVAL")) return false;
  const { kind, key } = cursor.peek(1);
  if (kind === "string" || kind === "number" || kind === "parameter" || key === "(") return true;
  // A column may be named `interval`, so a sign or a name alone does not decide.
  return unitNamed(cursor.peek(key === "-" ? 3 : 2).key) !== undefined && (key === "-" || cursor.atName(1));
}

/** The unit of time that `word` names, in the singular. */
export function unitNamed(word: string): string | undefined {
  const unit = word.toUpperCase().replace(/S$/, "");
  return UNITS.has(unit) ? unit : undefined;
}

export function readInterval(cursor: Cursor): IntervalTerm {
  const first = cursor.next();
  if (cursor.peek().kind !== "string") {
    const parts = [{ count: readTighterThan(cursor, POWER.sign), unit: readUnit(cursor) }];
    return { kind: "interval", parts, span: cursor.spanFrom(first) };
  }
  const token = cursor.next();
  const pairs = unitNamed(cursor.peek().key) ? readPositional(cursor, token) : spelledOut(token);
  const parts = pairs.map(([count, word]) => {
    const unit = unitNamed(word ?? "");
    if (!unit || !COUNT.test(count ?? "")) throw malformed(token);
    return { count: { kind: "number", text: count, span: token.span } as const, unit };
  });
  return { kind: "interval", parts, span: cursor.spanFrom(first) };
}

function readUnit(cursor: Cursor): string {
  const unit = unitNamed(cursor.peek().key);
  if (!unit) throw cursor.expected("a unit of time");
  cursor.next();
  // A precision, as in DAY(3), only says how many digits may be written.
  if (cursor.at("(")) cursor.parenthesized(() => cursor.next());
  return unit;
}

function readPositional(cursor: Cursor, token: Token): string[][] {
  const text = token.text.trim();
  const firstUnit = readUnit(cursor);
  if (!cursor.take("TO")) return [[text, firstUnit]];
  const units = CLOCK_UNITS.slice(CLOCK_UNITS.indexOf(firstUnit), CLOCK_UNITS.indexOf(readUnit(cursor)) + 1);
  const sign = text.startsWith("-") ? "-" : "";
  const counts = text.slice(sign.length).split(/[-: ]/);
  if (counts.length !== units.length) throw malformed(token);
  return counts.map((count, index) => [sign + count, units[index]]);
}

function spelledOut(token: Token): string[][] {
  const words = token.text.trim().split(/\s+|(?<=\d)(?=[a-z])/i);
  if (words.length > 2 * UNITS.size) throw malformed(token);
  return words.flatMap((word, index) => (index % 2 === 0 ? [[word, words[index + 1]]] : []));
}

function malformed({ span }: Token): SoleraError {
  return new SoleraError("syntax", "An interval is written as '3' DAY or '1 year 2 months'.", { span });
}
