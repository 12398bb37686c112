// Endpoints for schemas.
import { Hono, type HonoRequest } from "hono";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { reload } from "./ingestion.ts";
import { json, success } from "./replies.ts";
import {
  databaseIn,
  documentIn,
  flagIn,
  listedDatabase,
  nameIn,
  requireAction,
  requireSameName,
  visibleTo,
} from "./request.ts";

export function schemaRoutes(catalog: Catalog): Hono {
  function put(request: HonoRequest, schema: JsonObject): Response {
    const { schemaName } = schema;
    const isReplacement = typeof schemaName === "string" && catalog.hasSchema(nameIn(request, schemaName));
    if (isReplacement) requireAction(request, "UPDATE", schemaName);
    const { name, unrecognizedProperties } = catalog.putSchema(schema, {
      database: databaseIn(request),
      override: flagIn(request, "override", true),
      force: flagIn(request, "force"),
    });
    return success(`${name} successfully added`, unrecognizedProperties);
  }

  return new Hono()
    .get("/schemas", ({ req }) => json(visibleTo(req, catalog.schemaNames(listedDatabase(req)))))
    .get("/schemas/:name", ({ req }) => json(catalog.schema(nameIn(req))))
    .get("/tables/:name/schema", ({ req }) => json(catalog.schema(nameIn(req))))
    .post("/schemas", async ({ req }) => put(req, await documentIn(req)))
    .post("/schemas/validate", async ({ req }) => {
      const schema = catalog.checkSchema(await documentIn(req), databaseIn(req));
      return json({ ...schema.json, unrecognizedProperties: schema.unrecognizedProperties });
    })
    .put("/schemas/:name", async ({ req }) => {
      const schema = await documentIn(req);
      // Fails if there is nothing to update.
      catalog.schema(nameIn(req));
      requireSameName(nameIn(req), catalog.checkSchema(schema, databaseIn(req)));
      const reloaded = flagIn(req, "reload") ? catalog.tablesNamed(nameIn(req)) : [];
      const reply = put(req, schema);
      for (const table of reloaded) await reload(catalog, table);
      return reply;
    })
    .delete("/schemas/:name", ({ req }) => {
      catalog.deleteSchema(nameIn(req));
      return success(`Schema ${nameIn(req)} deleted`);
    });
}
