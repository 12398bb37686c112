// Makes a table straight from columns of values.
import type { Catalog } from "../catalog/catalog.ts";
import type { DataType, Value } from "../columns/types.ts";

export type ValueColumn = Readonly<{ name: string; type: DataType; values: readonly Value[] }>;
export declare function createTableFromValues(catalog: Catalog, table: string, columns: readonly ValueColumn[], options?: { segmentRows?: number; primaryKey?: readonly string[]; isDimension?: boolean }): void;
