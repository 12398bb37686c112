// Settings of streams. They are read when a controller starts.
import { list } from "./define.ts";

export const streamSettings = {
  allowedBrokers: list({
    summary:
      "The Kafka brokers, as `host:port` or `*.domain:port`, that tables may read from. Unset, a node that only its own machine can reach allows those on loopback, and any other none.",
    config: "solera.stream.allowed.brokers",
  }),
};
