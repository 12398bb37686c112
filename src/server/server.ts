// The server role: a data folder's catalog, and an engine that follows it.
import { availableParallelism } from "node:os";
import { Catalog } from "../catalog/catalog.ts";
import { startEngine } from "../schedule/engine.ts";
import type { Engine } from "../schedule/engine-api.ts";

export type Server = Readonly<{ catalog: Catalog; engine: Engine; close(): Promise<void> }>;

/** Resolves once the tables can be queried. A `threadCount` of 0 is one thread for each core. */
export async function startServer(dataFolder: string, threadCount: number, memoryBytesMax = 0): Promise<Server> {
  const catalog = Catalog.open(dataFolder);
  try {
    const engine = await startEngine({ threadCount: threadCount || availableParallelism(), memoryBytesMax });
    await catalog.subscribe((snapshot) => engine.publish(snapshot));
    const close = () => engine.close().finally(() => catalog.close());
    return { catalog, engine, close };
  } catch (error) {
    catalog.close();
    throw error;
  }
}
