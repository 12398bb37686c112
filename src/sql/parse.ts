// Reads one statement, with the SET and OPTION clauses around it.
import { SoleraError } from "../errors/errors.ts";
import { Cursor } from "./cursor.ts";
import { SQL_LENGTH_MAX } from "./limits.ts";
import { readPair } from "./parse-options.ts";
import { readQuery } from "./parse-query.ts";
import { readQualifiedName } from "./parse-source.ts";
import { readTerm } from "./parse-term.ts";
import type { Statement, Term } from "./syntax.ts";

const WRITING_STATEMENTS = new Set(["INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE"]);

export function parse(sql: string): Statement {
  if (sql.length > SQL_LENGTH_MAX) {
    throw new SoleraError("syntax", `The query has ${sql.length} characters, and the limit is ${SQL_LENGTH_MAX}.`);
  }
  const cursor = new Cursor(sql);
  const before = readSettings(cursor);
  const explain = readExplain(cursor);
  const body = readBody(cursor);
  const legacy = readLegacyOptions(cursor);
  expectStatementEnd(cursor);
  const after = [...readSettings(cursor), ...readLegacyOptions(cursor)];
  if (cursor.peek().kind !== "end") {
    throw new SoleraError("syntax", "A request holds one query, but a second begins.", { span: cursor.peek().span });
  }
  const parameterCount = cursor.parameters.values().reduce((count, index) => Math.max(count, index + 1), 0);
  return { text: sql, options: [...before, ...legacy, ...after], parameterCount, explain, body };
}

/** Reads text that is one expression and nothing else. */
export function parseTerm(sql: string): Term {
  const cursor = new Cursor(sql);
  const term = readTerm(cursor);
  if (cursor.peek().kind !== "end") throw cursor.expected("the end of the expression");
  return term;
}

function readSettings(cursor: Cursor): [string, string][] {
  const pairs: [string, string][] = [];
  while (cursor.at(";") || cursor.at("SET")) {
    if (cursor.next().key === ";") continue;
    pairs.push(readPair(cursor));
    expectStatementEnd(cursor);
  }
  return pairs;
}

function readLegacyOptions(cursor: Cursor): [string, string][] {
  const lists: [string, string][][] = [];
  while (cursor.take("OPTION")) lists.push(cursor.parenthesizedList(readPair));
  return lists.flat();
}

function expectStatementEnd(cursor: Cursor): void {
  if (cursor.peek().kind !== "end" && !cursor.take(";")) throw cursor.expected("the end of the statement");
}

function readExplain(cursor: Cursor): Statement["explain"] {
  if (!cursor.take("EXPLAIN")) return undefined;
  const mode = cursor.takeOneOf("ANALYZE", "IMPLEMENTATION");
  cursor.take("PLAN");
  // Calcite's choices of detail and layout. Solera has one layout, which shows every attribute.
  if (cursor.takeOneOf("INCLUDING", "EXCLUDING")) {
    cursor.take("ALL");
    cursor.expect("ATTRIBUTES");
  }
  if (!cursor.take("WITH", "IMPLEMENTATION")) cursor.take("WITHOUT", "IMPLEMENTATION");
  cursor.take("AS", "TEXT");
  cursor.take("FOR");
  if (mode === undefined) return "plan";
  return mode === "ANALYZE" ? "analyze" : "implementation";
}

function readBody(cursor: Cursor): Statement["body"] {
  const first = cursor.peek();
  if (cursor.take("SHOW")) {
    cursor.expect("TABLES");
    return { kind: "showTables", span: cursor.spanFrom(first) };
  }
  if (cursor.takeOneOf("DESCRIBE", "DESC")) {
    if (cursor.atName(1)) cursor.take("TABLE");
    return { kind: "describe", table: readQualifiedName(cursor), span: cursor.spanFrom(first) };
  }
  if (WRITING_STATEMENTS.has(first.key)) {
    const message = `${first.key} is not supported, as tables are changed through the controller.`;
    throw new SoleraError("syntax", message, { span: first.span });
  }
  return readQuery(cursor);
}
