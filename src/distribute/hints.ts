// Reads Pinot's placement hints, and words the note that EXPLAIN shows for one that does not hold.
import type { Hints, Scan } from "../plan/plan.ts";
import type { Read } from "./reads.ts";

type Hinted = Readonly<{ hints?: Hints }>;

export function hintOf({ hints }: Hinted, key: string): string | undefined {
  return hints?.[key]?.toLowerCase();
}

export function isHinted(plan: Hinted, key: string): boolean {
  return hintOf(plan, key) === "true";
}

export function notFollowed(key: string, reason: string): string {
  return `hint ${key} not followed: ${reason}`;
}

/** Partitions and copies are found without hints, so all that is left is to say when one claims too much. */
export function noteOnTableHints(scan: Scan, { table, byServer, owners, isWholeOn }: Read): string | undefined {
  if (!scan.hints) return undefined;
  const { partitioning } = table;
  const declared = {
    partition_key: partitioning?.column,
    partition_function: partitioning?.functionName,
    partition_size: partitioning?.count,
  };
  const notes = Object.entries(declared).flatMap(([key, value]) => {
    if (hintOf(scan, key) === undefined) return [];
    if (value === undefined) return notFollowed(key, "the table is not partitioned");
    if (hintOf(scan, key) !== String(value).toLowerCase()) return notFollowed(key, `the table's is ${value}`);
    return owners || byServer.size <= 1 ? [] : notFollowed(key, "some partition is not whole on one server");
  });
  if (isHinted(scan, "is_replicated") && !byServer.keys().every(isWholeOn)) {
    notes.push(notFollowed("is_replicated", "not every server holds the whole table"));
  }
  return notes.length > 0 ? notes.join(", ") : undefined;
}
