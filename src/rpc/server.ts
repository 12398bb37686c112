// Serves Connect services to other nodes, over HTTP/2.
import { once } from "node:events";
import { createSecureServer, createServer, type ServerHttp2Session } from "node:http2";
import type { AddressInfo } from "node:net";
import type { ConnectRouter } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { SoleraError } from "../errors/errors.ts";
import { isLoopback } from "../platform/addresses.ts";
import { identityOf, schemeOf } from "../platform/tls.ts";
import { readStartupSettings, type StartupSettings } from "../settings/settings.ts";
import { policePings } from "./keep-alive.ts";
import { checkCaller, HTTP2_OPTIONS, HTTP2_WINDOW_BYTES } from "./protocol.ts";
import { checkSecret } from "./secret.ts";

export type Routes = (router: ConnectRouter) => void;

type RpcServerOptions = Readonly<{
  host: string;
  /** A free one if it is missing. */
  port?: number;
  routes: Routes;
  settings?: StartupSettings;
}>;

/** `close` cuts off the calls under way. */
type RpcServer = Readonly<{ port: number; url: string; close(): Promise<void> }>;

export async function startRpcServer(options: RpcServerOptions): Promise<RpcServer> {
  const { host, port: wanted = 0, routes, settings = readStartupSettings([]) } = options;
  if (!isLoopback(host) && !settings.clusterSecret && !settings.allowsOpenAccess) {
    const advice = "Give every node the same solera.cluster.secret, or set solera.access.allow.anonymous=true.";
    throw new SoleraError("validation", `Listening for other nodes on ${host} needs a secret. ${advice}`);
  }
  const identity = identityOf(settings);
  const handler = connectNodeAdapter({
    routes,
    interceptors: [checkSecret(settings.clusterSecret), checkCaller],
    acceptCompression: [],
  });
  const server = identity
    ? createSecureServer({ ...HTTP2_OPTIONS, ...identity }, handler)
    : createServer(HTTP2_OPTIONS, handler);
  const sessions = new Set<ServerHttp2Session>();
  server.on("session", (session: ServerHttp2Session) => {
    sessions.add(session);
    session.once("close", () => sessions.delete(session));
    policePings(session, settings);
    session.setLocalWindowSize(HTTP2_WINDOW_BYTES);
  });
  await once(server.listen(wanted, host), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `${schemeOf(settings)}://${host.includes(":") ? `[${host}]` : host}:${port}`,
    close() {
      for (const session of sessions) session.destroy();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
