// Reads function calls, with the clauses of aggregates and windows, and the calls that SQL writes with keywords.
import type { Cursor } from "./cursor.ts";
import { unitNamed } from "./parse-interval.ts";
import { atQuery, readQuery } from "./parse-query.ts";
import { POWER, readTerm, readTighterThan } from "./parse-term.ts";
import { readOrderBy, readWindow } from "./parse-window.ts";
import { type CallTerm, operator, type Term } from "./syntax.ts";

/** Functions whose arguments are not just a list. */
const ARGUMENT_READERS = new Map<string, (cursor: Cursor) => Term[]>([
  ["extract", readExtract],
  ["trim", readTrim],
  ["position", (cursor) => readSeparated(cursor, ["IN", "FROM"])],
  ["substring", (cursor) => readSeparated(cursor, ["FROM", "FOR"])],
  ["overlay", (cursor) => readSeparated(cursor, ["PLACING", "FROM", "FOR"])],
  ["timestampadd", readUnitFirst],
  ["timestampdiff", readUnitFirst],
  ["dateadd", readUnitFirst],
  ["datediff", readUnitFirst],
]);

export function readCall(cursor: Cursor): Term {
  cursor.countCall();
  const name = cursor.name();
  const key = name.text.toLowerCase().replaceAll("_", "");
  cursor.expect("(");
  const distinct = cursor.takeOneOf("DISTINCT", "ALL") === "DISTINCT";
  const inputs = cursor.at(")") ? [] : (ARGUMENT_READERS.get(key) ?? readArguments)(cursor);
  const mayRound = (key === "floor" || key === "ceil") && inputs.length === 1 && !distinct;
  if (mayRound && cursor.take("TO")) return finishRounding(cursor, name, inputs[0]);
  const ignoresNullsInside = readNullTreatment(cursor);
  const orderInside = readOrderBy(cursor);
  cursor.expect(")");
  return {
    kind: "call",
    name,
    key,
    inputs,
    distinct,
    ignoresNulls: ignoresNullsInside ?? readNullTreatment(cursor),
    orderBy:
      orderInside.length === 0 && cursor.take("WITHIN", "GROUP") ? cursor.parenthesized(readOrderBy) : orderInside,
    filter: cursor.take("FILTER", "(") ? finishFilter(cursor) : undefined,
    over: cursor.take("OVER") ? readWindow(cursor) : undefined,
    span: cursor.spanFrom(name),
  };
}

function readArguments(cursor: Cursor): Term[] {
  if (!atQuery(cursor)) return cursor.list(readTerm);
  const query = readQuery(cursor);
  return [{ kind: "subquery", query, span: query.span }];
}

function readNullTreatment(cursor: Cursor): boolean | undefined {
  if (cursor.take("IGNORE", "NULLS")) return true;
  return cursor.take("RESPECT", "NULLS") ? false : undefined;
}

function finishFilter(cursor: Cursor): Term {
  cursor.expect("WHERE");
  const condition = readTerm(cursor);
  cursor.expect(")");
  return condition;
}

/** `FLOOR(time TO unit)` and `CEIL(time TO unit)`. */
function finishRounding(cursor: Cursor, name: CallTerm["name"], time: Term): Term {
  const unit = readWordAsText(cursor);
  cursor.expect(")");
  return operator(`${name.text.toLowerCase()}To`, [unit, time], cursor.spanFrom(name));
}

function readWordAsText(cursor: Cursor): Term {
  const { text, span } = cursor.peek().kind === "string" ? cursor.next() : cursor.word("a unit of time");
  return { kind: "string", text: text.toUpperCase(), span };
}

function readExtract(cursor: Cursor): Term[] {
  const field = readWordAsText(cursor);
  if (!cursor.take(",")) cursor.expect("FROM");
  return [field, readTerm(cursor)];
}

function readUnitFirst(cursor: Cursor): Term[] {
  if (!unitNamed(cursor.peek().key) || cursor.peek(1).key !== ",") return cursor.list(readTerm);
  const unit = readWordAsText(cursor);
  cursor.next();
  return [unit, ...cursor.list(readTerm)];
}

/** Arguments with either commas or these words between them. */
function readSeparated(cursor: Cursor, separators: readonly string[]): Term[] {
  const inputs = [readTighterThan(cursor, POWER.match)];
  for (const separator of separators) {
    if (cursor.take(",")) return [...inputs, ...cursor.list(readTerm)];
    if (cursor.take(separator)) inputs.push(readTerm(cursor));
    else if (separator === "FROM" && cursor.at("FOR")) inputs.push({ kind: "number", text: "1", span: inputs[0].span });
  }
  return inputs;
}

/** Gives (side, characters, text), unless the call is a plain list. */
function readTrim(cursor: Cursor): Term[] {
  const { span } = cursor.peek();
  const side = cursor.takeOneOf("BOTH", "LEADING", "TRAILING");
  const sideTerm: Term = { kind: "string", text: side ?? "BOTH", span };
  const space: Term = { kind: "string", text: " ", span };
  if (cursor.take("FROM")) return [sideTerm, space, readTerm(cursor)];
  const first = readTerm(cursor);
  if (cursor.take("FROM")) return [sideTerm, first, readTerm(cursor)];
  if (side) return [sideTerm, space, first];
  if (!cursor.take(",")) return [first];
  const rest = cursor.list(readTerm);
  return rest.length === 1 ? [sideTerm, rest[0], first] : [first, ...rest];
}
