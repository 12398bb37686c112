// Serves a web-standard request handler on a port.
import { SoleraError } from "../errors/errors.ts";
import { type Deno, deno } from "./deno.ts";
import type { Identity } from "./tls.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

type HttpServer = Readonly<{ port: number; close(): Promise<void> }>;

/** Is also told how many requests are under way, its own among them. */
type CountingHandler = (request: Request, requestCount: number) => Response | Promise<Response>;

export function listen(hostname: string, port: number, handler: CountingHandler, tls?: Identity): HttpServer {
  try {
    return deno ? listenOnDeno(deno, hostname, port, handler, tls) : listenOnBun(hostname, port, handler, tls);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") throw new SoleraError("conflict", `Port ${port} is in use.`);
    if (code === "EACCES") throw new SoleraError("conflict", `Port ${port} needs privileges.`);
    throw error;
  }
}

function listenOnBun(hostname: string, port: number, handler: CountingHandler, tls?: Identity): HttpServer {
  const server = Bun.serve({
    hostname,
    port,
    tls,
    fetch: (request, { pendingRequests }) => handler(request, pendingRequests),
    development: false,
    reusePort: false,
    // Queries and loads may be silent for longer than Bun's longest timeout; a query has its own deadline.
    idleTimeout: 0,
    // The routes set their own limits, and explain them.
    maxRequestBodySize: Number.MAX_SAFE_INTEGER,
  });
  return { port: server.port ?? port, close: () => server.stop(true) };
}

function listenOnDeno(
  { serve }: Deno,
  hostname: string,
  port: number,
  handler: CountingHandler,
  tls?: Identity,
): HttpServer {
  const stop = new AbortController();
  muteSignalNotice();
  const options = { hostname, port, ...tls, signal: stop.signal, automaticCompression: false, onListen() {} };
  let requestCount = 0;
  const uncount = () => requestCount--;
  const server = serve(options, (request, { completed }) => {
    completed.then(uncount, uncount);
    return handler(withHost(request), ++requestCount);
  });
  return { port: server.addr.port, close: async () => stop.abort() };
}

/**
 * Deno warns, in the midst of the JSON log, that a request's signal also aborts once its reply is sent. That is harmless
 * here, and nothing else tells of a client that leaves before its reply. Only a flag on Deno's command line stops it.
 */
function muteSignalNotice(): void {
  const { warn } = console as unknown as Pick<Console, "warn">;
  const warnOfOthers = (...parts: unknown[]) => {
    if (!String(parts[0]).startsWith("Deno.serve: request.signal aborts")) warn(...parts);
  };
  Object.assign(console, { warn: warnOfOthers });
}

/** Over HTTP/2, Deno puts the host only in the URL. */
function withHost(request: Request): Request {
  if (request.headers.has("host")) return request;
  const headers = new Headers([...request.headers, ["host", new URL(request.url).host]]);
  return Object.defineProperty(request, "headers", { value: headers });
}
