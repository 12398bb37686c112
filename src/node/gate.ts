// What every HTTP request passes before it reaches a role's routes: host, origin, credentials and permission.
import { hostname } from "node:os";
import { getPathNoStrict } from "hono/utils/url";
import { ANYONE, admitAs, NOBODY } from "../access/caller.ts";
import { hostCheck, objectToOrigin, preflight, sharedWith } from "../access/origins.ts";
import { authorize } from "../access/rules.ts";
import { type Role, Users } from "../access/users.ts";
import { SoleraError } from "../errors/errors.ts";
import { log } from "../log/log.ts";
import { pinotErrors } from "../pinot/error-codes.ts";
import { failure } from "../pinot/http.ts";
import { isLoopback } from "../platform/addresses.ts";
import type { Handler } from "../platform/http-server.ts";
import { accessSettings } from "../settings/access.ts";
import type { StartupSettings } from "../settings/settings.ts";

/** Probes have no credentials, and these say only whether the node is up. */
const OPEN_PATHS = new Set(["/health", "/health/liveness", "/health/readiness", "/pinot-controller/admin"]);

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
  const serve = users.isEmpty ? servingAnyone(handler) : servingUsers(role, users, handler);

  return (request) => {
    const origin = request.headers.get("origin");
    const isAllowed = origin !== null && origins.has(origin);
    const objection = objectToHost(request.headers) ?? (isAllowed ? undefined : objectToOrigin(request.headers));
    if (objection) return failure(403, objection);
    if (!isAllowed) return serve(request);
    const response = request.method === "OPTIONS" ? preflight(request) : serve(request);
    return Promise.resolve(response).then((settled) => sharedWith(origin, settled));
  };
}

function servingAnyone(handler: Handler): Handler {
  return (request) => {
    admitAs(ANYONE, request);
    return handler(request);
  };
}

function servingUsers(role: Role, users: Users, handler: Handler): Handler {
  return (request) => {
    const { method, headers } = request;
    const path = getPathNoStrict(request);
    const isOpen = (OPEN_PATHS.has(path) || isConsolePage(role, path)) && (method === "GET" || method === "HEAD");
    const caller = isOpen ? NOBODY : users.identify(headers.get("authorization"));
    if (!caller) {
      if (headers.has("authorization")) log.warn({ role, method, path }, "Wrong credentials.");
      return challenge(headers);
    }
    try {
      if (!isOpen) authorize(caller, request, path);
    } catch (error) {
      if (!(error instanceof SoleraError)) throw error;
      log.warn({ role, method, path, user: caller.name }, error.message);
      return failure(pinotErrors[error.code].status, error.message);
    }
    admitAs(caller, request);
    return handler(request);
  };
}

/** The console's files hold no data. The page asks for credentials, and sends them with its calls. */
function isConsolePage(role: Role, path: string): boolean {
  return role === "controller" && (path === "/" || path.startsWith("/console/"));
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
