// Endpoints for a table's segments: their names, sizes and places, and their removal.
import { Hono, type HonoRequest } from "hono";
import type { Catalog, SegmentSummary } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { json, success, typed } from "./replies.ts";
import { tableIn } from "./request.ts";

/** `serverId` names the server that holds every segment. */
export function segmentRoutes(catalog: Catalog, serverId: string): Hono {
  function describing(describe: (table: string, segments: readonly SegmentSummary[], request: HonoRequest) => unknown) {
    return ({ req }: { req: HonoRequest }) => {
      const table = tableIn(catalog, req);
      return json(describe(table, catalog.segments(table), req));
    };
  }

  const placement = describing((_, segments) => ({
    OFFLINE: bySegment(segments, () => ({ [serverId]: "ONLINE" })),
    REALTIME: null,
  }));
  const names = describing((_, segments) => [{ OFFLINE: segments.map(({ name }) => name) }]);
  const servers = describing((table, segments) => [
    {
      tableName: typed(table),
      serverToSegmentsMap: { [serverId]: segments.map(({ name }) => name) },
      serverToSegmentsCountMap: { [serverId]: segments.length },
    },
  ]);
  const size = describing((table, segments) => tableSize(table, segments, serverId));

  return new Hono()
    .get("/tables/:name/idealstate", placement)
    .get("/tables/:name/externalview", placement)
    .get("/tables/:name/size", size)
    .get("/tables/:name/metadata", describing(tableMetadata))
    .get("/segments/:name", names)
    .get("/segments/:name/servers", servers)
    .get("/segments/:name/:segment/metadata", describing(segmentMetadata))
    .post("/segments/:name/reload", ({ req }) => {
      const table = typed(tableIn(catalog, req));
      return success(`${table} needs no reload: added columns show at once, and transforms apply only to new rows.`);
    })
    .delete("/segments/:name/:segment", ({ req }) => {
      catalog.deleteSegments(tableIn(catalog, req), [req.param("segment")]);
      return success("Segment deleted");
    })
    .delete("/segments/:name", ({ req }) => {
      const table = tableIn(catalog, req);
      const listed = req.queries("segments")?.flatMap((list) => list.split(","));
      catalog.deleteSegments(table, listed);
      if (listed) return success(`Deleted segments: [${listed.join(", ")}] from table: ${typed(table)}`);
      return success(`All segments of table ${typed(table)} deleted`);
    });
}

function tableMetadata(table: string, segments: readonly SegmentSummary[]): object {
  return {
    tableName: typed(table),
    diskSizeInBytes: total(segments, "byteLength"),
    numSegments: segments.length,
    numRows: total(segments, "rowCount"),
  };
}

function tableSize(table: string, segments: readonly SegmentSummary[], serverId: string): object {
  const bytes = total(segments, "byteLength");
  const sizes = { reportedSizeInBytes: bytes, estimatedSizeInBytes: bytes, reportedSizePerReplicaInBytes: bytes };
  const segmentSizes = bySegment(segments, ({ name, byteLength }) => ({
    reportedSizeInBytes: byteLength,
    estimatedSizeInBytes: byteLength,
    maxReportedSizePerReplicaInBytes: byteLength,
    serverInfo: { [serverId]: { segmentName: name, diskSizeInBytes: byteLength } },
  }));
  const offlineSegments = { ...sizes, missingSegments: 0, segments: segmentSizes };
  return { tableName: table, ...sizes, offlineSegments, realtimeSegments: null };
}

function segmentMetadata(table: string, segments: readonly SegmentSummary[], request: HonoRequest): object {
  const segment = segments.find(({ name }) => name === request.param("segment"));
  if (!segment) throw new SoleraError("notFound", `Table ${table} has no segment ${request.param("segment")}.`);
  return {
    "segment.size.in.bytes": String(segment.byteLength),
    "segment.total.docs": String(segment.rowCount),
    "segment.creation.time": String(segment.createdMs),
  };
}

function bySegment(segments: readonly SegmentSummary[], describe: (segment: SegmentSummary) => object): object {
  return Object.fromEntries(segments.map((segment) => [segment.name, describe(segment)]));
}

function total(segments: readonly SegmentSummary[], measure: "byteLength" | "rowCount"): number {
  return segments.reduce((sum, segment) => sum + segment[measure], 0);
}
