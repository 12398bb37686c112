// The same tables in one variant of Solera and in DuckDB, and whether the two agree on a question.
import { describeDifference, orderedColumnsOf } from "../../../bench/answers/compare.ts";
import { connectToDuckDb, rowsOf } from "../../../bench/answers/duckdb.ts";
import { createDuckDbTable } from "../runner/duckdb-table.ts";
import { TestDatabases } from "../runner/variants.ts";

const OPTIONS = { timeoutMs: 120_000 };
const REFERENCE_MS_MAX = 1000;

/** Solera sorts text as UTF-16 and DuckDB as UTF-8, so each is given the character that comes last for it. */
const LAST_IN_UTF16 = "\uFFFD";
const LAST_IN_UTF8 = "\u{10FFFD}";

function forDuckDb(cell) {
  return replaced(cell, LAST_IN_UTF16, LAST_IN_UTF8);
}

function replaced(cell, character, replacement) {
  if (Array.isArray(cell)) return cell.map((element) => replaced(element, character, replacement));
  return typeof cell === "string" ? cell.replaceAll(character, replacement) : cell;
}

export function declarationsOf({ columns }) {
  return columns.map(({ name, type }) => `${name} ${type}`).join(", ");
}

export class Trial {
  static async open({ tables, isExtreme, variant }) {
    const trial = new Trial();
    trial.databases = new TestDatabases([variant]);
    trial.query = trial.databases.variants()[0].query;
    trial.mayOverflow = isExtreme;
    trial.duckDb = await connectToDuckDb();
    // DuckDB is a plainer reference without its optimizer.
    await trial.duckDb.run("SET threads = 1; PRAGMA disable_optimizer");
    for (const table of tables) {
      const { name, rows, options } = table;
      trial.databases.addTable(name, declarationsOf(table), rows, options);
      // With integers that do not overflow, DuckDB has the exact answer where Solera might wrap around.
      const columns = declarationsOf(table).replace(/\b(INT|LONG)\b(?! ARRAY|\))/g, isExtreme ? "HUGEINT" : "LONG");
      await createDuckDbTable(trial.duckDb, { name, columns, makeRows: () => rows.map((row) => row.map(forDuckDb)) });
    }
    return trial;
  }

  /** Has `rows`, or the `refusal` of a reference that fails or takes long. */
  async reference({ duckDbSql }) {
    const timer = setInterval(() => this.duckDb.interrupt(), REFERENCE_MS_MAX);
    try {
      const rows = await rowsOf(await this.duckDb.run(forDuckDb(duckDbSql)));
      if (!this.mayOverflow) return { rows };
      return { rows: rows.map((row) => row.map((cell) => replaced(cell, LAST_IN_UTF8, LAST_IN_UTF16))) };
    } catch (error) {
      return { refusal: error.message };
    } finally {
      clearInterval(timer);
    }
  }

  /** Gives the `kind` of outcome and, if the answers differ, the `fault`. A split query needs no `rows`. */
  async judge({ sql, whole, isSse }, rows, options) {
    const ask = (text) => this.query(text, { ...OPTIONS, ...options, useMultistageEngine: !isSse });
    try {
      const expected = whole ? (await ask(whole)).rows : rows;
      const result = await ask(sql);
      const orderedColumns = orderedColumnsOf(sql, result.names);
      const fault = describeDifference(result.rows, { rows: expected, orderedColumns });
      return { kind: fault ? "differed" : "agreed", fault };
    } catch (error) {
      const isOverflow = error.code !== "internal" && /overflow|out of range|does not fit/i.test(error.message);
      if (this.mayOverflow && isOverflow) return { kind: "overflowed" };
      return { kind: "differed", fault: `${error.code}: ${error.message}` };
    }
  }

  /** DuckDB has faults too. Its answer settles nothing if its optimizer changes it. */
  async isReferenceSteady(question, rows) {
    await this.duckDb.run("PRAGMA enable_optimizer");
    const second = await this.reference(question);
    await this.duckDb.run("PRAGMA disable_optimizer");
    return !second.rows || !describeDifference(second.rows, { rows, orderedColumns: [] });
  }

  [Symbol.dispose]() {
    this.databases.close();
    this.duckDb.closeSync();
  }
}
