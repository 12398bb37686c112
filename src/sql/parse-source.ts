// Reads the FROM clause: tables, subqueries, UNNEST, joins and aliases.
import { SoleraError } from "../errors/errors.ts";
import type { Cursor } from "./cursor.ts";
import { readHints } from "./parse-options.ts";
import { atQuery, continueQuery, readQuery } from "./parse-query.ts";
import { readTerm } from "./parse-term.ts";
import { type Alias, type JoinSource, type Name, operator, type Source } from "./syntax.ts";

/** Names that begin a clause, and so are an alias only after AS. */
const CLAUSE_WORDS = new Set(
  "LEFT RIGHT OUTER ASOF SEMI ANTI MATCH_CONDITION WINDOW QUALIFY OFFSET OPTION MINUS".split(" "),
);

export function readSources(cursor: Cursor): Source {
  return cursor.nested(() => {
    let left = readJoins(cursor);
    while (cursor.take(",")) {
      cursor.deepen();
      left = { kind: "join", type: "inner", left, right: readJoins(cursor), span: cursor.spanFrom(left) };
    }
    return left;
  });
}

export function readQualifiedName(cursor: Cursor): Name[] {
  const parts = [cursor.name("a table")];
  while (cursor.take(".")) parts.push(cursor.word());
  return parts;
}

export function readAliasName(cursor: Cursor): Name | undefined {
  if (!cursor.take("AS")) return readBareAlias(cursor);
  if (cursor.at("FROM")) throw cursor.expected("an alias");
  return cursor.peek().kind === "string" ? cursor.next() : cursor.word("an alias");
}

function readBareAlias(cursor: Cursor): Name | undefined {
  if (!cursor.atName() || CLAUSE_WORDS.has(cursor.peek().key)) return undefined;
  const before = cursor.peek(-1);
  const { kind, text, span } = cursor.peek();
  // `30d_total` and `1_000` would silently be 30 and 1.
  if (kind === "word" && before.kind === "number" && before.span.end === span.start) {
    const message = `${before.text}${text} is no number, and as a name it needs double quotes.`;
    throw new SoleraError("syntax", message, { span: before.span });
  }
  return cursor.name();
}

export function readColumnNames(cursor: Cursor): Name[] {
  return cursor.at("(") ? cursor.parenthesizedList(() => cursor.word("a column name")) : [];
}

function readJoins(cursor: Cursor): Source {
  let source = readSource(cursor);
  for (let join = readJoin(cursor, source); join; join = readJoin(cursor, source)) source = join;
  return source;
}

function readJoin(cursor: Cursor, left: Source): JoinSource | undefined {
  const first = cursor.peek();
  const isNatural = cursor.take("NATURAL");
  const startsAsOf = cursor.take("ASOF");
  const side = cursor.takeOneOf("INNER", "CROSS", "LEFT", "RIGHT", "FULL");
  if (side && side !== "INNER" && side !== "CROSS") cursor.take("OUTER");
  const filtering = !side || side === "LEFT" ? cursor.takeOneOf("SEMI", "ANTI") : undefined;
  const isAsOf = startsAsOf || cursor.take("ASOF");
  if (cursor.peek() === first && !cursor.at("JOIN")) return undefined;
  cursor.expect("JOIN");
  cursor.deepen();
  const span = cursor.spanFrom(first);
  const word = filtering ?? (side === "CROSS" ? undefined : side) ?? "INNER";
  const type = word.toLowerCase() as JoinSource["type"];
  const right = readSource(cursor);
  if (isAsOf) cursor.expect("MATCH_CONDITION");
  const match = isAsOf ? cursor.parenthesized(readTerm) : undefined;
  const join: JoinSource = { kind: "join", type, left, right, match, span };
  if (isNatural) return { ...join, using: "natural" };
  if (cursor.take("ON")) return { ...join, on: readTerm(cursor) };
  if (cursor.take("USING")) return { ...join, using: cursor.parenthesizedList(() => cursor.name()) };
  if (side === "CROSS" || right.kind === "unnest") return join;
  throw cursor.expected("ON or USING");
}

function readSource(cursor: Cursor): Source {
  const first = cursor.peek();
  const isLateral = (cursor.at("LATERAL", "(") || cursor.at("LATERAL", "UNNEST")) && cursor.take("LATERAL");
  if (cursor.at("UNNEST", "(")) {
    cursor.next();
    const arrays = cursor.parenthesizedList(readTerm);
    const hasOrdinality = cursor.take("WITH", "ORDINALITY");
    return { kind: "unnest", arrays, hasOrdinality, alias: readAlias(cursor), span: cursor.spanFrom(first) };
  }
  if (cursor.at("GENERATE_SERIES", "(")) return readSeries(cursor);
  if (cursor.take("(")) {
    const inside = readParenthesizedSource(cursor);
    cursor.expect(")");
    if (inside.kind !== "derived") return inside;
    return { ...inside, isLateral, alias: readAlias(cursor) ?? inside.alias };
  }
  const name = readQualifiedName(cursor);
  const span = cursor.spanFrom(first);
  const hints = readHints(cursor);
  const alias = readAlias(cursor);
  return { kind: "table", name, alias, hints: alias ? [...hints, ...readHints(cursor)] : hints, span };
}

/** The whole numbers from one to another are the elements of an array. */
function readSeries(cursor: Cursor): Source {
  const name = cursor.name();
  const inputs = cursor.parenthesizedList(readTerm);
  const span = cursor.spanFrom(name);
  if (inputs.length === 2) inputs.push({ kind: "number", text: "1", span });
  const arrays = [operator("generateLongArray", inputs, span)];
  return { kind: "unnest", arrays, hasOrdinality: false, alias: readAlias(cursor) ?? { name, columns: [] }, span };
}

function readParenthesizedSource(cursor: Cursor): Source {
  if (atQuery(cursor)) {
    const query = readQuery(cursor);
    return { kind: "derived", query, isLateral: false, span: query.span };
  }
  const source = readSources(cursor);
  if (source.kind !== "derived" || source.alias) return source;
  return { ...source, query: continueQuery(cursor, source.query) };
}

function readAlias(cursor: Cursor): Alias | undefined {
  const name = readAliasName(cursor);
  return name && { name, columns: readColumnNames(cursor) };
}
