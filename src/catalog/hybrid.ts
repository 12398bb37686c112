// Hybrid tables: an OFFLINE and a REALTIME table of one name, read on either side of a time boundary.

import { SoleraError } from "../errors/errors.ts";
import { type CatalogCopy, Kind } from "./copy.ts";
import type { TimeBoundary } from "./snapshot.ts";
import { timeColumnOf } from "./table-config.ts";
import { DAY_MS } from "./values/timestamps.ts";

const HOUR_MS = 3_600_000;

export function isHybrid(catalog: CatalogCopy, name: string): boolean {
  return catalog.tablesNamed(name).length === 2;
}

/** Unless it is pinned, it is one push behind the offline rows, since the latest push may not be whole yet. */
export function boundaryOf(catalog: CatalogCopy, name: string): TimeBoundary | undefined {
  const { config, schema } = catalog.table(name);
  const timeColumn = timeColumnOf(config, schema);
  const endMs = offlineEndOf(catalog, name);
  if (!timeColumn || endMs === undefined) return undefined;
  const pushMs = config.isPushedHourly && !/\bDAYS\b/i.test(timeColumn.format) ? HOUR_MS : DAY_MS;
  return { ...timeColumn, epochMs: catalog.document<number>(Kind.controls(name), "timeBoundary") ?? endMs - pushMs };
}

/** The latest time in the offline half. */
export function offlineEndOf(catalog: CatalogCopy, name: string): number | undefined {
  const { config, segments } = catalog.table(name);
  const ends = segments.flatMap(({ endTime }) =>
    endTime && endTime.column === config.timeColumn ? endTime.epochMs : [],
  );
  return ends.length > 0 ? ends.reduce((left, right) => Math.max(left, right)) : undefined;
}

export function checkHybrid(catalog: CatalogCopy, name: string): void {
  if (!isHybrid(catalog, name)) return;
  const halves = catalog.tablesNamed(name).map((half) => catalog.table(half));
  const [offline, realtime] = halves.map(({ config, schema }) => timeColumnOf(config, schema)?.column);
  if (offline && offline === realtime) return;
  throw new SoleraError(
    "badInput",
    `The OFFLINE and REALTIME configs of ${name} must have the same timeColumnName, a TIMESTAMP or one with a format.`,
  );
}
