// Endpoints for tables and databases.
import { Hono, type HonoRequest } from "hono";
import { callerOf, hasAllTables } from "../access/caller.ts";
import { withoutSecrets } from "../access/secrets.ts";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { checkLoadable } from "./ingestion.ts";
import { json, success, typed } from "./replies.ts";
import {
  databaseIn,
  documentIn,
  flagIn,
  listedDatabase,
  requireSameName,
  tableIn,
  typeIn,
  visibleTo,
} from "./request.ts";

export function tableRoutes(catalog: Catalog): Hono {
  async function configIn(request: HonoRequest): Promise<JsonObject> {
    const config = await documentIn(request);
    await checkLoadable(catalog, request, config);
    return config;
  }

  return new Hono()
    .get("/tables", ({ req }) => {
      const names = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      const byType = { OFFLINE: names.map(typed), REALTIME: [] };
      const type = typeIn(req);
      return json({ tables: type ? byType[type] : names });
    })
    .get("/tables/:name", ({ req }) => json({ OFFLINE: withoutSecrets(catalog.tableConfig(tableIn(catalog, req))) }))
    .get("/tables/:name/state", ({ req }) => {
      tableIn(catalog, req);
      return json({ state: "enabled" });
    })
    .post("/tables", async ({ req }) => {
      const { name, unrecognizedProperties } = catalog.createTable(await configIn(req), databaseIn(req));
      return success(`Table ${typed(name)} successfully added`, unrecognizedProperties);
    })
    .post("/tables/validate", async ({ req }) => {
      const config = catalog.checkTable(await configIn(req), databaseIn(req));
      return json({ OFFLINE: withoutSecrets(config.json), unrecognizedProperties: config.unrecognizedProperties });
    })
    .put("/tables/:name", async ({ req }) => {
      const config = await configIn(req);
      requireSameName(tableIn(catalog, req), catalog.checkTable(config, databaseIn(req)));
      const { name, unrecognizedProperties } = catalog.updateTable(config, databaseIn(req));
      return success(`Table config updated for ${name}`, unrecognizedProperties);
    })
    .delete("/tables/:name", ({ req }) => {
      const name = tableIn(catalog, req);
      catalog.deleteTable(name);
      return success(`Tables: [${typed(name)}] deleted`);
    })
    .get("/databases", ({ req }) => {
      const hasVisibleTable = (database: string) => visibleTo(req, catalog.tableNames(database)).length > 0;
      return json(
        catalog.databases().filter((database) => hasAllTables(callerOf(req.raw)) || hasVisibleTable(database)),
      );
    })
    .delete("/databases/:database", ({ req }) => {
      const dryRun = flagIn(req, "dryRun");
      const names = catalog.tableNames(req.param("database"));
      if (!dryRun) {
        for (const name of names) catalog.deleteTable(name);
        for (const name of catalog.schemaNames(req.param("database"))) catalog.deleteSchema(name);
      }
      return json({ dryRun, deletedTables: names.map(typed), failedTables: [] });
    });
}
