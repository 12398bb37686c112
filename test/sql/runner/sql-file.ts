// Reads a SQL test file into tables and cases. `test/sql/README.md` describes the format.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatRow, parseRow } from "../../../bench/answers/cells.ts";
import { readNotedQuery } from "../../../bench/answers/notes.ts";
import { generateRows } from "../../../bench/workloads/generate.ts";
import { generatedTables } from "../tables/generated.ts";

export const SQL_FOLDER = join(import.meta.dirname, "..");
export const ANSWER_MARK = "\n----";
const NOTE_KEYS = ["sse", "duckdb", "by hand", "names", "types", "error", "tolerance"];

export function sqlFileNames() {
  return readdirSync(SQL_FOLDER)
    .filter((name) => name.endsWith(".sql"))
    .sort();
}

/** `blocks` are the file's paragraphs, and each case has the index of its own. */
export function readSqlFile(name) {
  const blocks = readFileSync(join(SQL_FOLDER, name), "utf8").trimEnd().split("\n\n");
  const tables = [];
  const cases = [];
  let line = 1;
  for (const [index, block] of blocks.entries()) {
    const [question, answer] = block.split(ANSWER_MARK);
    const { sql, notes } = readNotedQuery(question, NOTE_KEYS);
    if (sql.startsWith("table ")) tables.push(readTable(sql));
    else if (sql.startsWith("use ")) tables.push(...sql.slice("use ".length).split(", ").flatMap(sharedTables));
    else if (sql !== "") cases.push({ sql, notes, question, answer: answer?.trim(), index, line });
    line += block.split("\n").length + 1;
  }
  return { blocks, tables, cases };
}

function readTable(text) {
  const [heading, ...lines] = text.split("\n");
  const [, name, columns, options] = /^table (\S+) \((.*)\) ?(\{.*\})?$/.exec(heading);
  return { name, columns, options: JSON.parse(options ?? "{}"), makeRows: () => lines.map(parseRow) };
}

function sharedTables(name) {
  const table = generatedTables[name];
  if (!table) return readSqlFile(`tables/${name}.sql`).tables;
  const columns = Object.entries(table.columns).map(([column, [type]]) => `${column} ${type}`);
  const options = { segmentRows: table.segmentRows };
  return [{ name, columns: columns.join(", "), options, makeRows: () => [...generateRows(name, table)] }];
}

export const DIGEST = /^\d+ rows with digest /;

/** Stands for a long answer. Its numbers must not depend on rounding, nor its order on ties. */
export function digestOf(rows, isOrdered) {
  const lines = rows.map(formatRow);
  const hash = createHash("sha256").update((isOrdered ? lines : lines.sort()).join("\n"));
  return `${rows.length} rows with digest ${hash.digest("hex").slice(0, 16)}`;
}
