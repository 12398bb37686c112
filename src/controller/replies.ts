// The shapes of the controller's replies.
import { withoutSecrets } from "../access/secrets.ts";
import type { JsonObject } from "../catalog/catalog.ts";
import { stringifyJson } from "../catalog/json.ts";

/** Keeps every digit of a LONG. */
export function json(value: unknown): Response {
  return new Response(stringifyJson(value), { headers: { "Content-Type": "application/json" } });
}

export function success(status: string, unrecognizedProperties?: JsonObject): Response {
  return json(
    unrecognizedProperties ? { unrecognizedProperties: withoutSecrets(unrecognizedProperties), status } : { status },
  );
}

/** A table's name with its type. Every table is an offline one. */
export function typed(name: string): string {
  return `${name}_OFFLINE`;
}
