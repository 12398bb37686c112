// One table as the catalog holds it, and what a query sees of it.
import { type DataType, decimalOf, kindOf, typeText, type Value } from "../columns/types.ts";
import { DistinctSketch } from "../storage/sketch.ts";
import type { ColumnSummary } from "../storage/summary.ts";
import type { EndTime, Origin } from "../storage/writer.ts";
import type { Field, Schema } from "./schema.ts";
import type { ColumnSnapshot, SegmentSnapshot, TableSnapshot } from "./snapshot.ts";
import { indexesOf, type TableConfig } from "./table-config.ts";

export type SegmentSummary = Readonly<{
  name: string;
  fileName: string;
  rowCount: number;
  byteLength: number;
  createdMs: number;
  partition?: number;
  origins?: readonly Origin[];
  endTime?: EndTime;
  /** When its first row was appended or read from a stream. */
  openedMs?: number;
  /** Merging it would gain nothing. */
  isSealed?: boolean;
  /** The least and greatest value of some columns, as text. */
  ranges: Readonly<Record<string, readonly [string, string]>>;
}>;

export type Table = Readonly<{
  schema: Schema;
  config: TableConfig;
  /** In the order in which they were loaded. */
  segments: readonly SegmentSummary[];
  /** Over all segments. */
  summaries: readonly ColumnSummary[];
}>;

/** Every node keeps every segment's ranges in memory. */
const RANGES_MAX = 16;

/** Stored values of the first type are also values of the second. */
const WIDENINGS = ["INT to LONG", "FLOAT to DOUBLE", "JSON to STRING"];

/** A stored column that `fields` would misread, if there is one. */
export function misreadColumn(
  summaries: readonly ColumnSummary[],
  fields: readonly Field[],
): ColumnSummary | undefined {
  const types = new Map(fields.map(({ name, type }) => [name, typeText(type)]));
  return summaries.find(({ name, type }) => {
    const wanted = types.get(name) ?? type;
    return wanted !== type && !WIDENINGS.includes(`${type} to ${wanted}`);
  });
}

/** Those that the config names come first. A column with NULLs has none, since they may read as its stand-in. */
export function storedRanges(
  config: TableConfig,
  columns: readonly ColumnSummary[],
  rowCount: number,
): SegmentSummary["ranges"] {
  const rank = ({ name }: ColumnSummary) => (config.columns.includes(name) ? 0 : 1);
  const ranges = columns
    .toSorted((left, right) => rank(left) - rank(right))
    .flatMap(({ name, valueCount, min, max }) => (valueCount === rowCount && min && max ? [[name, [min, max]]] : []));
  return Object.fromEntries(ranges.slice(0, RANGES_MAX));
}

export function rangesOf(segment: SegmentSummary, types: ReadonlyMap<string, DataType>): SegmentSnapshot["ranges"] {
  const ranges = Object.entries(segment.ranges).flatMap(([name, bounds]) => {
    const type = types.get(name);
    return type ? [[name, bounds.map((text) => valueOfText(type, text))]] : [];
  });
  return Object.fromEntries(ranges);
}

export function snapshotOf(
  { schema, config, summaries }: Omit<Table, "segments">,
  segments: readonly SegmentSnapshot[],
): TableSnapshot {
  const tableRows = segments.reduce((total, { rowCount }) => total + rowCount, 0);
  const byName = new Map(summaries.map((summary) => [summary.name, summary]));
  return {
    name: config.name,
    columns: schema.fields.map((field) => columnOf(field, byName.get(field.name), tableRows)),
    rowCount: tableRows,
    segments,
    primaryKey: schema.primaryKey,
    isDimension: config.isDimension,
    partitioning: config.layout.partitioning,
    routing: config.layout.routing,
    ...(config.indexes.size > 0 && { indexes: indexesOf(config, schema) }),
  };
}

function columnOf(field: Field, summary: ColumnSummary | undefined, rowCount: number): ColumnSnapshot {
  const { name, standIn, declaresStandIn, notNull } = field;
  const type = field.type.name === "BIG_DECIMAL" ? decimalTypeOf(field, summary) : field.type;
  const kind = kindOf(type);
  const boundOf = (text: string | undefined) =>
    text !== undefined && (kind === "integer" || kind === "double") ? valueOfText(type, text) : undefined;
  const statistics = {
    nullCount: rowCount - (summary?.valueCount ?? 0),
    distinctCount: summary ? distinctCountOf(summary) : 0,
    min: boundOf(summary?.min),
    max: boundOf(summary?.max),
    dictionaryEntries: summary || kind !== "bytes" ? summary?.dictionaryEntries : 0,
  };
  return { name, type, standIn, declaresStandIn, notNull, statistics };
}

/** The narrowest type that holds every stored value, and the stand-in too. */
function decimalTypeOf(field: Field, summary: ColumnSummary | undefined): DataType {
  if (summary && summary.scale === undefined) return field.type;
  const parts = [field.standIn as string, summary?.min ?? "0", summary?.max ?? "0"].map((text) => text.split("."));
  const wholeDigits = Math.max(...parts.map(([whole]) => whole.replace(/^-?0*/, "").length));
  const scale = Math.max(summary?.scale ?? 0, ...parts.map(([, fraction = ""]) => fraction.length));
  return decimalOf(Math.max(1, wholeDigits + scale), scale);
}

function valueOfText(type: DataType, text: string): Value {
  if (type.name === "BIG_DECIMAL") return text;
  return type.name === "LONG" || type.name === "TIMESTAMP" ? BigInt(text) : Number(text);
}

function distinctCountOf({ type, sketch, valueCount, dictionaryEntries, min, max }: ColumnSummary): number {
  const limits = [DistinctSketch.fromText(sketch).estimate(), valueCount, dictionaryEntries ?? valueCount];
  if ((type === "INT" || type === "LONG") && min && max) limits.push(Number(BigInt(max) - BigInt(min) + 1n));
  return Math.min(...limits);
}
