// The server role: a data folder's catalog, and an engine that follows it.
import { availableParallelism } from "node:os";
import { Catalog } from "../catalog/catalog.ts";
import { startEngine } from "../schedule/engine.ts";
import type { Engine } from "../schedule/engine-api.ts";

export type Server = Readonly<{ catalog: Catalog; engine: Engine; close(): Promise<void> }>;

/**
 * Resolves once the tables can be queried. A `threadCount` of 0 is one thread for each core.
 * `fill` adds tables while the engine's threads start.
 */
export async function startServer(
  dataFolder: string,
  threadCount: number,
  memoryBytesMax = 0,
  fill?: (catalog: Catalog) => Promise<void>,
): Promise<Server> {
  const catalog = Catalog.open(dataFolder);
  const starting = startEngine({ threadCount: threadCount || availableParallelism(), memoryBytesMax });
  try {
    const [engine] = await Promise.all([starting, fill?.(catalog)]);
    await catalog.subscribe((snapshot) => engine.publish(snapshot));
    const close = () => engine.close().finally(() => catalog.close());
    return { catalog, engine, close };
  } catch (error) {
    await Promise.allSettled([starting.then((engine) => engine.close())]);
    catalog.close();
    throw error;
  }
}
