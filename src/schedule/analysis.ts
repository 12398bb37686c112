// What EXPLAIN ANALYZE says of each plan node, from the stats of the query's run.
import type { Plan } from "../plan/plan.ts";
import type { Counts } from "../plan/stats.ts";
import type { QueryRequest } from "./engine-api.ts";
import { operatorsOf } from "./slot-stats.ts";

/** For the nodes of each stage's first worker. The figures are those of all its workers and threads together. */
export function measurementsOf(analysis: QueryRequest["analysis"]): Map<Plan, string> {
  const measurements = new Map<Plan, string>();
  for (const { id, workers } of analysis?.stages ?? []) {
    const [, ...operators] = analysis?.stats.find(({ stageId }) => stageId === id)?.operators ?? [];
    for (const [index, plan] of operatorsOf(workers[0].plan).entries()) {
      measurements.set(plan, describe(operators[index]?.counts ?? {}));
    }
  }
  return measurements;
}

function describe({ rows = 0, cpuMs = 0, allocatedBytes = 0, bytes = 0, segmentsIndexed = 0 }: Counts): string {
  const notes = [`actual ${rows} rows`, `${cpuMs.toFixed(2)} ms`];
  if (allocatedBytes >= 2 ** 20) notes.push(`${(allocatedBytes / 2 ** 20).toFixed(1)} MiB allocated`);
  if (bytes > 0) notes.push(`${bytes} bytes received`);
  if (segmentsIndexed > 0) notes.push(`${segmentsIndexed} of its segments by index`);
  return notes.join(", ");
}
