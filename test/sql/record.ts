// Writes DuckDB's answers into the SQL files that are named, or into all of them.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { formatRow } from "../../bench/answers/cells.ts";
import { compareCells, orderedColumnsOf } from "../../bench/answers/compare.ts";
import { connectToDuckDb, duckDbType, quoteName, quoteText, rowsOf } from "../../bench/answers/duckdb.ts";
import { parseColumns } from "../support/columns.ts";
import { ANSWER_MARK, digestOf, readSqlFile, SQL_FOLDER, sqlFileNames } from "./runner/sql-file.ts";

const LISTED_ROWS_MAX = 40;

const named = process.argv.slice(2).map((path) => basename(path));
for (const fileName of named.length > 0 ? named : sqlFileNames()) await record(fileName);

async function record(fileName) {
  const { blocks, tables, cases } = readSqlFile(fileName);
  const connection = await connectToDuckDb();
  // With one thread, ties and rounding come out the same at every recording.
  await connection.run("SET threads = 1");
  for (const table of tables) await createTable(connection, table);
  for (const sqlCase of cases.filter(({ notes }) => !notes.has("by hand") && !notes.has("error"))) {
    try {
      blocks[sqlCase.index] = [sqlCase.question + ANSWER_MARK, ...(await answerLines(connection, sqlCase))].join("\n");
    } catch (error) {
      console.error(`${fileName}: ${sqlCase.sql}\n  ${error.message.split("\n")[0]}`);
      process.exitCode = 1;
    }
  }
  connection.closeSync();
  writeFileSync(join(SQL_FOLDER, fileName), `${blocks.join("\n\n")}\n`);
}

async function answerLines(connection, { sql, notes }) {
  await connection.run(`SET integer_division = ${!notes.has("sse")}`);
  const rows = await rowsOf(await connection.run(notes.get("duckdb") ?? sql));
  const isOrdered = orderedColumnsOf(sql, ["any column"]).length > 0;
  if (rows.length > LISTED_ROWS_MAX) return [digestOf(rows, isOrdered)];
  return (isOrdered ? rows : rows.toSorted(compareCells)).map(formatRow);
}

async function createTable(connection, { name, columns, makeRows }) {
  const folder = mkdtempSync(join(tmpdir(), "solera-record-"));
  const path = join(folder, "rows.json");
  writeFileSync(
    path,
    makeRows()
      .map((row) => `[${formatRow(row)}]\n`)
      .join(""),
  );
  if (name.includes(".")) await connection.run(`CREATE SCHEMA IF NOT EXISTS ${name.split(".")[0]}`);
  const items = parseColumns(columns).map((column, index) => `${cellSql(column, index)} AS ${quoteName(column.name)}`);
  await connection.run(
    `CREATE TABLE ${name} AS SELECT ${items.join(", ")} FROM read_ndjson_objects(${quoteText(path)})`,
  );
  rmSync(folder, { recursive: true });
}

function cellSql({ type, typeText }, index) {
  if (type.name === "BYTES") return `from_hex(json ->> ${index})`;
  const isNested = type.name === "ARRAY" || type.name === "MAP";
  return `CAST(json ${isNested ? "->" : "->>"} ${index} AS ${duckDbType(typeText)})`;
}
