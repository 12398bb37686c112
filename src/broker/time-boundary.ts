// Shows where a broker divides a hybrid table.
import { Hono } from "hono";
import type { CatalogCopy } from "../catalog/copy.ts";
import { boundaryOf, isHybrid } from "../catalog/hybrid.ts";
import { qualifiedName, withoutTypeSuffix } from "../catalog/names.ts";
import { SoleraError } from "../errors/errors.ts";
import { readTimeFormat } from "../functions/time/formats.ts";
import { MILLISECOND } from "../functions/time/units.ts";

export function timeBoundaryRoutes(catalog: CatalogCopy): Hono {
  return new Hono().get("/debug/timeBoundary/:name", ({ req }) => {
    const name = qualifiedName(withoutTypeSuffix(req.param("name")), req.header("database"));
    const boundary = isHybrid(catalog, name) ? boundaryOf(catalog, name) : undefined;
    if (!boundary) throw new SoleraError("notFound", `Cannot find time boundary for table: ${name}`);
    const format = readTimeFormat(boundary.format);
    const timeValue =
      format.kind === "epoch"
        ? String((BigInt(Math.floor(boundary.epochMs)) * MILLISECOND) / format.span)
        : new Date(boundary.epochMs).toISOString();
    return Response.json({ timeColumn: boundary.column, timeValue });
  });
}
