// Shows which server a broker would ask for each segment of a table.
import { Hono } from "hono";
import type { CatalogCopy } from "../catalog/copy.ts";
import { qualifiedName, typedName, withoutTypeSuffix } from "../catalog/names.ts";
import type { CatalogSnapshot, SegmentSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { SoleraError } from "../errors/errors.ts";

/** `ownServerId` is that of one process, which holds every segment. */
export function routingTableRoutes(catalog: CatalogCopy, snapshot: () => CatalogSnapshot, ownServerId = ""): Hono {
  return new Hono().get("/debug/routingTable/:name", async ({ req }) => {
    const { Router } = await import("../distribute/routing.ts");
    const given = req.param("name");
    const name = qualifiedName(withoutTypeSuffix(given), req.header("database"));
    const suffix = given.slice(withoutTypeSuffix(given).length);
    const meant = catalog.tablesNamed(name).filter((table) => typedName(table).endsWith(suffix));
    if (meant.length === 0) throw new SoleraError("notFound", `Table ${given} does not exist.`);
    const { tables, nodes } = snapshot();
    const routes = meant.map((half) => {
      const table = (tables.get(typedName(half)) ?? tables.get(half)) as TableSnapshot;
      const route: Iterable<[string, readonly SegmentSnapshot[]]> = nodes
        ? new Router(nodes, 0).route(table, table.segments, undefined)
        : [[ownServerId, table.segments]];
      const named = Array.from(route, ([server, segments]) => [server, segments.map((segment) => segment.name)]);
      return [typedName(half), Object.fromEntries(named)];
    });
    return Response.json(Object.fromEntries(routes));
  });
}
