// Endpoints for a table's segments: their names, sizes and places, and their removal.
import { Hono, type HonoRequest } from "hono";
import type { Catalog, SegmentSummary } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Instances } from "./instances.ts";
import { json, success, typed, typeOf } from "./replies.ts";
import { nameIn, tableIn, tablesIn } from "./request.ts";

type Sizes = Record<"reportedSizeInBytes" | "estimatedSizeInBytes" | "reportedSizePerReplicaInBytes", number>;

export function segmentRoutes(catalog: Catalog, instances: Instances): Hono {
  function describing(describe: (table: string, segments: readonly SegmentSummary[], request: HonoRequest) => unknown) {
    return ({ req }: { req: HonoRequest }) => {
      const table = tableIn(catalog, req);
      return json(describe(table, catalog.segments(table), req));
    };
  }

  const placement =
    (side: "assigned" | "loaded") =>
    ({ req }: { req: HonoRequest }) => {
      const views = tablesIn(catalog, req).map((table) => [
        typeOf(table),
        bySegment(catalog.segments(table), ({ fileName }) =>
          byServer(instances.holdersOf(table, fileName)[side], "ONLINE"),
        ),
      ]);
      return json({ OFFLINE: null, REALTIME: null, ...Object.fromEntries(views) });
    };
  const names = ({ req }: { req: HonoRequest }) =>
    json(tablesIn(catalog, req).map((table) => ({ [typeOf(table)]: catalog.segments(table).map(({ name }) => name) })));
  const servers = describing((table, segments) => {
    const copies = segments.flatMap(({ name, fileName }) =>
      instances.holdersOf(table, fileName).assigned.map((server) => ({ name, server })),
    );
    const held = [...Map.groupBy(copies, ({ server }) => server)];
    return [
      {
        tableName: typed(table),
        serverToSegmentsMap: Object.fromEntries(held.map(([id, own]) => [id, own.map(({ name }) => name)])),
        serverToSegmentsCountMap: Object.fromEntries(held.map(([id, own]) => [id, own.length])),
      },
    ];
  });
  const size = ({ req }: { req: HonoRequest }) => {
    const halves = new Map(
      tablesIn(catalog, req).map((table) => [typeOf(table), tableSize(table, catalog.segments(table), instances)]),
    );
    const sum = (measure: keyof Sizes) => halves.values().reduce((bytes, half) => bytes + half[measure], 0);
    return json({
      tableName: nameIn(req),
      reportedSizeInBytes: sum("reportedSizeInBytes"),
      estimatedSizeInBytes: sum("estimatedSizeInBytes"),
      reportedSizePerReplicaInBytes: sum("reportedSizePerReplicaInBytes"),
      offlineSegments: halves.get("OFFLINE") ?? null,
      realtimeSegments: halves.get("REALTIME") ?? null,
    });
  };

  return new Hono()
    .get("/tables/:name/idealstate", placement("assigned"))
    .get("/tables/:name/externalview", placement("loaded"))
    .get("/tables/:name/size", size)
    .get("/tables/:name/metadata", describing(tableMetadata))
    .get("/segments/:name", names)
    .get("/segments/:name/servers", servers)
    .get("/segments/:name/:segment/metadata", describing(segmentMetadata))
    .delete("/segments/:name/:segment", ({ req }) => {
      for (const table of tablesIn(catalog, req)) catalog.deleteSegments(table, [req.param("segment")]);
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

function tableSize(table: string, segments: readonly SegmentSummary[], instances: Instances): Sizes {
  const serversOf = ({ fileName }: SegmentSummary) => instances.holdersOf(table, fileName).loaded;
  const bytes = segments.reduce((sum, segment) => sum + segment.byteLength * serversOf(segment).length, 0);
  const reportedSizePerReplicaInBytes = total(segments, "byteLength");
  const sizes = { reportedSizeInBytes: bytes, estimatedSizeInBytes: bytes, reportedSizePerReplicaInBytes };
  const segmentSizes = bySegment(segments, (segment) => ({
    reportedSizeInBytes: segment.byteLength * serversOf(segment).length,
    estimatedSizeInBytes: segment.byteLength * serversOf(segment).length,
    maxReportedSizePerReplicaInBytes: segment.byteLength,
    serverInfo: byServer(serversOf(segment), { segmentName: segment.name, diskSizeInBytes: segment.byteLength }),
  }));
  const missingSegments = segments.filter((segment) => serversOf(segment).length === 0).length;
  const details = { missingSegments, segments: segmentSizes };
  return { ...sizes, ...details };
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

function byServer(ids: readonly string[], value: unknown): object {
  return Object.fromEntries(ids.map((id) => [id, value]));
}

function total(segments: readonly SegmentSummary[], measure: "byteLength" | "rowCount"): number {
  return segments.reduce((sum, segment) => sum + segment[measure], 0);
}
