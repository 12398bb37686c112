// Reads a query out of a request to one of Pinot's query endpoints.
import type { HonoRequest } from "hono";
import { SoleraError } from "../errors/errors.ts";
import { parseObject } from "./http.ts";

export type PinotQuery = Readonly<{
  sql: string;
  queryOptions: string;
  urlOptions?: readonly (readonly [string, string])[];
}>;

/** The body is JSON whatever its content type says, since `curl -d` calls it a form. */
export async function readQuery(request: HonoRequest): Promise<PinotQuery> {
  const fields = request.method === "POST" ? parseObject(await request.raw.text(), "The body") : request.query();
  const { sql, queryOptions } = fields;
  if (typeof sql !== "string") throw new SoleraError("badInput", "The request needs the query as text in 'sql'.");
  if (typeof (queryOptions ?? "") !== "string") {
    throw new SoleraError(
      "badInput",
      "'queryOptions' must be text such as \"timeoutMs=5000;useMultistageEngine=true\".",
    );
  }
  return { sql, queryOptions: String(queryOptions ?? ""), urlOptions: cursorOptionsOf(request) };
}

/** Pinot's clients ask for a cursor in the URL. */
function cursorOptionsOf(request: HonoRequest): [string, string][] {
  if (request.query("getCursor")?.toLowerCase() !== "true") return [];
  const options: [string, string][] = [["getCursor", "true"]];
  const numRows = request.query("numRows");
  return numRows && numRows !== "0" ? [...options, ["cursorNumRows", numRows]] : options;
}

/** `key=value;key=value`, with no escapes. */
export function parseQueryOptions(text: string): Map<string, string> {
  const options = new Map<string, string>();
  for (const piece of text.split(";")) {
    if (piece.trim() === "") continue;
    const [key, value, ...excess] = piece.split("=").map((part) => part.trim());
    if (!key || value === undefined || excess.length > 0) {
      throw new SoleraError("syntax", `A query option must be key=value, not '${piece}'.`);
    }
    if (options.has(key)) throw new SoleraError("syntax", `The query option ${key} is given twice.`);
    options.set(key, value);
  }
  return options;
}
