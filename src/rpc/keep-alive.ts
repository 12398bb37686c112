// HTTP/2 pings, by gRPC's rules: when a caller sends them, and how many a callee puts up with.
import { constants, type ServerHttp2Session } from "node:http2";
import type { Http2SessionOptions } from "@connectrpc/connect-node";
import type { StartupSettings } from "../settings/settings.ts";

/** A ping that was held up on its way makes the next look early, so a few in a row are forgiven. */
const EARLY_PINGS_MAX = 2;

export function keepAliveOf({ keepAliveMs, keepAliveTimeoutMs, keepsIdleAlive }: StartupSettings): Http2SessionOptions {
  return {
    pingIntervalMs: keepAliveMs > 0 ? keepAliveMs : Number.POSITIVE_INFINITY,
    pingTimeoutMs: keepAliveTimeoutMs,
    pingIdleConnection: keepsIdleAlive,
  };
}

/** A caller that is sent away like this connects again, and pings half as often. */
export function policePings(session: ServerHttp2Session, settings: StartupSettings): void {
  let callCount = 0;
  let lastPingMs = Number.NEGATIVE_INFINITY;
  let strikes = 0;
  session.on("stream", (stream) => {
    callCount++;
    strikes = 0;
    stream.once("close", () => callCount--);
  });
  session.on("ping", () => {
    const isEarly = performance.now() - lastPingMs < settings.permittedKeepAliveMs;
    lastPingMs = performance.now();
    strikes = isEarly || (callCount === 0 && !settings.permitsIdleKeepAlive) ? strikes + 1 : 0;
    if (strikes <= EARLY_PINGS_MAX) return;
    session.goaway(constants.NGHTTP2_ENHANCE_YOUR_CALM, 0, Buffer.from("too_many_pings"));
    session.close();
  });
}
