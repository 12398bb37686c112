// What the formats that declare their types share: dates, decimals, lists, and rows held as columns.

import { type ExactNumber, exactNumber, type JsonObject } from "../../catalog/json.ts";
import { CountedDate, convert } from "../../catalog/values/convert.ts";
import { DECIMAL_DIGITS_MAX } from "../../catalog/values/numbers.ts";
import { DAY_MS } from "../../catalog/values/timestamps.ts";
import { formatDecimal } from "../../columns/decimal.ts";
import { arrayOf, type DataType, JSON_TEXT, STRING } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import type { Destination, Rows } from "./format.ts";
import { BATCH_RECORDS } from "./records.ts";

/** A compressed block may not grow past this. */
export const BLOCK_BYTES_MAX = 2 ** 30;

/** A column's type, and how a value that is not null gets from the library's form to one that `convert` reads. */
export type TypedColumn = Readonly<{
  type: DataType;
  read?(value: never): unknown;
  /** Of a decimal that comes as an integer. */
  scale?: number;
  /** Of a list. */
  element?: TypedColumn;
}>;

export function dateOfDays(days: number): CountedDate {
  return new CountedDate(days * DAY_MS, days);
}

/** Rounds down to the millisecond. */
export function dateOfCount(count: number | bigint, perMillisecond: number): CountedDate {
  const remainder = Number(BigInt(count) % BigInt(perMillisecond));
  const borrow = remainder < 0 ? 1 : 0;
  const nanoseconds = (remainder + borrow * perMillisecond) * (1e6 / perMillisecond);
  return new CountedDate(Number(BigInt(count) / BigInt(perMillisecond)) - borrow, count, nanoseconds);
}

/** Bytes are a big-endian integer in two's complement. */
export function decimalOfUnits(units: number | bigint | Uint8Array, scale: number): ExactNumber {
  // The text of a decimal has a digit for each step of its scale.
  if (!(Math.abs(scale) <= DECIMAL_DIGITS_MAX)) throw new SoleraError("badInput", `A decimal has a scale of ${scale}.`);
  const integer =
    units instanceof Uint8Array
      ? BigInt.asIntN(8 * units.length, BigInt(`0x0${Buffer.from(units).toString("hex")}`))
      : BigInt(units);
  return exactNumber(formatDecimal({ units: integer, scale }));
}

export function readValue({ read }: TypedColumn, value: unknown): unknown {
  return read && value !== null && value !== undefined ? read(value as never) : value;
}

/** A list of plain values is a multi-value column, and any other is JSON. */
export function listOf(element: TypedColumn): TypedColumn {
  const isPlain = element.type.name !== "JSON" && element.type.name !== "ARRAY";
  return {
    type: isPlain ? arrayOf(element.type) : JSON_TEXT,
    element,
    read: (items: Iterable<unknown>) => Array.from(items, (item) => readValue(element, item)),
  };
}

/** Takes an array of pairs. A key becomes the text that a STRING column would get. */
export function mapOf(key: TypedColumn, member: TypedColumn): TypedColumn {
  const read = (pairs: readonly (readonly [unknown, unknown])[]) =>
    Object.fromEntries(
      pairs.map(([name, value]) => [convert(readValue(key, name), STRING, {}), readValue(member, value)]),
    );
  return { type: JSON_TEXT, read };
}

/** Of sixteen bytes. */
export const UUID_COLUMN: TypedColumn = {
  type: STRING,
  read: (bytes: Uint8Array) =>
    Buffer.from(bytes)
      .toString("hex")
      .replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
};

/** It fails only a load that needs one of its values. */
export function unsupportedColumn(description: string): TypedColumn {
  const read = () => {
    throw new SoleraError("unsupported", `${description} is not supported. Load the file into a table without it.`);
  };
  return { type: STRING, read };
}

export function recordOf(members: readonly (readonly [string, TypedColumn])[]): TypedColumn {
  return {
    type: JSON_TEXT,
    read: (record: JsonObject) =>
      Object.fromEntries(members.map(([name, member]) => [name, readValue(member, record[name])])),
  };
}

type ColumnGroup = Readonly<{
  names: readonly string[];
  columns: readonly TypedColumn[];
  rowCount: number;
  byteLength: number;
  firstRow: number;
  /** In the library's form. */
  valueAt(column: number, row: number): unknown;
  /** Appends the rows from `start` to before `end` more quickly, or gives false. */
  append?(column: number, start: number, end: number, destination: Destination): boolean;
}>;

export function* batchesOf(group: ColumnGroup): Iterable<Rows> {
  const { names, columns, rowCount, byteLength, firstRow, valueAt } = group;
  for (let start = 0; start < rowCount; start += BATCH_RECORDS) {
    const length = Math.min(BATCH_RECORDS, rowCount - start);
    yield {
      names,
      rowCount: length,
      byteLength: Math.round((byteLength * length) / rowCount),
      rowNumber: (row) => firstRow + start + row,
      values([name]) {
        const index = names.indexOf(name);
        const values = new Array(length).fill(null);
        for (let row = 0; index >= 0 && row < length; row++)
          values[row] = readValue(columns[index], valueAt(index, start + row));
        return values;
      },
      appendColumn(name, destination) {
        if (group.append?.(names.indexOf(name), start, start + length, destination)) return;
        for (const value of this.values([name])) destination.buffer.append(destination.general(value));
      },
    };
  }
}
