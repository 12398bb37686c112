// One batch of a file's rows on its way into a table: its columns as values, and the rows that will not go in.
import type { Field } from "../catalog/schema.ts";
import { BadValue, convert, quoted, type Spelling, UnknownSpelling } from "../catalog/values/convert.ts";
import type { Value } from "../columns/types.ts";
import type { SegmentWriter } from "../storage/writer.ts";
import type { Rows } from "./formats/format.ts";

export type Failure = Readonly<{ column?: string; problem: string }>;

export class Batch {
  /** By name: the table's columns, and whatever transforms compute on the way. */
  readonly columns = new Map<string, Value[]>();
  /** By row, its first bad value. */
  readonly failures = new Map<number, Failure>();
  /** The rows that the filter drops. Bad values in them do not matter. */
  readonly dropped = new Set<number>();

  /** With `canSurvey`, a value whose spelling is unknown is not a failure: its error is thrown. */
  constructor(
    readonly rows: Rows,
    private readonly canSurvey: boolean,
  ) {}

  /** Bad values become NULL, and fail their rows. */
  converted(raws: readonly unknown[], field: Field, spelling: Spelling): Value[] {
    const values: Value[] = [];
    for (let row = 0; row < raws.length; row++) {
      try {
        values.push(fieldValue(raws[row], field, spelling));
      } catch (error) {
        if (!(error instanceof BadValue) || (this.canSurvey && error instanceof UnknownSpelling)) throw error;
        this.fail(row, { column: field.name, problem: error.message });
        values.push(null);
      }
    }
    return values;
  }

  fail(row: number, failure: Failure): void {
    if (!this.failures.has(row)) this.failures.set(row, failure);
  }

  /** Less the dropped rows. */
  appendTo({ buffers }: SegmentWriter, fields: readonly Field[]): void {
    const { columns, dropped } = this;
    for (const [index, { name }] of fields.entries()) {
      const values = columns.get(name) ?? [];
      const kept = dropped.size > 0 ? values.filter((_, row) => !dropped.has(row)) : values;
      for (const value of kept) buffers[index].append(value);
    }
  }
}

/** Rows with no fields, for a batch whose columns come from elsewhere. */
export function emptyRows(rowCount: number): Rows {
  const values = () => new Array(rowCount).fill(null);
  return { rowCount, byteLength: 0, names: [], values, rowNumber: (row) => row + 1 };
}

export function fieldValue(raw: unknown, field: Field, spelling: Spelling): Value {
  const value = convert(raw, field.type, spelling);
  return field.lengthLimit ? withinLength(value, field) : value;
}

function withinLength(value: Value, field: Field): Value {
  if (Array.isArray(value)) return value.map((element) => withinLength(element, field));
  const { lengthLimit, standIn, type } = field;
  const hasLength = (typeof value === "string" && type.name !== "BIG_DECIMAL") || value instanceof Uint8Array;
  if (!lengthLimit || !hasLength || value.length <= lengthLimit.max) return value;
  switch (lengthLimit.strategy) {
    case "NO_ACTION":
      return value;
    case "ERROR":
      throw new BadValue(`${quoted(value)} is longer than the maxLength of ${lengthLimit.max}`);
    case "SUBSTITUTE_DEFAULT_VALUE":
      return Array.isArray(standIn) ? standIn[0] : standIn;
    case "TRIM_LENGTH": {
      const head = value.slice(0, lengthLimit.max);
      // Half of a surrogate pair is no character.
      return typeof head === "string" ? head.replace(/[\ud800-\udbff]$/, "") : head;
    }
  }
}
