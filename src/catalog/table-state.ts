// Whether a table takes queries. A disabled one keeps its rows, and still takes more.
import type { Catalog } from "./catalog.ts";
import { type CatalogCopy, Kind } from "./copy.ts";

export function isDisabled(catalog: CatalogCopy, table: string): boolean {
  return catalog.document(Kind.controls(table), "disabled") !== undefined;
}

export function setDisabled(catalog: Catalog, table: string, disabled: boolean): void {
  catalog.putDocument(Kind.controls(table), "disabled", disabled || undefined);
}
