// Makes a table straight from columns of values, on the calling thread.
import { randomUUID } from "node:crypto";
import type { Catalog } from "../catalog/catalog.ts";
import type { JsonObject } from "../catalog/json.ts";
import { readSchema, schemaOf } from "../catalog/schema.ts";
import { readTableConfig } from "../catalog/table-config.ts";
import type { DataType, Value } from "../columns/types.ts";
import { SEGMENT_ROWS } from "../storage/writer.ts";
import { blueprintOf, writerFor } from "./arrangement.ts";

export type ValueColumn = Readonly<{ name: string; type: DataType; values: readonly Value[] }>;

type ValueTableOptions = Readonly<{
  segmentRows?: number;
  primaryKey?: readonly string[];
  isDimension?: boolean;
  tableIndexConfig?: JsonObject;
}>;

/** The columns keep their order. A decimal column takes its precision and scale from its values. */
export function createTableFromValues(
  catalog: Catalog,
  table: string,
  columns: readonly ValueColumn[],
  { segmentRows = SEGMENT_ROWS, primaryKey, isDimension, tableIndexConfig }: ValueTableOptions = {},
): void {
  catalog.checkAbsent(table);
  const schema = readSchema({ ...schemaOf(table, columns), primaryKeyColumns: primaryKey });
  const config = readTableConfig({ tableName: table, tableType: "OFFLINE", isDimTable: isDimension, tableIndexConfig });
  const writer = writerFor(blueprintOf(schema, config), catalog.files.segments, randomUUID());
  for (let firstRow = 0; firstRow < columns[0].values.length; firstRow += segmentRows) {
    for (const [index, { values }] of columns.entries()) {
      for (const value of values.slice(firstRow, firstRow + segmentRows)) writer.buffers[index].append(value);
    }
    writer.flush();
  }
  catalog.createFilledTable(schema, config, writer.written);
}
