// What a query knows of the tables: plain, immutable data that is posted to every worker.
import type { DataType, Value } from "../columns/types.ts";

export type CatalogSnapshot = Readonly<{
  /** By name: `table` in the default database, else `database.table`. */
  tables: ReadonlyMap<string, TableSnapshot>;
}>;

export type TableSnapshot = Readonly<{
  name: string;
  /** In the order of `SELECT *`. */
  columns: readonly ColumnSnapshot[];
  rowCount: number;
  segments: readonly SegmentSnapshot[];
  /** As declared. Nothing enforces it, so a plan may not rely on it. */
  primaryKey: readonly string[];
  isDimension: boolean;
}>;

export type ColumnSnapshot = Readonly<{
  name: string;
  /** A decimal is fixed-point when every segment's values fit one precision and scale. */
  type: DataType;
  /** What a missing value reads as when nulls are not shown. */
  standIn: Value;
  /** The field declares `defaultNullValue`. */
  declaresStandIn: boolean;
  /** The field declares `notNull`. */
  notNull: boolean;
  statistics: ColumnStatistics;
}>;

/** Over all segments. All but `distinctCount` are exact, and answers depend on them. */
export type ColumnStatistics = Readonly<{
  nullCount: number;
  distinctCount: number;
  /** Of the values that are not NULL, for the integer and double kinds. NaN is the largest double. */
  min?: Value;
  max?: Value;
  /** The sum of the segments' dictionary sizes, if every segment that has the column has a dictionary for it. */
  dictionaryEntries?: number;
}>;

/** A path is never used again for other content, so it can key a cache. */
export type SegmentSnapshot = Readonly<{ name: string; path: string; rowCount: number }>;
