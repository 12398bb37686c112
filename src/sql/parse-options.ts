// Reads `name = value` pairs, for SET, OPTION and hints.
import { Cursor } from "./cursor.ts";
import type { Hint } from "./syntax.ts";

const VALUE_ENDS = new Set([",", ")", ";", "SELECT"]);

export function readPair(cursor: Cursor): [string, string] {
  const parts = [readText(cursor)];
  while (cursor.take(".")) parts.push(readText(cursor));
  cursor.expect("=");
  return [parts.join("."), readValue(cursor)];
}

/** The hints that stand just before the next token. */
export function readHints(outer: Cursor): Hint[] {
  const { hint } = outer.peek();
  if (!hint) return [];
  const cursor = new Cursor(outer.sql.slice(0, hint.end), hint.start);
  const hints: Hint[] = [];
  while (cursor.peek().kind !== "end") {
    const name = cursor.word("the name of a hint").text;
    const hasOptions = !cursor.take("(", ")") && cursor.at("(");
    hints.push({ name, options: Object.fromEntries(hasOptions ? cursor.parenthesizedList(readHintOption) : []) });
    cursor.take(",");
  }
  return hints;
}

function readHintOption(cursor: Cursor): [string, string] {
  const name = readText(cursor).toLowerCase();
  return [name, cursor.take("=") ? readValue(cursor) : "true"];
}

function readText(cursor: Cursor): string {
  return cursor.peek().kind === "string" ? cursor.next().text : cursor.word("the name of an option").text;
}

/** A value in quotes, or else bare text such as `-1` or `my-query`. */
function readValue(cursor: Cursor): string {
  const first = cursor.peek();
  const atEnd = () => cursor.peek().kind === "end" || VALUE_ENDS.has(cursor.peek().key);
  if (atEnd()) throw cursor.expected("a value");
  if (first.kind === "string" || first.kind === "quoted") return cursor.next().text;
  while (!atEnd()) cursor.next();
  const { start, end } = cursor.spanFrom(first);
  return cursor.sql.slice(start, end);
}
