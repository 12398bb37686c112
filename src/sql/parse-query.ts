// Reads queries: WITH, set operations, SELECT and its clauses, VALUES, ORDER BY and paging.
import { SoleraError } from "../errors/errors.ts";
import type { Cursor } from "./cursor.ts";
import { readHints } from "./parse-options.ts";
import { readAliasName, readColumnNames, readSources } from "./parse-source.ts";
import { readTerm } from "./parse-term.ts";
import { readOrderBy, readWindow } from "./parse-window.ts";
import type { Definition, Grouping, Query, QueryBody, Select, SelectItem, SetOperation, Term } from "./syntax.ts";

const QUERY_CONTINUATIONS = new Set(["UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "LIMIT", "OFFSET", "FETCH"]);

export function atQuery(cursor: Cursor, ahead = 0): boolean {
  const { key } = cursor.peek(ahead);
  if (key !== "VALUES") return key === "SELECT" || key === "WITH";
  // A column may be named `values`.
  const following = cursor.peek(ahead + 1);
  return ["(", "ROW"].includes(following.key) || ["number", "string", "parameter"].includes(following.kind);
}

export function readQuery(cursor: Cursor): Query {
  return cursor.nested(() => {
    const first = cursor.peek();
    const definitions = cursor.take("WITH") ? readDefinitions(cursor) : [];
    const query = finishQuery(cursor, readOperand(cursor));
    return { ...query, definitions, span: cursor.spanFrom(first) };
  });
}

/** `((SELECT 1)` may go on as a term or as a query. This reads the rest if it is a query, so nothing is read twice. */
export function continueQuery(cursor: Cursor, first: Query): Query {
  return QUERY_CONTINUATIONS.has(cursor.peek().key) ? finishQuery(cursor, first) : first;
}

function finishQuery(cursor: Cursor, first: QueryBody): Query {
  const readIntersection = () => readChain(cursor, readOperand(cursor), ["INTERSECT"], () => readOperand(cursor));
  const intersection = readChain(cursor, first, ["INTERSECT"], () => readOperand(cursor));
  const body = readChain(cursor, intersection, ["UNION", "EXCEPT", "MINUS"], readIntersection);
  const orderBy = readOrderBy(cursor);
  return { kind: "query", definitions: [], body, orderBy, ...readPaging(cursor), span: cursor.spanFrom(first) };
}

function readDefinitions(cursor: Cursor): Definition[] {
  if (cursor.at("RECURSIVE") && cursor.atName(1)) {
    throw new SoleraError("unsupported", "WITH RECURSIVE is not supported.", { span: cursor.peek().span });
  }
  return cursor.list(() => {
    cursor.deepen();
    const alias = { name: cursor.name(), columns: readColumnNames(cursor) };
    cursor.expect("AS");
    if (!cursor.take("MATERIALIZED")) cursor.take("NOT", "MATERIALIZED");
    return { alias, query: cursor.parenthesized(readQuery) };
  });
}

function readChain(
  cursor: Cursor,
  first: QueryBody,
  words: (SetOperation["operator"] | "MINUS")[],
  readNext: () => QueryBody,
): QueryBody {
  let result = first;
  let chain: (SetOperation & { inputs: QueryBody[] }) | undefined;
  for (;;) {
    const { span } = cursor.peek();
    const word = cursor.takeOneOf(...words);
    if (!word) return result;
    const operator = word === "MINUS" ? "EXCEPT" : word;
    const all = cursor.takeOneOf("ALL", "DISTINCT") === "ALL";
    if (chain?.operator !== operator || chain.all !== all) {
      chain = { kind: "setOperation", operator, all, inputs: [result], span };
      result = chain;
    }
    // Only a union is planned as one node.
    if (operator !== "UNION" || chain.inputs.length === 1) cursor.deepen();
    chain.inputs.push(readNext());
  }
}

function readOperand(cursor: Cursor): QueryBody {
  const first = cursor.peek();
  if (cursor.at("(")) return cursor.parenthesized(readQuery);
  if (!cursor.take("VALUES")) return cursor.nested(() => readSelect(cursor));
  const rows = cursor.list(readTerm).map((row) => (row.kind === "row" ? row.inputs : [row]));
  return { kind: "values", rows, span: cursor.spanFrom(first) };
}

function readSelect(cursor: Cursor): Select {
  const first = cursor.peek();
  cursor.expect("SELECT");
  return {
    kind: "select",
    hints: readHints(cursor),
    distinct: !cursor.at("DISTINCT", "ON") && cursor.takeOneOf("DISTINCT", "ALL") === "DISTINCT",
    distinctOn: cursor.take("DISTINCT", "ON") ? cursor.parenthesizedList(readTerm) : [],
    items: cursor.list(readSelectItem),
    from: cursor.take("FROM") ? readSources(cursor) : undefined,
    where: cursor.take("WHERE") ? readTerm(cursor) : undefined,
    groupBy: cursor.take("GROUP") ? readGroupBy(cursor) : undefined,
    having: cursor.take("HAVING") ? readTerm(cursor) : undefined,
    windows: cursor.take("WINDOW") ? cursor.list(readNamedWindow) : [],
    qualify: cursor.take("QUALIFY") ? readTerm(cursor) : undefined,
    span: cursor.spanFrom(first),
  };
}

function readSelectItem(cursor: Cursor): SelectItem {
  const term = readTerm(cursor);
  return { term, alias: term.kind === "star" ? undefined : readAliasName(cursor) };
}

function readNamedWindow(cursor: Cursor): Select["windows"][number] {
  const name = cursor.name();
  cursor.expect("AS");
  return { name, window: readWindow(cursor) };
}

function readGroupBy(cursor: Cursor): Select["groupBy"] {
  cursor.expect("BY");
  return cursor.take("ALL") ? "all" : cursor.list(readGrouping);
}

function readGrouping(cursor: Cursor): Grouping {
  const first = cursor.peek();
  if (cursor.take("(", ")")) return { kind: "row", inputs: [], span: cursor.spanFrom(first) };
  const isList = cursor.at("ROLLUP", "(") || cursor.at("CUBE", "(") || cursor.at("GROUPING", "SETS");
  if (!isList) return readTerm(cursor);
  cursor.take("GROUPING");
  const kind = cursor.next().key.toLowerCase() as "rollup" | "cube" | "sets";
  const items = cursor.nested(() => cursor.parenthesizedList<Grouping>(kind === "sets" ? readGrouping : readTerm));
  return { kind, items, span: cursor.spanFrom(first) };
}

function readPaging(cursor: Cursor): Pick<Query, "limit" | "offset" | "keepsTies"> {
  let offset = readOffset(cursor);
  let limit: Term | undefined;
  let keepsTies = false;
  if (cursor.take("LIMIT")) {
    const { span } = cursor.peek();
    limit = cursor.take("ALL") ? { kind: "truth", value: null, span } : readTerm(cursor);
    if (!offset && cursor.take(",")) [offset, limit] = [limit, readTerm(cursor)];
  } else if (cursor.take("FETCH")) {
    if (!cursor.takeOneOf("FIRST", "NEXT")) throw cursor.expected("FIRST or NEXT");
    const { span, key } = cursor.peek();
    limit = key === "ROW" || key === "ROWS" ? { kind: "number", text: "1", span } : readTerm(cursor);
    cursor.takeOneOf("ROW", "ROWS");
    keepsTies = cursor.take("WITH", "TIES");
    if (!keepsTies) cursor.expect("ONLY");
  }
  return { limit, keepsTies, offset: offset ?? readOffset(cursor) };
}

function readOffset(cursor: Cursor): Term | undefined {
  if (!cursor.take("OFFSET")) return undefined;
  const offset = readTerm(cursor);
  cursor.takeOneOf("ROW", "ROWS");
  return offset;
}
