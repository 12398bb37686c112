// Rows that a reader gives as objects.
import type { JsonObject } from "../../catalog/json.ts";
import type { Rows } from "./format.ts";

/** How many records a reader of a binary format gathers at a time. */
export const BATCH_RECORDS = 4096;

export class RecordRows implements Rows {
  readonly rowCount: number;
  readonly names: readonly string[];

  constructor(
    readonly records: readonly JsonObject[],
    readonly byteLength: number,
    readonly rowNumber: (row: number) => number,
  ) {
    this.rowCount = records.length;
    const names = new Set<string>();
    let previous: readonly string[] = [];
    for (const record of records) {
      const keys = Object.keys(record);
      // Most records have the keys of the one before.
      if (keys.every((key, index) => key === previous[index])) continue;
      for (const key of keys) names.add(key);
      previous = keys;
    }
    this.names = [...names];
  }

  values(names: readonly string[]): unknown[] {
    const [first] = names;
    if (names.length === 1 && !(first in Object.prototype)) return this.records.map((record) => record[first]);
    return this.records.map((record) => {
      const name = names.find((candidate) => Object.hasOwn(record, candidate));
      return name === undefined ? undefined : record[name];
    });
  }
}

export function asRecords(rows: Rows): RecordRows {
  if (rows instanceof RecordRows) return rows;
  const columns = rows.names.map((name) => rows.values([name]));
  const recordAt = (row: number) => Object.fromEntries(rows.names.map((name, index) => [name, columns[index][row]]));
  const records = Array.from({ length: rows.rowCount }, (_, row) => recordAt(row));
  return new RecordRows(records, rows.byteLength, (row) => rows.rowNumber(row));
}
