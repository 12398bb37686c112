// Serves Connect services to other nodes, over HTTP/2.
import { once } from "node:events";
import { createServer, type ServerHttp2Session } from "node:http2";
import type { AddressInfo } from "node:net";
import type { ConnectRouter } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { checkCaller, HTTP2_OPTIONS, HTTP2_WINDOW_BYTES } from "./protocol.ts";

export type Routes = (router: ConnectRouter) => void;

export type RpcServerOptions = Readonly<{
  host: string;
  /** A free one if it is missing. */
  port?: number;
  routes: Routes;
}>;

/** `close` cuts off the calls under way. */
export type RpcServer = Readonly<{ port: number; url: string; close(): Promise<void> }>;

export async function startRpcServer({ host, port: wanted = 0, routes }: RpcServerOptions): Promise<RpcServer> {
  const handler = connectNodeAdapter({ routes, interceptors: [checkCaller], acceptCompression: [] });
  const server = createServer(HTTP2_OPTIONS, handler);
  const sessions = new Set<ServerHttp2Session>();
  server.on("session", (session) => {
    sessions.add(session);
    session.once("close", () => sessions.delete(session));
    session.setLocalWindowSize(HTTP2_WINDOW_BYTES);
  });
  await once(server.listen(wanted, host), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    port,
    url: `http://${host.includes(":") ? `[${host}]` : host}:${port}`,
    close() {
      for (const session of sessions) session.destroy();
      return new Promise((resolve) => server.close(() => resolve()));
    },
  };
}
