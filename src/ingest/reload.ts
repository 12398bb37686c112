// Brings a table's segments up to its config and schema, by writing again those that differ.
import { rm } from "node:fs/promises";
import type { Catalog, SegmentSummary } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { writeAndCommit } from "./commit.ts";
import { targetOf } from "./target.ts";
import { runTask, THREAD_COUNT } from "./threads.ts";

/** Each segment is swapped in one step, so queries go on. Returns how many were written again. */
export async function reloadSegments(catalog: Catalog, table: string, segments: readonly SegmentSummary[]) {
  let rewrittenCount = 0;
  for (let first = 0; first < segments.length; first += THREAD_COUNT) {
    const some = segments.slice(first, first + THREAD_COUNT);
    for (const outcome of await Promise.allSettled(some.map((segment) => rewriteSegments(catalog, table, [segment])))) {
      if (outcome.status === "rejected") throw outcome.reason;
      if (outcome.value) rewrittenCount++;
    }
  }
  return rewrittenCount;
}

/** Puts the rows of `segments` in as few new ones as will do. False for a lone segment that needs no change. */
export async function rewriteSegments(catalog: Catalog, table: string, segments: readonly SegmentSummary[]) {
  const { schema, config } = catalog.table(table);
  const origins = segments.flatMap((segment) => segment.origins ?? []);
  const write = async (prefix: string): Promise<WrittenSegment[]> => {
    await using copies = new AsyncDisposableStack();
    const temporaryPath = () => copies.adopt(catalog.temporaryPath(), (path) => rm(path, { force: true }));
    const paths: string[] = [];
    for (const { fileName } of segments) paths.push(await catalog.segmentPath(table, fileName, temporaryPath));
    // A change to the partition column's field voids a segment's partition, though its label is the same.
    const isForced = segments.length > 1 || (!!config.layout.partitioning && segments[0].partition === undefined);
    const written = await runTask("rewrite", paths, targetOf(catalog, schema, config), prefix, isForced);
    const [{ name, openedMs }] = segments;
    // Rows too wide to share a segment would otherwise be merged for ever.
    const isSealed = (segments.length > 1 && written.length >= segments.length) || undefined;
    const keepsName = (index: number) => index === 0 && segments.length === 1;
    return written.map((segment, index) => ({
      ...segment,
      origins,
      openedMs,
      isSealed,
      ...(keepsName(index) && { name }),
    }));
  };
  return writeAndCommit(catalog, config, write, (written) => {
    if (written.length === 0) return false;
    const listed = new Set(catalog.segments(table).map(({ fileName }) => fileName));
    if (!segments.every(({ fileName }) => listed.has(fileName))) {
      throw new SoleraError("conflict", `The segments of ${table} changed while they were being rewritten. Try again.`);
    }
    if (segments.length > 1) {
      catalog.swapSegments(table, segments, written);
    } else {
      catalog.deleteSegments(table, [segments[0].name]);
      catalog.addSegments(table, written);
    }
    return true;
  });
}
