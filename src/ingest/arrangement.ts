// What a table's config asks of each new segment: its roll-ups, its indexes, its partition and the end of its times.
import { join } from "node:path";
import type { Field, Schema } from "../catalog/schema.ts";
import type { Partitioning } from "../catalog/snapshot.ts";
import type { RollUp } from "../catalog/stream-config.ts";
import { indexesOf, type TableConfig, type TimeColumn, timeColumnOf } from "../catalog/table-config.ts";
import { partitionerOf } from "../functions/partition/partitioner.ts";
import type { Indexes } from "../storage/format.ts";
import { SegmentWriter, type WrittenSegment } from "../storage/writer.ts";
import { rolledUp } from "./roll-up.ts";

/** Plain data, for a loading thread. */
export type Blueprint = Readonly<{
  fields: readonly Field[];
  indexes: Indexes;
  partitioning?: Partitioning;
  timeColumn?: TimeColumn;
  rollUps?: readonly RollUp[];
}>;

export function blueprintOf(schema: Schema, config: TableConfig): Blueprint {
  return {
    fields: schema.fields,
    indexes: indexesOf(config, schema),
    partitioning: config.layout.partitioning,
    timeColumn: timeColumnOf(config, schema),
    rollUps: config.ingestion.rollUps,
  };
}

/** Two segments with the same label are arranged alike. */
export function labelOf({ indexes, partitioning, timeColumn }: Blueprint): string {
  return JSON.stringify({ indexes: [...indexes], partitioning, timeColumn });
}

/** Its files go in `folder`, under names that begin with `prefix`. End it with `finishWriting`. */
export function writerFor(blueprint: Blueprint, folder: string, prefix: string): SegmentWriter {
  const { fields, indexes, partitioning, rollUps } = blueprint;
  return new SegmentWriter(folder, prefix, fields, {
    indexes,
    partitioning: partitioning && { column: partitioning.column, partitionOf: partitionerOf(partitioning) },
    rollUp: rollUps?.length ? (buffers) => rolledUp(buffers, fields, rollUps) : undefined,
    label: labelOf(blueprint),
  });
}

export async function finishWriting(
  writer: SegmentWriter,
  { timeColumn, fields }: Blueprint,
): Promise<WrittenSegment[]> {
  writer.flush();
  const field = fields.find(({ name }) => name === timeColumn?.column);
  if (!timeColumn || !field) return writer.written;
  const { endOf } = await import("./end-time.ts");
  return writer.written.map((segment) => {
    const epochMs = endOf(segment, join(writer.folder, segment.fileName), field, timeColumn.format);
    return { ...segment, endTime: epochMs === undefined ? undefined : { ...timeColumn, epochMs } };
  });
}
