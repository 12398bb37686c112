// Endpoints for rows that keep coming: appending them, pausing and watching a stream, and a hybrid table's boundary.
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import { isHybrid, offlineEndOf } from "../catalog/hybrid.ts";
import { realtimeName } from "../catalog/names.ts";
import { SoleraError } from "../errors/errors.ts";
import { appendRows } from "../streams/append.ts";
import { pause, pauseOf, resume } from "../streams/checkpoints.ts";
import type { PartitionStatus, Streams } from "../streams/streams.ts";
import { answerLoad, readerOptionsIn } from "./ingestion.ts";
import { json, success } from "./replies.ts";
import { nameIn, tableIn, tablesIn } from "./request.ts";

export function streamRoutes(catalog: Catalog, streams: Streams, uploadBytesMax: number): Hono {
  const streamIn = (request: HonoRequest) => tableIn(catalog, request, realtimeName(nameIn(request)));

  function hybridIn(request: HonoRequest): string {
    const name = nameIn(request);
    if (!isHybrid(catalog, name)) throw new SoleraError("badInput", `${name} is not a hybrid table.`);
    return name;
  }

  return new Hono()
    .post("/tables/:name/rows", ({ req }) => append(catalog, req, uploadBytesMax))
    .post("/tables/:name/pauseConsumption", ({ req }) => {
      pause(catalog, streamIn(req), req.query("comment") ?? "");
      return json(pauseStatus(catalog, streamIn(req)));
    })
    .post("/tables/:name/resumeConsumption", ({ req }) => {
      resume(catalog, streamIn(req), restartPointIn(req));
      return json(pauseStatus(catalog, streamIn(req)));
    })
    .get("/tables/:name/pauseStatus", ({ req }) => json(pauseStatus(catalog, streamIn(req))))
    .get("/tables/:name/streamStatus", ({ req }) => {
      const table = streamIn(req);
      const { partitions, problem } = streams.statusOf(table);
      return json({ paused: pauseOf(catalog, table) !== undefined, problem, partitions: partitions.map(describe) });
    })
    .post("/tables/:name/timeBoundary", ({ req }) => {
      const name = hybridIn(req);
      const endMs = offlineEndOf(catalog, name);
      if (endMs === undefined) throw new SoleraError("badInput", `${name} has no offline segment with a time.`);
      catalog.putDocument(Kind.controls(name), "timeBoundary", endMs);
      return success(`Time boundary successfully updated to: ${endMs} for table: ${name}`);
    })
    .delete("/tables/:name/timeBoundary", ({ req }) => {
      const name = hybridIn(req);
      catalog.putDocument(Kind.controls(name), "timeBoundary", undefined);
      return success(`Time boundary successfully removed for table: ${name}`);
    });
}

function append(catalog: Catalog, request: HonoRequest, bytesMax: number): Promise<Response> {
  // A hybrid table's new rows are after its boundary, where only the realtime half is read.
  const table = tablesIn(catalog, request).at(-1) as string;
  const isCsv = /^text\/csv/i.test(request.header("content-type") ?? "");
  const options = { inputFormat: isCsv ? "csv" : "json", ...readerOptionsIn(request) };
  return answerLoad(catalog, "the body", async (path) => {
    await (await import("./upload.ts")).saveUpload(request, path, bytesMax);
    const intent = { idempotencyKey: request.header("idempotency-key") || undefined, signal: request.raw.signal };
    return appendRows(catalog, table, { path, name: "the body", options }, intent);
  });
}

function restartPointIn(request: HonoRequest): "smallest" | "largest" | undefined {
  const point = request.query("consumeFrom")?.toLowerCase() || "lastconsumed";
  if (point === "smallest" || point === "largest") return point;
  if (point === "lastconsumed") return undefined;
  throw new SoleraError("badInput", "consumeFrom must be lastConsumed, smallest or largest.");
}

/** A pause holds from its reply on, so no segment is ever still consuming. */
function pauseStatus(catalog: Catalog, table: string): object {
  const paused = pauseOf(catalog, table);
  return {
    pauseFlag: paused !== undefined,
    consumingSegments: [],
    reasonCode: paused && "ADMINISTRATIVE",
    comment: paused?.comment,
    timestamp: paused && String(paused.atMs),
  };
}

function describe({ partition, offset, end, lag, unreadableCount, lostCount, halt }: PartitionStatus): object {
  return { partition, offset: BigInt(offset), endOffset: end, lag, unreadable: unreadableCount, lost: lostCount, halt };
}
