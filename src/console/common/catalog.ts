// The tables and functions that the user can query.
import { signal } from "@preact/signals";
import type { Table } from "../../client/client.ts";
import { client, messageOf } from "./session.ts";

/** Nothing until they have first been listed. */
export const tables = signal<readonly Table[] | undefined>(undefined);
export const functions = signal<readonly Readonly<{ name: string; kind: string }>[]>([]);
export const catalogProblem = signal("");

const PLAIN_NAME = /^[a-z_]\w*$/i;
/** Those that the parser reserves, or would read as the start of something else. */
const KEYWORDS = new Set(
  `all and as between case cross distinct else except false fetch from full group having in inner intersect is join
   left like limit natural not null offset on or order right select then true union using values when where with`.split(
    /\s+/,
  ),
);

export async function refreshCatalog(): Promise<void> {
  try {
    tables.value = await client.tables();
    catalogProblem.value = "";
    if (functions.value.length > 0) return;
    const { scalars, aggregates, windows } = await client.service.listFunctions({});
    const kinds = Object.entries({ function: scalars, aggregate: aggregates, window: windows });
    functions.value = kinds.flatMap(([kind, names]) => names.map((name) => ({ name, kind })));
  } catch (error) {
    catalogProblem.value = messageOf(error);
  }
}

/** A name as it must be written in SQL. */
export function quoted(name: string): string {
  return PLAIN_NAME.test(name) && !KEYWORDS.has(name.toLowerCase()) ? name : `"${name.replaceAll('"', '""')}"`;
}

export function previewOf(table: string): string {
  return `SELECT * FROM ${quoted(table)} LIMIT 100`;
}
