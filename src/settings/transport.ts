// Settings of the connections between nodes. They are read once, when a node starts.
import { choice, flag, integer } from "./define.ts";

/** Timers take a longer delay as no delay at all. */
export const DELAY_MS_MAX = 2 ** 31 - 1;

export const transportSettings = {
  keepAliveMs: integer({
    summary: "A connection to a node that runs stages gets an HTTP/2 ping after this long in silence; 0 is never.",
    default: 300_000,
    min: -1,
    max: DELAY_MS_MAX,
    config: "pinot.query.multistage.dispatch.channel.keep.alive.time.ms",
  }),
  keepAliveTimeoutMs: integer({
    summary: "A connection whose ping goes unanswered for this long is closed, and the queries on it are retried.",
    default: 30_000,
    min: 1,
    max: DELAY_MS_MAX,
    config: "pinot.query.multistage.dispatch.channel.keep.alive.timeout.ms",
  }),
  keepsIdleAlive: flag({
    summary: "Pings are sent also while no query uses the connection.",
    default: false,
    config: "pinot.query.multistage.dispatch.channel.keep.alive.without.calls",
  }),
  permittedKeepAliveMs: integer({
    summary: "A node closes a connection that keeps pinging it more often than this.",
    default: 300_000,
    min: 0,
    config: "pinot.query.multistage.query.server.permit.keep.alive.time.ms",
  }),
  permitsIdleKeepAlive: flag({
    summary: "A node accepts pings on a connection that no query uses.",
    default: false,
    config: "pinot.query.multistage.query.server.permit.keep.alive.without.calls",
  }),
  failureDetector: choice({
    summary: "CONNECTION gives up on a silent node and plans without it. NO_OP leaves that to keep-alive.",
    of: ["CONNECTION", "NO_OP"],
    default: "CONNECTION",
    config: "pinot.broker.failure.detector.type",
  }),
  silenceMsMax: integer({
    summary: "A worker that is silent for this long counts as lost. A broker's stages end after twice as long.",
    default: 1500,
    min: 100,
    max: DELAY_MS_MAX,
    config: "solera.failure.detector.timeout.ms",
  }),
  probeDelayMs: integer({
    summary: "Time from losing a node to the first probe of it. A node that answers is used again.",
    default: 250,
    min: 1,
    max: DELAY_MS_MAX,
    config: "pinot.broker.failure.detector.retry.initial.delay.ms",
  }),
  probeDelayFactor: {
    summary: "Each failed probe multiplies the time to the next by this.",
    default: 2,
    config: "pinot.broker.failure.detector.retry.delay.factor",
    allowed: "a number from 1",
    read: (text: string) => (Number.isFinite(Number(text)) && Number(text) >= 1 ? Number(text) : undefined),
  },
  probeDelayGrowthsMax: integer({
    summary:
      "After this many failed probes the time between them stops growing. Probing goes on until the node answers.",
    default: 3,
    min: 0,
    config: "pinot.broker.failure.detector.max.retries",
  }),
};
