// What the controller's routes read from a request: names in its database, flags and documents.
import type { HonoRequest } from "hono";
import { type Action, callerOf, readableNames, requirePermission } from "../access/caller.ts";
import { refuseMasks } from "../access/secrets.ts";
import type { Accepted, Catalog, JsonObject } from "../catalog/catalog.ts";
import { parseJson } from "../catalog/json.ts";
import { DEFAULT_DATABASE, qualifiedName, withoutTypeSuffix } from "../catalog/names.ts";
import { SoleraError } from "../errors/errors.ts";
import { parseObject } from "../pinot/http.ts";
import { typeOf } from "./replies.ts";

export function databaseIn(request: HonoRequest): string | undefined {
  return request.header("database") || undefined;
}

/** Listings show one database: the request's, or else the default one. */
export function listedDatabase(request: HonoRequest): string {
  return databaseIn(request) ?? DEFAULT_DATABASE;
}

/** The catalog's form of a name; by default, of the `:name` in the path. */
export function nameIn(request: HonoRequest, given = request.param("name") ?? ""): string {
  return qualifiedName(withoutTypeSuffix(given), databaseIn(request));
}

/** The tables that a name and a `type` mean, of which there must be one. Two are a hybrid's, the OFFLINE one first. */
export function tablesIn(catalog: Catalog, request: HonoRequest, given = request.param("name") ?? ""): string[] {
  const name = nameIn(request, given);
  const types = [typeIn(request), /_(OFFLINE|REALTIME)$/.exec(given)?.[1]].filter((type) => type !== undefined);
  const tables = catalog.tablesNamed(name).filter((table) => types.every((type) => type === typeOf(table)));
  if (tables.length > 0) return tables;
  if (types.includes("REALTIME")) throw new SoleraError("notFound", `There is no REALTIME table ${name}.`);
  throw new SoleraError("notFound", `Table ${name} does not exist.`);
}

export function tableIn(catalog: Catalog, request: HonoRequest, given?: string): string {
  return tablesIn(catalog, request, given)[0];
}

export function typeIn(request: HonoRequest): "OFFLINE" | "REALTIME" | undefined {
  const type = request.query("type")?.toUpperCase() || undefined;
  if (type === undefined || type === "OFFLINE" || type === "REALTIME") return type;
  throw new SoleraError("badInput", `The type must be offline or realtime, not '${request.query("type")}'.`);
}

export function flagIn(request: HonoRequest, name: string, fallback = false): boolean {
  const text = request.query(name)?.toLowerCase();
  if (text === undefined) return fallback;
  // A misspelt dryRun must not read as false.
  if (text !== "true" && text !== "false") throw new SoleraError("badInput", `${name} must be true or false.`);
  return text === "true";
}

export function isMultipart(request: HonoRequest): boolean {
  return /^multipart\/form-data/i.test(request.header("content-type") ?? "");
}

/** A JSON object that is the whole body, or the first part of a form. */
export async function documentIn(request: HonoRequest): Promise<JsonObject> {
  const text = isMultipart(request) ? await firstPart(request) : await request.text();
  const document = parseObject(text, "The body", parseJson);
  refuseMasks(document);
  // The gate sees only the path, and these name their table in the body.
  const action = request.path.endsWith("/validate") ? "READ" : request.method === "PUT" ? "UPDATE" : "CREATE";
  for (const name of [document.schemaName, document.tableName]) {
    if (typeof name === "string") requireAction(request, action, name);
  }
  return document;
}

export function requireAction(request: HonoRequest, action: Action, table: string): void {
  requirePermission(callerOf(request.raw), action, nameIn(request, table));
}

/** Of tables' or schemas' names, those that a listing may show to the caller. */
export function visibleTo(request: HonoRequest, names: readonly string[]): string[] {
  return readableNames(callerOf(request.raw), names);
}

/** An update must be about the thing that its path names. */
export function requireSameName(pathName: string, { name }: Accepted): void {
  if (name !== pathName) throw new SoleraError("badInput", `The path names ${pathName}, but the body names ${name}.`);
}

async function firstPart(request: HonoRequest): Promise<string> {
  const [part] = (await request.formData().catch(() => undefined))?.values() ?? [];
  if (part === undefined) throw new SoleraError("badInput", "The body is not a multipart form with a file in it.");
  return new Response(part).text();
}
