// Which Kafka brokers a table may make this node connect to.
import type { Address } from "../catalog/stream-config.ts";
import { isLoopback } from "../platform/addresses.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { streamSettings } from "../settings/streams.ts";

export type AllowedBrokers = readonly string[] | "loopback";

/**
 * Callers who must be on this machine gain no reach when the node connects to it. Those who come through a proxy,
 * or through another controller of a shared catalog, would.
 */
export function allowedBrokersOf(
  { allowedBrokers, host, extraHosts }: StartupSettings,
  sharesCatalog: boolean,
): AllowedBrokers {
  const hasOnlyLocalCallers = isLoopback(host) && !extraHosts && !sharesCatalog;
  return allowedBrokers.length === 0 && hasOnlyLocalCallers ? "loopback" : allowedBrokers;
}

/** Nothing if it is allowed. */
export function refusalOf({ host, port }: Address, allowed: AllowedBrokers): string | undefined {
  const address = `${host}:${port}`.toLowerCase();
  if (allowed === "loopback" ? isLoopback(host.toLowerCase()) : isListed(address, allowed)) return undefined;
  return `The Kafka broker ${address} is not read until the setting ${streamSettings.allowedBrokers.config} lists it.`;
}

function isListed(address: string, listed: readonly string[]): boolean {
  const patterns = listed.map((pattern) => pattern.toLowerCase().replace(/[[\]]/g, ""));
  return patterns.some((pattern) =>
    pattern.startsWith("*.") ? address.endsWith(pattern.slice(1)) : pattern === address,
  );
}
