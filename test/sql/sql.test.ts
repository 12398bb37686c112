// Runs every SQL file in this folder, each case in every way that the engine can run it.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { parseRow } from "../../bench/answers/cells.ts";
import { describeDifference, orderedColumnsOf } from "../../bench/answers/compare.ts";
import { DIGEST, digestOf, readSqlFile, sqlFileNames } from "./runner/sql-file.ts";
import { TestDatabases } from "./runner/variants.ts";

const TIMEOUT_MS = 60_000;

for (const fileName of sqlFileNames()) {
  describe(fileName, () => {
    const { tables, cases } = readSqlFile(fileName);
    let database = null;
    beforeAll(() => {
      database = new TestDatabases();
      for (const { name, columns, makeRows, options } of tables) database.addTable(name, columns, makeRows(), options);
    });
    afterAll(() => database.close());

    for (const sqlCase of cases) {
      const title = `line ${sqlCase.line}: ${sqlCase.sql.replace(/\s+/g, " ").slice(0, 80)}`;
      test(title, async () => expect(await faultsOf(database, sqlCase)).toEqual([]), TIMEOUT_MS);
    }
  });
}

async function faultsOf(database, sqlCase) {
  const faults = [];
  const common = { useMultistageEngine: !sqlCase.notes.has("sse"), timeoutMs: TIMEOUT_MS / 4 };
  for (const { variant, query } of database.variants()) {
    const fault = await query(sqlCase.sql, common).then(
      (result) => faultOfResult(result, sqlCase),
      (error) => faultOfError(error, sqlCase),
    );
    if (fault) faults.push(`${variant}: ${fault}`);
  }
  return faults;
}

function faultOfError(error, { notes }) {
  const [code, ...phrases] = notes.get("error")?.split(" | ") ?? [];
  const isExpected = error.code === code && phrases.every((phrase) => error.message.includes(phrase));
  return isExpected ? undefined : `failed with ${error.code}: ${error.message}`;
}

function faultOfResult(result, { sql, notes, answer }) {
  if (notes.has("error")) return `gave ${result.rows.length} rows, not an error`;
  for (const key of ["names", "types"]) {
    if (notes.has(key) && notes.get(key) !== result[key].join(", ")) return `${key} are ${result[key].join(", ")}`;
  }
  if (answer === undefined) return "has no answer yet: run `bun run record`";
  const orderedColumns = orderedColumnsOf(sql, result.names);
  if (DIGEST.test(answer)) {
    const digest = digestOf(result.rows, orderedColumns.length > 0);
    return digest === answer ? undefined : `gave ${digest}, expected ${answer}`;
  }
  const rows = answer === "" ? [] : answer.split("\n").map(parseRow);
  const tolerance = notes.has("tolerance") ? Number(notes.get("tolerance")) : undefined;
  return describeDifference(result.rows, { rows, orderedColumns, tolerance });
}
