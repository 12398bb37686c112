// Keeps web pages out. Listening on loopback does not: a browser sends any page's requests there.
import { failure } from "../pinot/http.ts";
import type { Handler } from "../platform/http-server.ts";
import { startupSettings } from "../settings/node.ts";

const LOOPBACK_HOSTS = ["localhost", "127.0.0.1", "[::1]"];

/** `extraHosts` is a list of names with commas between. */
export function localOnly(handler: Handler, extraHosts: string): Handler {
  const extraNames = extraHosts.split(",").map((name) => name.trim().toLowerCase());
  const hostNames = new Set([...LOOPBACK_HOSTS, ...extraNames.filter(Boolean)]);
  return (request) => {
    const objection = objectTo(request.headers, hostNames);
    return objection ? failure(403, objection) : handler(request);
  };
}

function objectTo(headers: Headers, hostNames: ReadonlySet<string>): string | undefined {
  // A page whose own name has been pointed at 127.0.0.1 counts as the same origin. Only its Host gives it away.
  const host = headers.get("host")?.toLowerCase() ?? "";
  if (!hostNames.has(host.replace(/:\d+$/, ""))) {
    return `The host '${host}' is not this machine's loopback. To allow it, add it to ${startupSettings.extraHosts.config}.`;
  }
  // Links, images and scripts send no Origin, but do say where they come from.
  const origin = headers.get("origin");
  const site = headers.get("sec-fetch-site");
  const isForeign = origin !== null && origin !== `http://${host}` && origin !== `https://${host}`;
  if (isForeign || site === "cross-site" || site === "same-site") return "Pages of another origin are not served.";
  return undefined;
}
