// Stops the runs of this thread that the node has evicted for their memory, even those that are only waiting.
import type { NodeMemory } from "../memory/node-memory.ts";
import type { PageTable } from "../memory/pages.ts";
import type { Ticket } from "./messages.ts";
import { requestStop, Stop } from "./stopping.ts";

/** The runs that this thread leads, and the pages of their arenas. */
export const runsLed = new Map<Ticket, PageTable>();

export function stopEvictedRuns(memory: NodeMemory): void {
  memory.watch(() => {
    for (const [{ owner, stop }, pages] of runsLed) {
      if (memory.isEvicted(pages, owner)) requestStop(stop, Stop.evicted);
    }
  });
}
