// Runs every SQL file in this folder, each case in every way that the engine can run it.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { faultsOf, TIMEOUT_MS } from "./runner/faults.ts";
import { readSqlFile, sqlFileNames } from "./runner/sql-file.ts";
import { TestDatabases } from "./runner/variants.ts";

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
      test(title, async () => expect(await faultsOf(database.variants(), sqlCase)).toEqual([]), TIMEOUT_MS);
    }
  });
}
