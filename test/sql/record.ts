// Writes DuckDB's answers into the SQL files that are named, or into all of them.
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { formatRow } from "../../bench/answers/cells.ts";
import { compareCells, orderedColumnsOf } from "../../bench/answers/compare.ts";
import { connectToDuckDb, rowsOf } from "../../bench/answers/duckdb.ts";
import { createDuckDbTable } from "./runner/duckdb-table.ts";
import { ANSWER_MARK, digestOf, readSqlFile, SQL_FOLDER, sqlFileNames } from "./runner/sql-file.ts";

const LISTED_ROWS_MAX = 40;

const named = process.argv.slice(2).map((path) => basename(path));
for (const fileName of named.length > 0 ? named : sqlFileNames()) await record(fileName);

async function record(fileName) {
  const { blocks, tables, cases } = readSqlFile(fileName);
  const connection = await connectToDuckDb();
  // With one thread, ties and rounding come out the same at every recording.
  await connection.run("SET threads = 1");
  for (const table of tables) await createDuckDbTable(connection, table);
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
