// A database in the test's own process: tables from rows, and SQL to rows.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseRow, withDecimalCells } from "../../bench/answers/cells.ts";
import { Catalog } from "../../src/catalog/catalog.ts";
import { fromErrorData } from "../../src/errors/errors.ts";
import { createTableFromValues } from "../../src/ingest/from-values.ts";
import { startEngine } from "../../src/schedule/engine.ts";
import { parseColumns, toValue } from "./columns.ts";
import { settingsOf } from "./settings.ts";

// Only a few WebAssembly memories in a process are fast, so all databases take turns on one engine.
let sharedEngine = null;
let publishedBy = null;

export class TestDatabase {
  folder = mkdtempSync(join(tmpdir(), "solera-test-"));
  catalog = Catalog.open(this.folder);

  /** For example `addTable("pets", "id INT, name STRING", [[1, "Rex"]], { segmentRows: 2 })`. */
  addTable(name, columnsText, rows, options = {}) {
    const columns = parseColumns(columnsText).map((column, index) => ({
      ...column,
      values: rows.map((row) => toValue(column.type, row[index])),
    }));
    createTableFromValues(this.catalog, name, columns, options);
    this.republish();
  }

  /** The next query gets a new snapshot. */
  republish() {
    publishedBy = null;
  }

  snapshot() {
    return this.catalog.snapshot();
  }

  /** Gives `{ names, types, rows, summary }`, or throws the query's error. `options` are query options or config keys. */
  async query(sql, options = {}) {
    sharedEngine ??= startEngine({ threadCount: 2 });
    const engine = await sharedEngine;
    if (publishedBy !== this) await engine.publish(this.snapshot());
    publishedBy = this;
    const pairs = Object.entries(options).map(([name, value]) => [name, String(value)]);
    return readAnswer(engine.run({ sql, settings: settingsOf(pairs) }));
  }

  close() {
    this.catalog.close();
    rmSync(this.folder, { recursive: true });
  }
}

export async function readAnswer(running) {
  let columns = [];
  let json = "";
  let summary = null;
  while (!summary) {
    const event = await running.next();
    if (event.kind === "columns") columns = event.columns;
    else if (event.kind === "rows") json += Buffer.from(event.bytes).toString();
    else if (event.error) throw fromErrorData(event.error);
    else summary = event.summary;
  }
  const types = columns.map(({ type }) => (type.name === "ARRAY" ? `${type.element.name}_ARRAY` : type.name));
  const rows = withDecimalCells(parseRow(json.slice(1)), types);
  return { names: columns.map(({ name }) => name), types, rows, summary };
}
