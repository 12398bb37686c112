// Endpoints for logical tables.
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { Kind } from "../catalog/copy.ts";
import { type LogicalTable, readLogicalTable } from "../catalog/logical.ts";
import { SoleraError } from "../errors/errors.ts";
import { json, success } from "./replies.ts";
import { databaseIn, documentIn, listedDatabase, nameIn, requireSameName, visibleTo } from "./request.ts";

export function logicalTableRoutes(catalog: Catalog): Hono {
  function existing(request: HonoRequest): LogicalTable {
    const table = catalog.document<LogicalTable>(Kind.logicalTable, nameIn(request));
    if (!table) throw new SoleraError("notFound", `Logical table ${nameIn(request)} does not exist.`);
    return table;
  }

  return new Hono()
    .get("/logicalTables", ({ req }) => json(visibleTo(req, catalog.namesIn(listedDatabase(req), Kind.logicalTable))))
    .get("/logicalTables/:name", ({ req }) => json(existing(req).json))
    .post("/logicalTables", async ({ req }) => {
      const table = readLogicalTable(await documentIn(req), databaseIn(req));
      catalog.transaction(() => {
        if (catalog.document(Kind.logicalTable, table.name)) {
          throw new SoleraError("conflict", `Logical table ${table.name} already exists.`);
        }
        catalog.putLogicalTable(table.name, table);
      });
      return success(`${table.name} logical table successfully added.`, table.unrecognizedProperties);
    })
    .put("/logicalTables/:name", async ({ req }) => {
      const table = readLogicalTable(await documentIn(req), databaseIn(req));
      requireSameName(existing(req).name, table);
      catalog.putLogicalTable(table.name, table);
      return success(`${table.name} logical table successfully updated.`, table.unrecognizedProperties);
    })
    .delete("/logicalTables/:name", ({ req }) => {
      const { name } = existing(req);
      catalog.putLogicalTable(name, undefined);
      return success(`${name} logical table successfully deleted.`);
    });
}
