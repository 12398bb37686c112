// Runs every SQL file without a test runner, and so on Deno too. It prints the faults.

import { TestDatabase } from "../../support/database.ts";
import { faultsOf } from "./faults.ts";
import { readSqlFile, sqlFileNames } from "./sql-file.ts";

const faults = [];
let answerCount = 0;

for (const fileName of sqlFileNames()) {
  const { tables, cases } = readSqlFile(fileName);
  const database = new TestDatabase();
  for (const { name, columns, makeRows, options } of tables) database.addTable(name, columns, makeRows(), options);
  const variants = [{ variant: "standard", query: (sql, options) => database.query(sql, options) }];
  for (const sqlCase of cases) {
    for (const fault of await faultsOf(variants, sqlCase)) faults.push(`${fileName}:${sqlCase.line}: ${fault}`);
    answerCount += 1;
  }
  database.close();
}
process.stdout.write(`${JSON.stringify({ answerCount, faults }, null, 2)}\n`, () => process.exit());
