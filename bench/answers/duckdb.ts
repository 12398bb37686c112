// DuckDB as the reference: set up to read SQL as the MSE dialect does, with its values as cells.
import * as duckdb from "@duckdb/node-api";
import { formatDecimal } from "../../src/columns/decimal.ts";
import { type Cell, decimalCell, integerCell, type Row, timestampCell } from "./cells.ts";

export const WIDEST_DECIMAL = "DECIMAL(38, 10)";
const TYPE_NAMES: Readonly<Record<string, string>> = {
  LONG: "BIGINT",
  STRING: "VARCHAR",
  JSON: "VARCHAR",
  BYTES: "BLOB",
  BIG_DECIMAL: "DECIMAL",
};

export async function connectToDuckDb(): Promise<duckdb.DuckDBConnection> {
  const instance = await duckdb.DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  await connection.run("SET integer_division = true; SET default_null_order = 'nulls_last_on_asc_first_on_desc'");
  return connection;
}

/** From a type as `typeText` writes it. */
export function duckDbType(type: string): string {
  const sized = type.replace(/BIG_DECIMAL(?!\()/, WIDEST_DECIMAL);
  return sized.replaceAll(" ARRAY", "[]").replace(/\w+/g, (word) => TYPE_NAMES[word] ?? word);
}

export function quoteText(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export async function rowsOf(result: duckdb.DuckDBResult): Promise<Row[]> {
  const isFloat = result.columnTypes().map((type) => type.toString().startsWith("FLOAT"));
  return (await result.getRows()).map((row) => row.map((value, column) => cellOf(value, isFloat[column])));
}

function cellOf(value: duckdb.DuckDBValue, isFloat: boolean): Cell {
  if (typeof value === "bigint") return integerCell(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (typeof value === "number" && isFloat) return shortestFloat(value);
  if (value === null || typeof value !== "object") return value;
  if (value instanceof duckdb.DuckDBDecimalValue) {
    return decimalCell(formatDecimal({ units: value.value, scale: value.scale }));
  }
  if (value instanceof duckdb.DuckDBTimestampValue) return timestampCell(Number(value.micros / 1000n));
  if (value instanceof duckdb.DuckDBDateValue) return timestampCell(value.days * 86_400_000);
  if (value instanceof duckdb.DuckDBBlobValue) return Buffer.from(value.bytes).toString("hex");
  if (value instanceof duckdb.DuckDBListValue) return value.items.map((item) => cellOf(item, isFloat));
  if (value instanceof duckdb.DuckDBMapValue) {
    return Object.fromEntries(value.entries.map((entry) => [String(entry.key), cellOf(entry.value, false)]));
  }
  throw new Error(`Solera has no type for DuckDB's value ${value}.`);
}

function shortestFloat(float: number): number {
  for (let digits = 1; ; digits++) {
    const candidate = Number(float.toPrecision(digits));
    if (Math.fround(candidate) === float) return candidate;
  }
}
