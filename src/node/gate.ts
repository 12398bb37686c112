// What every HTTP request passes before it reaches a role's routes: host, origin, credentials and permission.
import { hostname } from "node:os";
import { getPathNoStrict } from "hono/utils/url";
import { ANYONE, admitAs, type Caller, NOBODY } from "../access/caller.ts";
import { hostCheck, objectToOrigin, preflight, sharedWith } from "../access/origins.ts";
import { vouchedCaller } from "../access/relayed.ts";
import { authorize } from "../access/rules.ts";
import { type Role, Users } from "../access/users.ts";
import { SoleraError } from "../errors/errors.ts";
import { log } from "../log/log.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import { failure } from "../pinot/http.ts";
import { isLoopback } from "../platform/addresses.ts";
import type { Handler } from "../platform/http-server.ts";
import { hasProof, proofOf, WRONG_SECRET } from "../rpc/secret.ts";
import { accessSettings } from "../settings/access.ts";
import type { StartupSettings } from "../settings/settings.ts";

/** Probes have no credentials, and these say only whether the node is up. */
const OPEN_PATHS = new Set(["/health", "/health/liveness", "/health/readiness", "/pinot-controller/admin"]);

/** Brokers and servers call these on the controller. They are for no user. */
const NODES_PATH = "/solera.catalog.";

export type Address = Readonly<{ listenHost: string; advertisedHost: string }>;

/** Throws if the settings would leave the role open to the network by accident. */
export function gate(role: Role, settings: StartupSettings, address: Address, handler: Handler): Handler {
  const users = new Users(role, settings);
  const isExposed = !isLoopback(address.listenHost);
  if (isExposed && users.isEmpty && !settings.allowsOpenAccess) {
    const { controllerUsers, allowsOpenAccess } = accessSettings;
    const advice = `Add some with ${controllerUsers.config}, or set ${allowsOpenAccess.config}=true.`;
    throw new SoleraError("validation", `Listening on ${address.listenHost} needs users. ${advice}`);
  }
  const ownNames = [...settings.extraHosts.split(","), address.advertisedHost, ...(isExposed ? [hostname()] : [])];
  // A page under a borrowed name has no credentials, so a node that asks for them can go by any name.
  const objectToHost = users.isEmpty ? hostCheck(ownNames) : () => undefined;
  const origins = new Set(settings.allowedOrigins.map(toOrigin));
  const serve = admitting(role, users, settings.clusterSecret, handler);

  return (request) => {
    const origin = request.headers.get("origin");
    const isAllowed = origin !== null && origins.has(origin);
    const objection =
      objectToHost(request.headers) ??
      (isAllowed || isLinkToConsole(role, request) ? undefined : objectToOrigin(request.headers));
    if (objection) return failure(403, objection);
    if (!isAllowed) return serve(request);
    const response = request.method === "OPTIONS" ? preflight(request) : serve(request);
    return Promise.resolve(response).then((settled) => sharedWith(origin, settled));
  };
}

function admitting(role: Role, users: Users, secret: string, handler: Handler): Handler {
  const isUnguarded = users.isEmpty && !secret;
  const proof = proofOf(secret);

  function callerFor(request: Request): Caller | Response {
    if (isUnguarded) return ANYONE;
    const { method, headers } = request;
    const path = getPathNoStrict(request);
    if (isOpen(role, method, path)) return NOBODY;
    if (path.startsWith(NODES_PATH)) {
      return secret && hasProof(headers, proof)
        ? NOBODY
        : Response.json({ code: "unauthenticated", message: WRONG_SECRET }, { status: 401 });
    }
    const caller =
      vouchedCaller(headers, secret) ?? (users.isEmpty ? ANYONE : users.identify(headers.get("authorization")));
    if (!caller) {
      if (headers.has("authorization")) log.warn({ role, method, path }, "Wrong credentials.");
      return challenge(headers);
    }
    try {
      authorize(caller, request, path);
      return caller;
    } catch (error) {
      if (!(error instanceof SoleraError)) throw error;
      log.warn({ role, method, path, user: caller.name }, error.message);
      return failure(pinotErrors[error.code].status, error.message);
    }
  }

  return (request) => {
    const verdict = callerFor(request);
    if (verdict instanceof Response) return verdict;
    admitAs(verdict, request);
    return handler(request);
  };
}

/** The console's files hold no data. The page asks for credentials, and sends them with its calls. */
function isOpen(role: Role, method: string, path: string): boolean {
  const isConsole = role === "controller" && (path === "/" || path.startsWith("/console/"));
  return (method === "GET" || method === "HEAD") && (isConsole || OPEN_PATHS.has(path));
}

function isLinkToConsole(role: Role, request: Request): boolean {
  const isLink = request.headers.get("sec-fetch-dest") === "document" && request.method === "GET";
  return isLink && role === "controller" && getPathNoStrict(request) === "/";
}

function challenge(headers: Headers): Response {
  const response = failure(401, "The credentials are missing or wrong.");
  // A page that signs in by itself does not want the browser's dialog.
  if (!headers.has("x-requested-with"))
    response.headers.set("WWW-Authenticate", 'Basic realm="Solera", charset="UTF-8"');
  return response;
}

function toOrigin(written: string): string {
  const origin = URL.parse(written)?.origin;
  if (origin && origin !== "null" && !origin.includes("*")) return origin;
  const key = accessSettings.allowedOrigins.config;
  throw new SoleraError("validation", `${key} takes origins such as https://app.example.com, not '${written}'.`);
}
