// Reads what operators apply to: literals, names, parentheses, CASE, CAST and arrays.
import type { Cursor } from "./cursor.ts";
import { readCall } from "./parse-call.ts";
import { atInterval, readInterval } from "./parse-interval.ts";
import { atQuery, continueQuery, readQuery } from "./parse-query.ts";
import { readTerm } from "./parse-term.ts";
import { type Name, operator, type Term, type TypeName } from "./syntax.ts";

const TIME_TYPES = new Set(["DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ"]);

const TRUTHS = new Map([
  ["TRUE", true],
  ["FALSE", false],
  ["NULL", null],
]);

export function readOperand(cursor: Cursor): Term {
  const first = cursor.peek();
  const { kind, key, text, span } = first;
  if (kind === "number" || kind === "string" || kind === "bytes") {
    cursor.next();
    return { kind, text, span, tokenStart: span.start };
  }
  const index = cursor.parameters.get(first);
  if (index !== undefined) return { kind: "parameter", index, span: cursor.next().span };
  const value = TRUTHS.get(key);
  if (value !== undefined) return { kind: "truth", value, span: cursor.next().span };
  if (cursor.at("(") || (cursor.at("ROW", "(") && cursor.take("ROW"))) {
    const inputs = readParenthesized(cursor);
    return inputs.length === 1 ? inputs[0] : { kind: "row", inputs, span: cursor.spanFrom(first) };
  }
  if (cursor.at("CASE")) return readCase(cursor);
  if (cursor.at("CAST", "(") || cursor.at("TRY_CAST", "(")) return readCast(cursor);
  if (cursor.at("EXISTS", "(")) {
    cursor.next();
    return { kind: "exists", query: cursor.parenthesized(readQuery), span: cursor.spanFrom(first) };
  }
  if (cursor.take("ARRAY", "[") || cursor.take("[")) {
    const items = cursor.at("]") ? [] : cursor.list(readTerm);
    cursor.expect("]");
    return operator("arrayOf", items, cursor.spanFrom(first));
  }
  if (atInterval(cursor)) return readInterval(cursor);
  if (
    TIME_TYPES.has(key) &&
    (cursor.peek(1).kind === "string" || cursor.at(key, "WITH", "TIME") || cursor.at(key, "WITHOUT", "TIME"))
  ) {
    const type = readType(cursor);
    if (cursor.peek().kind !== "string") throw cursor.expected("a time in quotes");
    return { kind: "cast", type, input: readOperand(cursor), span: cursor.spanFrom(first) };
  }
  return cursor.atName() && cursor.peek(1).key === "(" ? readCall(cursor) : readName(cursor);
}

/** A list of terms in parentheses, or a subquery as a list of one. */
export function readParenthesized(cursor: Cursor): Term[] {
  const first = cursor.peek();
  cursor.expect("(");
  const items: Term[] = atQuery(cursor)
    ? [{ kind: "subquery", query: readQuery(cursor), span: first.span }]
    : cursor.list(readTerm);
  const [only] = items;
  const query = items.length === 1 && only.kind === "subquery" ? continueQuery(cursor, only.query) : undefined;
  cursor.expect(")");
  return query ? [{ kind: "subquery", query, span: cursor.spanFrom(first) }] : items;
}

export function readType(cursor: Cursor): TypeName {
  let name = cursor.word("a type").text.toUpperCase();
  if (name === "DOUBLE") cursor.take("PRECISION");
  if (cursor.take("VARYING")) name = name === "BINARY" ? "VARBINARY" : "VARCHAR";
  const parameters = cursor.at("(") ? cursor.parenthesizedList(readTypeParameter) : [];
  if (!cursor.take("WITH", "TIME", "ZONE")) cursor.take("WITHOUT", "TIME", "ZONE");
  return { name, parameters, isArray: cursor.take("ARRAY") || cursor.take("[", "]") };
}

function readTypeParameter(cursor: Cursor): number {
  const { kind, text } = cursor.peek();
  if (kind !== "number" || !/^\d+$/.test(text)) throw cursor.expected("a whole number");
  return Number(cursor.next().text);
}

function readName(cursor: Cursor): Term {
  const first = cursor.peek();
  const parts: Name[] = [];
  do {
    if (cursor.take("*")) {
      return { kind: "star", qualifier: parts, excluded: readExcluded(cursor), span: cursor.spanFrom(first) };
    }
    parts.push(parts.length === 0 ? cursor.name("an expression") : cursor.word());
  } while (cursor.take("."));
  return { kind: "name", parts, span: cursor.spanFrom(first) };
}

function readExcluded(cursor: Cursor): Term[] {
  if (!cursor.take("EXCLUDE")) return [];
  return cursor.at("(")
    ? cursor.nested(() => cursor.parenthesizedList(readName))
    : [cursor.nested(() => readName(cursor))];
}

function readCase(cursor: Cursor): Term {
  const first = cursor.next();
  const hasValue = !cursor.at("WHEN");
  const inputs = hasValue ? [readTerm(cursor)] : [];
  do {
    cursor.expect("WHEN");
    inputs.push(readTerm(cursor));
    cursor.expect("THEN");
    inputs.push(readTerm(cursor));
  } while (cursor.at("WHEN"));
  inputs.push(cursor.take("ELSE") ? readTerm(cursor) : { kind: "truth", value: null, span: cursor.peek().span });
  cursor.expect("END");
  return operator(hasValue ? "caseOf" : "case", inputs, cursor.spanFrom(first));
}

function readCast(cursor: Cursor): Term {
  const first = cursor.next();
  cursor.expect("(");
  const input = readTerm(cursor);
  cursor.expect("AS");
  const type = readType(cursor);
  cursor.expect(")");
  return { kind: "cast", input, type, isTried: first.key === "TRY_CAST", span: cursor.spanFrom(first) };
}
