// The shapes of the controller's replies.
import { withoutSecrets } from "../access/secrets.ts";
import type { JsonObject } from "../catalog/catalog.ts";
import { stringifyJson } from "../catalog/json.ts";
import { isRealtime, typedName } from "../catalog/names.ts";

/** Keeps every digit of a LONG. */
export function json(value: unknown): Response {
  return new Response(stringifyJson(value), { headers: { "Content-Type": "application/json" } });
}

export function success(status: string, unrecognizedProperties?: JsonObject): Response {
  return json(
    unrecognizedProperties ? { unrecognizedProperties: withoutSecrets(unrecognizedProperties), status } : { status },
  );
}

/** What Pinot files a table's part of a reply under. */
export function typeOf(table: string): "OFFLINE" | "REALTIME" {
  return isRealtime(table) ? "REALTIME" : "OFFLINE";
}

export { typedName as typed };
