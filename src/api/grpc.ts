// Serves the query service on a port of its own, over HTTP/2: gRPC needs trailers, which the HTTP ports lack.
import { once } from "node:events";
import {
  createSecureServer,
  createServer,
  type Http2ServerRequest,
  type Http2ServerResponse,
  type Http2Session,
} from "node:http2";
import type { AddressInfo } from "node:net";
import { createContextValues } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { type Caller, callerOf, NOBODY } from "../access/caller.ts";
import type { Broker } from "../broker/broker.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Handler } from "../platform/http-server.ts";
import { identityOf } from "../platform/tls.ts";
import { apiSettings } from "../settings/api.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { CALLER, queryRoutes } from "./service.ts";

type GrpcServer = AsyncDisposable & Readonly<{ port: number }>;

const CALLS_PER_CONNECTION_MAX = 1000;

/** `guard` wraps a handler in the checks of the broker's HTTP port, so that both let in the same callers. */
export async function startGrpcServer(
  broker: Broker,
  settings: StartupSettings,
  guard: (handler: Handler) => Handler,
): Promise<GrpcServer> {
  const admit = guard(() => new Response());
  const callers = new WeakMap<object, Caller>();
  const serve = connectNodeAdapter({
    routes: queryRoutes(broker),
    readMaxBytes: settings.bodyBytesMax,
    // Compressing takes longer than sending, and would hold up the thread that serves every query.
    compressMinBytes: Number.MAX_SAFE_INTEGER,
    contextValues: (request) => createContextValues().set(CALLER, callers.get(request) ?? NOBODY),
  });

  async function handle(request: Http2ServerRequest, response: Http2ServerResponse): Promise<void> {
    const head = headOf(request);
    const { ok, status } = await admit(head);
    if (!ok) return void response.writeHead(status).end();
    callers.set(request, callerOf(head));
    serve(request, response);
  }

  const options = { settings: { maxConcurrentStreams: CALLS_PER_CONNECTION_MAX } };
  const identity = identityOf(settings);
  const server = identity ? createSecureServer({ ...options, ...identity }) : createServer(options);
  server.maxConnections = settings.requestsMax;
  server.on("request", (request, response) => handle(request, response).catch(() => response.writeHead(400).end()));
  const sessions = new Set<Http2Session>();
  server.on("session", (session) => {
    sessions.add(session);
    session.once("close", () => sessions.delete(session));
  });
  await once(server.listen(settings.grpcPort, settings.host), "listening").catch((error) => {
    throw new SoleraError("conflict", `${apiSettings.grpcPort.config} cannot be used: ${error.message}.`);
  });
  return {
    port: (server.address() as AddressInfo).port,
    [Symbol.asyncDispose]() {
      for (const session of sessions) session.destroy();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}

/** The request without its body. */
function headOf({ url, method, headers, authority }: Http2ServerRequest): Request {
  const plain = Object.entries(headers).flatMap(([name, value]) =>
    name.startsWith(":") ? [] : [[name, String(value)]],
  );
  return new Request(`http://localhost${url}`, { method, headers: { ...Object.fromEntries(plain), host: authority } });
}
