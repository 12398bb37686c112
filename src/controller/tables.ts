// Endpoints for tables and databases.

import { Hono, type HonoRequest } from "hono";
import { callerOf, hasAllTables } from "../access/caller.ts";
import { withoutSecrets } from "../access/secrets.ts";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { indexesOf } from "../catalog/table-config.ts";
import { isDisabled, setDisabled } from "../catalog/table-state.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Streams } from "../streams/streams.ts";
import { checkLoadable } from "./ingestion.ts";
import { json, success, typed, typeOf } from "./replies.ts";
import {
  databaseIn,
  documentIn,
  flagIn,
  listedDatabase,
  requireSameName,
  tablesIn,
  typeIn,
  visibleTo,
} from "./request.ts";

export function tableRoutes(catalog: Catalog, streams: Streams): Hono {
  async function configIn(request: HonoRequest): Promise<JsonObject> {
    const config = await documentIn(request);
    await checkLoadable(catalog, request, config);
    return config;
  }

  function withWarnings(status: string, table: string): string {
    const { config, schema } = catalog.table(table);
    const built = indexesOf(config, schema);
    const unbuilt = [...config.indexes.keys()].filter((column) => !built.has(column));
    const warnings = streams.warningsOf(table);
    if (unbuilt.length > 0)
      warnings.push(`Arrays and maps are scanned, so no index is built of ${unbuilt.join(", ")}.`);
    return warnings.length > 0 ? `${status}. ${warnings.join(" ")}` : status;
  }

  return new Hono()
    .get("/tables", ({ req }) => {
      const names = visibleTo(req, catalog.tableNames(listedDatabase(req)));
      const type = typeIn(req);
      if (type) return json({ tables: names.filter((name) => typeOf(name) === type).map(typed) });
      return json({ tables: visibleTo(req, catalog.rawTableNames(listedDatabase(req))) });
    })
    .get("/tables/:name", ({ req }) => {
      const configs = tablesIn(catalog, req).map((name) => [typeOf(name), withoutSecrets(catalog.tableConfig(name))]);
      return json(Object.fromEntries(configs));
    })
    .get("/tables/:name/state", ({ req }) =>
      json({ state: tablesIn(catalog, req).some((name) => isDisabled(catalog, name)) ? "disabled" : "enabled" }),
    )
    .put("/tables/:name/state", ({ req }) => {
      const state = req.query("state")?.toLowerCase();
      if (state !== "enable" && state !== "disable")
        throw new SoleraError("badInput", "state must be enable or disable.");
      const names = tablesIn(catalog, req);
      for (const name of names) setDisabled(catalog, name, state === "disable");
      return success(`Request to ${state} table '${names.map(typed).join("', '")}' is successful`);
    })
    .post("/tables", async ({ req }) => {
      const { name, unrecognizedProperties } = catalog.createTable(await configIn(req), databaseIn(req));
      return success(withWarnings(`Table ${typed(name)} successfully added`, name), unrecognizedProperties);
    })
    .post("/tables/validate", async ({ req }) => {
      const config = catalog.checkTable(await configIn(req), databaseIn(req));
      return json({
        [typeOf(config.name)]: withoutSecrets(config.json),
        unrecognizedProperties: config.unrecognizedProperties,
      });
    })
    .put("/tables/:name", async ({ req }) => {
      const config = await configIn(req);
      const tables = tablesIn(catalog, req);
      const checked = catalog.checkTable(config, databaseIn(req));
      requireSameName(tables.find((table) => table === checked.name) ?? tables[0], checked);
      const { name, unrecognizedProperties } = catalog.updateTable(config, databaseIn(req));
      return success(withWarnings(`Table config updated for ${name}`, name), unrecognizedProperties);
    })
    .delete("/tables/:name", ({ req }) => {
      const names = tablesIn(catalog, req);
      catalog.transaction(() => {
        for (const name of names) catalog.deleteTable(name);
      });
      return success(`Tables: [${names.map(typed).join(", ")}] deleted`);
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
