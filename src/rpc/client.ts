// Calls other nodes' Connect services, over HTTP/2.
import type { Transport } from "@connectrpc/connect";
import { createConnectTransport, Http2SessionManager } from "@connectrpc/connect-node";
import { trustOf } from "../platform/tls.ts";
import { readStartupSettings, type StartupSettings } from "../settings/settings.ts";
import { keepAliveOf } from "./keep-alive.ts";
import { HTTP2_OPTIONS, HTTP2_WINDOW_BYTES, introduce } from "./protocol.ts";
import { showSecret } from "./secret.ts";

/** One connection, made at the first call and again after it breaks. `close` cuts off the calls under way. */
export type Connection = Transport & Readonly<{ close(): void }>;

export function transportTo(url: string, settings: StartupSettings = readStartupSettings([])): Connection {
  const sessionManager = new WideSessionManager(url, keepAliveOf(settings), { ...HTTP2_OPTIONS, ...trustOf(settings) });
  const transport = createConnectTransport({
    baseUrl: url,
    httpVersion: "2",
    sessionManager,
    interceptors: [introduce, showSecret(settings.clusterSecret)],
    // Compressing costs more time than it saves on a cluster's network.
    acceptCompression: [],
  });
  return { ...transport, close: () => sessionManager.abort() };
}

/** A connection's own window is 64 KiB whatever its streams have, and only a call shows the session that can widen it. */
class WideSessionManager extends Http2SessionManager {
  override async request(...call: Parameters<Http2SessionManager["request"]>) {
    const stream = await super.request(...call);
    stream.session?.setLocalWindowSize(HTTP2_WINDOW_BYTES);
    return stream;
  }
}
