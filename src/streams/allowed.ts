// Which Kafka brokers a table may make this node connect to.
import type { Address } from "../catalog/stream-config.ts";
import { streamSettings } from "../settings/streams.ts";

/** Nothing if the operator has allowed it. */
export function refusalOf({ host, port }: Address, allowed: readonly string[]): string | undefined {
  const address = `${host}:${port}`.toLowerCase();
  const patterns = allowed.map((pattern) => pattern.toLowerCase().replace(/[[\]]/g, ""));
  const covers = (pattern: string) =>
    pattern.startsWith("*.") ? address.endsWith(pattern.slice(1)) : pattern === address;
  if (patterns.some(covers)) return undefined;
  return `The Kafka broker ${address} is not read until the setting ${streamSettings.allowedBrokers.config} lists it.`;
}
