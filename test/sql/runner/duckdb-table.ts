// Gives DuckDB a table that was declared for Solera.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatRow } from "../../../bench/answers/cells.ts";
import { duckDbType, quoteName, quoteText } from "../../../bench/answers/duckdb.ts";
import { parseColumns } from "../../support/columns.ts";

export async function createDuckDbTable(connection, { name, columns, makeRows }) {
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
