// The latest time in a segment, by which retention goes.
import type { Field } from "../catalog/schema.ts";
import { readTimestamp } from "../catalog/values/timestamps.ts";
import type { Value } from "../columns/types.ts";
import { readTimeFormat } from "../functions/time/formats.ts";
import { compileParser } from "../functions/time/reading.ts";
import { MILLISECOND } from "../functions/time/units.ts";
import { zoneNamed } from "../functions/time/zones.ts";
import { blockValues, rowsInBlock } from "../storage/decode.ts";
import { BLOCK_ROWS, type StoredColumn } from "../storage/format.ts";
import { openSegment } from "../storage/segment.ts";
import type { WrittenSegment } from "../storage/writer.ts";

/** Epoch milliseconds, or nothing if a time cannot be read. A missing time counts as now, as in Pinot. */
export function endOf(segment: WrittenSegment, path: string, field: Field, format: string): number | undefined {
  const summary = segment.columns.find(({ name }) => name === field.name);
  const read = timeReader(format);
  let endMs = summary?.valueCount === segment.rowCount ? Number.NEGATIVE_INFINITY : Date.now();
  const isOrdered = readTimeFormat(format).kind === "epoch" && summary?.max !== undefined;
  for (const value of isOrdered ? [summary.max] : distinctValues(path, field)) {
    if (value !== null) endMs = Math.max(endMs, read(String(value)));
  }
  return Number.isFinite(endMs) ? endMs : undefined;
}

/** It gives epoch milliseconds, or NaN. */
export function timeReader(formatText: string): (text: string) => number {
  const format = readTimeFormat(formatText);
  if (format.kind === "epoch") return (text) => (Number(text) * Number(format.span)) / Number(MILLISECOND);
  if (format.pattern === undefined) return (text) => readTimestamp(text, "DMY");
  const parse = compileParser(format.pattern);
  const zone = zoneNamed(format.zone);
  return (text) => parse(text, zone) ?? Number.NaN;
}

function* distinctValues(path: string, { name, type }: Field): Iterable<Value> {
  const segment = openSegment(path);
  const column = segment.column(name) as StoredColumn;
  for (let index = 0; index * BLOCK_ROWS < segment.rowCount; index++) {
    yield* new Set(blockValues(column, type, index, rowsInBlock(index, segment.rowCount)));
  }
}
