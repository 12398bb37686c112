// The same tables in Solera and in DuckDB, and whether the two agree on a question.
import { describeDifference, orderedColumnsOf } from "../../../bench/answers/compare.ts";
import { connectToDuckDb, rowsOf } from "../../../bench/answers/duckdb.ts";
import { createDuckDbTable } from "../runner/duckdb-table.ts";
import { TestDatabases } from "../runner/variants.ts";

const OPTIONS = { timeoutMs: 120_000 };
const REFERENCE_MS_MAX = 500;

/** Solera sorts text as UTF-16 and DuckDB as UTF-8, so each is given the character that comes last for it. */
const LAST_IN_UTF16 = "\uFFFD";
const LAST_IN_UTF8 = "\u{10FFFD}";

function forDuckDb(cell) {
  return replaced(cell, LAST_IN_UTF16, LAST_IN_UTF8);
}

function replaced(cell, character, replacement) {
  return typeof cell === "string" ? cell.replaceAll(character, replacement) : cell;
}

export function declarationsOf({ columns }) {
  return columns.map(({ name, type }) => `${name} ${type}`).join(", ");
}

export class Trial {
  databases = new TestDatabases();

  static async open({ tables, isExtreme }) {
    const trial = new Trial();
    trial.mayOverflow = isExtreme;
    trial.duckDb = await connectToDuckDb();
    // DuckDB is a plainer reference without its optimizer.
    await trial.duckDb.run(
      "SET threads = 1; PRAGMA disable_optimizer; CREATE MACRO hexToBytes(text) AS from_hex(text)",
    );
    for (const table of tables) {
      const { name, rows, options } = table;
      trial.databases.addTable(name, declarationsOf(table), rows, options);
      // With integers that do not overflow, DuckDB has the exact answer where Solera might wrap around.
      const columns = declarationsOf(table).replace(/\b(INT|LONG)\b(?! ARRAY)/g, "HUGEINT");
      await createDuckDbTable(trial.duckDb, { name, columns, makeRows: () => rows.map((row) => row.map(forDuckDb)) });
    }
    return trial;
  }

  /** Nothing if the reference refuses the question, or takes long over it. */
  async expectedRows({ sql, whole }) {
    const [standard] = this.databases.variants();
    // Solera's own failure on the whole is no reason to skip the question.
    const own = whole && (await standard.query(whole, OPTIONS).catch(() => undefined));
    if (own) return own.rows;
    const timer = setInterval(() => this.duckDb.interrupt(), REFERENCE_MS_MAX);
    return this.duckDbRows(sql)
      .catch(() => undefined)
      .finally(() => clearInterval(timer));
  }

  async duckDbRows(sql) {
    const rows = await rowsOf(await this.duckDb.run(forDuckDb(sql)));
    return rows.map((row) => row.map((cell) => replaced(cell, LAST_IN_UTF8, LAST_IN_UTF16)));
  }

  /** Has a `fault`, or `isOverflow` for an error that extreme numbers allow, or neither if the rows are right. */
  async judge({ query }, { sql }, rows) {
    try {
      const result = await query(sql, OPTIONS);
      return { fault: describeDifference(result.rows, { rows, orderedColumns: orderedColumnsOf(sql, result.names) }) };
    } catch (error) {
      if (this.mayOverflow && /overflow/i.test(error.message)) return { isOverflow: true };
      return { fault: `${error.code}: ${error.message}` };
    }
  }

  [Symbol.dispose]() {
    this.databases.close();
    this.duckDb.closeSync();
  }
}
