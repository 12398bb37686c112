// Who is asking, and what they may see and do. A caller is plain data, so it can cross threads and nodes.
import { databaseOf, withoutTypeSuffix } from "../catalog/names.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { type ErrorData, SoleraError } from "../errors/errors.ts";

export const ACTIONS = ["CREATE", "READ", "UPDATE", "DELETE"] as const;
export type Action = (typeof ACTIONS)[number];

export type Caller = Readonly<{
  name: string;
  /** Names in the catalog's form, `database.*`, or `*`. */
  tables: readonly string[];
  /** As `tables`, in lower case, so that a slip in letter case does not expose a table. */
  excludedTables: readonly string[];
  actions: readonly Action[];
}>;

/** Every caller of a node that has no users. */
export const ANYONE: Caller = { name: "", tables: ["*"], excludedTables: [], actions: ACTIONS };
export const NOBODY: Caller = { name: "", tables: [], excludedTables: [], actions: [] };

const callers = new WeakMap<Request, Caller>();

/** Plans are kept for each catalog object, so a user gets the same one until the catalog changes. */
const views = new WeakMap<CatalogSnapshot, Map<string, CatalogSnapshot>>();

/** The caller that the gate let in. A copy of a request with credentials has no rights until `admitAs` gives them. */
export function callerOf(request: Request): Caller {
  return callers.get(request) ?? (request.headers.has("authorization") ? NOBODY : ANYONE);
}

export function admitAs(caller: Caller, request: Request): void {
  callers.set(request, caller);
}

/** `listed` is in the catalog's form. Rights go by the name without its type. */
export function may(caller: Caller, action: Action, listed: string): boolean {
  const table = withoutTypeSuffix(listed);
  const isCovered = covers(caller.tables, table) && !covers(caller.excludedTables, table.toLowerCase());
  return isCovered && caller.actions.includes(action);
}

export function hasAllTables(caller: Caller): boolean {
  return caller.tables.includes("*") && caller.excludedTables.length === 0;
}

export function isAdministrator(caller: Caller): boolean {
  return hasAllTables(caller) && ACTIONS.every((action) => caller.actions.includes(action));
}

/** A query or a cursor is for the user who made it, and for administrators. */
export function mayManage(caller: Caller, ownerName: string): boolean {
  return isAdministrator(caller) || (caller.name !== "" && caller.name === ownerName);
}

export function requirePermission(caller: Caller, action: Action, table: string): void {
  if (!may(caller, action, table)) throw denied(caller, `${action} on the table ${table}`);
}

export function denied(caller: Caller, need: string): SoleraError {
  return new SoleraError("forbidden", `Permission denied: the user ${caller.name} lacks ${need}.`);
}

export function readableNames(caller: Caller, tables: readonly string[]): string[] {
  return tables.filter((table) => may(caller, "READ", table));
}

/** A query is planned against this, so that nothing in it can read, list or suggest another table. */
export function readableCatalog(caller: Caller | undefined, catalog: CatalogSnapshot): CatalogSnapshot {
  if (!caller || readsEverything(caller)) return catalog;
  const known = views.get(catalog) ?? new Map<string, CatalogSnapshot>();
  const key = JSON.stringify(caller);
  const view = known.get(key) ?? {
    ...catalog,
    tables: new Map([...catalog.tables].filter(([name]) => may(caller, "READ", name))),
  };
  views.set(catalog, known.set(key, view));
  return view;
}

/** A caller who is kept from some tables gets the same refusal whether or not the table exists. */
export function asDenial(error: ErrorData, caller: Caller | undefined): ErrorData {
  if (error.code !== "unknownTable" || !caller || readsEverything(caller)) return error;
  const message = `Permission denied: the user ${caller.name} may read no table of that name.`;
  return { ...error, code: "forbidden", message };
}

function readsEverything(caller: Caller): boolean {
  return hasAllTables(caller) && caller.actions.includes("READ");
}

function covers(patterns: readonly string[], table: string): boolean {
  return patterns.some((pattern) => pattern === "*" || pattern === table || pattern === `${databaseOf(table)}.*`);
}
