// A server and a broker that call each other within this process, with no port.
import { ANYONE } from "../access/caller.ts";
import { Broker } from "../broker/broker.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { type Server, startServer } from "../server/server.ts";
import { defaultSettings, withOptions } from "../settings/settings.ts";

export type Embedded = Server & Readonly<{ broker: Broker }>;

/** Nobody else is waiting for this engine, and the reader may take its time. */
const TIMEOUT_MS = 24 * 60 * 60 * 1000;

export const OWNER = { multiStageEndpoint: true, caller: ANYONE };

export async function startEmbedded(
  folder: string,
  { threads = 0, memoryBytesMax = 0, options = new Map<string, string>() } = {},
  fill?: (catalog: Catalog) => Promise<void>,
): Promise<Embedded> {
  const settings = withOptions({ ...defaultSettings, timeoutMs: TIMEOUT_MS }, options);
  const server = await startServer(folder, threads, memoryBytesMax, fill);
  return { ...server, broker: new Broker("solera", server.engine, () => settings) };
}
