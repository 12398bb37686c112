// Deletes the segments whose rows are all older than their table keeps.
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import type { Table } from "../catalog/table.ts";
import { timeColumnOf } from "../catalog/table-config.ts";
import { log } from "../log/log.ts";
import type { StartupSettings } from "../settings/settings.ts";
import type { EndTime } from "../storage/writer.ts";

/** An earlier time is more likely to be in the wrong unit than old, so Pinot too keeps its segment. */
const PLAUSIBLE_FROM_MS = Date.UTC(1971, 0);
/** A node that restarts often must still sweep. */
const FIRST_SWEEP_MS = 300_000;

export function isExpired(
  { endTime }: Readonly<{ endTime?: EndTime }>,
  { schema, config }: Pick<Table, "schema" | "config">,
  nowMs: number,
): boolean {
  if (!endTime || config.retentionMs === undefined) return false;
  const timeColumn = timeColumnOf(config, schema);
  const isCurrent = endTime.column === timeColumn?.column && endTime.format === timeColumn.format;
  return isCurrent && endTime.epochMs >= PLAUSIBLE_FROM_MS && endTime.epochMs < nowMs - config.retentionMs;
}

export function deleteExpired(catalog: Catalog, nowMs: number): void {
  catalog.transaction(() => {
    for (const name of [...catalog.documents(Kind.table).keys()]) {
      const table = catalog.table(name);
      const expired = table.segments.filter((segment) => isExpired(segment, table, nowMs));
      catalog.deleteSegments(
        name,
        expired.map((segment) => segment.name),
      );
    }
  });
}

/** Returns the way to stop. */
export function startRetention(catalog: Catalog, { retentionPeriodSeconds }: StartupSettings): () => void {
  const periodMs = 1000 * retentionPeriodSeconds;
  const sweep = () => {
    timer = setTimeout(sweep, periodMs).unref();
    try {
      deleteExpired(catalog, Date.now());
    } catch (error) {
      log.warn({ err: error }, "Expired segments could not be deleted.");
    }
  };
  let timer = setTimeout(sweep, Math.min(periodMs, FIRST_SWEEP_MS)).unref();
  return () => clearTimeout(timer);
}
