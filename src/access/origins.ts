// Keeps other sites' pages out. Listening on loopback does not: a browser sends any page's requests there.
import { isIP } from "node:net";
import { accessSettings } from "../settings/access.ts";
import { startupSettings } from "../settings/node.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];
const EXPOSED_HEADERS = "X-Pinot-Error-Code, Grpc-Status, Grpc-Message, Grpc-Status-Details-Bin";

/** A page whose own name has been pointed at this node counts as the same origin. Only its Host gives it away. */
export function hostCheck(ownNames: readonly string[]): (headers: Headers) => string | undefined {
  const names = new Set([...LOOPBACK_NAMES, ...ownNames.map((name) => name.trim().toLowerCase()).filter(Boolean)]);
  return (headers) => {
    const host = headers.get("host")?.toLowerCase() ?? "";
    const name = host.replace(/:\d+$/, "");
    // An address cannot be pointed elsewhere.
    if (names.has(name) || isIP(name.replace(/^\[(.*)\]$/, "$1"))) return undefined;
    return `The host '${host}' is not one of this node's. To allow it, add it to ${startupSettings.extraHosts.config}.`;
  };
}

export function objectToOrigin(headers: Headers): string | undefined {
  const host = headers.get("host")?.toLowerCase();
  const origin = headers.get("origin");
  // Links, images and scripts send no Origin, but do say where they come from.
  const site = headers.get("sec-fetch-site");
  const isForeign = origin !== null && origin !== `http://${host}` && origin !== `https://${host}`;
  if (!isForeign && site !== "cross-site" && site !== "same-site") return undefined;
  return `Pages of another origin are not served. To allow one, add it to ${accessSettings.allowedOrigins.config}.`;
}

/** The answer to the question that a browser asks before a request from an allowed origin. */
export function preflight({ headers }: Request): Response {
  return new Response(null, {
    status: 204,
    headers: {
      "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
      "Access-Control-Allow-Headers": headers.get("access-control-request-headers") ?? "",
      "Access-Control-Max-Age": "600",
    },
  });
}

/** The page must send credentials itself: those that the browser remembers are not allowed. */
export function sharedWith(origin: string, response: Response): Response {
  const shared = new Response(response.body, response);
  shared.headers.set("Access-Control-Allow-Origin", origin);
  shared.headers.set("Access-Control-Expose-Headers", EXPOSED_HEADERS);
  shared.headers.append("Vary", "Origin");
  return shared;
}
