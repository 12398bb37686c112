// Calls other nodes' Connect services, over HTTP/2.
import type { Transport } from "@connectrpc/connect";
import { createConnectTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { HTTP2_OPTIONS, introduce } from "./protocol.ts";

/** One connection, made at the first call and again after it breaks. `close` cuts off the calls under way. */
export type Connection = Transport & Readonly<{ close(): void }>;

export function transportTo(url: string): Connection {
  const sessionManager = new Http2SessionManager(url, {}, HTTP2_OPTIONS);
  const transport = createConnectTransport({
    baseUrl: url,
    httpVersion: "2",
    sessionManager,
    interceptors: [introduce],
    // Compressing costs more time than it saves on a cluster's network.
    acceptCompression: [],
  });
  return { ...transport, close: () => sessionManager.abort() };
}
