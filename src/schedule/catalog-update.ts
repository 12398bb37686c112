// A new snapshot as it is posted to worker threads: without the tables that they have, which may be most of it.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";

export type CatalogUpdate = Readonly<{ changed: CatalogSnapshot; keptNames: readonly string[] }>;

export function updateFrom(held: CatalogSnapshot, next: CatalogSnapshot): CatalogUpdate {
  const { kept = [], changed = [] } = Object.groupBy(next.tables, ([name, table]) =>
    held.tables.get(name) === table ? "kept" : "changed",
  );
  return { changed: { ...next, tables: new Map(changed) }, keptNames: kept.map(([name]) => name) };
}

export function updated(held: CatalogSnapshot, { changed, keptNames }: CatalogUpdate): CatalogSnapshot {
  const names = new Set(keptNames);
  return {
    ...changed,
    tables: new Map([...held.tables.entries().filter(([name]) => names.has(name)), ...changed.tables]),
  };
}
