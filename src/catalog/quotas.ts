// The quotas that the catalog keeps, in queries a second for the whole cluster.
import type { CatalogCopy } from "./copy.ts";

export type QuotaLevel = "application" | "database" | "table";

/** The kinds of the documents, which hold the number as text. A table's quota is in its config. */
export const QUOTA_KINDS = { application: "applicationQuota", database: "databaseQuota" } as const;

/** Nothing if none is set, and -1 if it is set to be unlimited. */
export function ownQuota(catalog: CatalogCopy, level: QuotaLevel, name: string): number | undefined {
  if (level === "table") {
    const quotas = catalog.tablesNamed(name).map((table) => catalog.table(table).config.queriesPerSecondMax);
    return quotas.find((quota) => quota !== undefined);
  }
  const text = catalog.document<string>(QUOTA_KINDS[level], name);
  return text === undefined ? undefined : Number(text);
}
