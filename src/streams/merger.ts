// Merges small segments in the background, one merge at a time. Each is one swap in the catalog.
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import { forgetOldKeys } from "./append.ts";
import { repeat } from "./loop.ts";
import { nextMerge } from "./merge-policy.ts";
import type { Peers } from "./peers.ts";

const REST_MS = 500;

/** Resolves once `signal` has stopped it. */
export function runMerger(catalog: Catalog, peers: Peers, signal: AbortSignal): Promise<void> {
  return repeat({ signal, failure: "Small segments could not be merged." }, async () => {
    const failures: unknown[] = [];
    let restMs = REST_MS;
    for (const table of [...catalog.documents(Kind.table).keys()]) {
      if (signal.aborted || !catalog.hasTable(table) || !peers.owns(table)) continue;
      forgetOldKeys(catalog, table, Date.now());
      // One table's damaged segment must not keep the others from merging.
      if (await mergeOnce(catalog, table).catch((error) => void failures.push(error))) restMs = 0;
    }
    if (failures.length > 0 && restMs > 0) throw failures[0];
    return restMs;
  });
}

/** False if there was nothing to merge. */
async function mergeOnce(catalog: Catalog, table: string): Promise<boolean> {
  const { segments, config } = catalog.table(table);
  const inputs = nextMerge(segments, Date.now(), config.stream?.thresholds);
  if (!inputs) return false;
  const { rewriteSegments } = await import("../ingest/reload.ts");
  return rewriteSegments(catalog, table, inputs);
}
