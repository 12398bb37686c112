// All that a loading thread is told of the table that it writes for.
import type { Catalog } from "../catalog/catalog.ts";
import type { Schema } from "../catalog/schema.ts";
import type { Ingestion, TableConfig } from "../catalog/table-config.ts";
import type { Spelling } from "../catalog/values/convert.ts";
import { type Blueprint, blueprintOf } from "./arrangement.ts";
import { runTask, THREAD_COUNT } from "./threads.ts";

export type Target = Blueprint &
  Readonly<{
    ingestion: Ingestion;
    /** By column, once the file has been surveyed. */
    spellings?: ReadonlyMap<string, Spelling>;
    folder: string;
    bufferedBytesMax: number;
  }>;

/** What each thread may gather before it writes a segment. */
const BUFFERED_BYTES_MAX = Math.min(192 * 2 ** 20, (576 * 2 ** 20) / THREAD_COUNT);

export function targetOf(catalog: Catalog, schema: Schema, config: TableConfig): Target {
  const { ingestion } = config;
  return {
    ...blueprintOf(schema, config),
    ingestion,
    folder: catalog.files.segments,
    bufferedBytesMax: BUFFERED_BYTES_MAX,
  };
}

/** Refuses a table whose expressions, partition function or time format would fail every load. */
export async function checkTarget(catalog: Catalog, schema: Schema, config: TableConfig): Promise<void> {
  const target = targetOf(catalog, schema, config);
  const { transforms, enrichments, filter } = config.ingestion;
  const hasExpressions = transforms.length > 0 || enrichments.length > 0 || filter;
  if (hasExpressions || target.partitioning || target.timeColumn) await runTask("check", target);
}
