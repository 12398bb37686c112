// Endpoints that take a table's schema and config together.
import { Hono, type HonoRequest } from "hono";
import { withoutSecrets } from "../access/secrets.ts";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { isObject } from "../pinot/http.ts";
import { checkLoadable } from "./ingestion.ts";
import { json, success, typeOf } from "./replies.ts";
import { databaseIn, documentIn, flagIn, listedDatabase, nameIn, tableIn, tablesIn, visibleTo } from "./request.ts";

type Pair = Readonly<{ name: string; schema: JsonObject; configs: readonly JsonObject[] }>;

export function tableConfigsRoutes(catalog: Catalog): Hono {
  return new Hono()
    .get("/tableConfigs", ({ req }) => json(visibleTo(req, catalog.rawTableNames(listedDatabase(req)))))
    .get("/tableConfigs/:name", ({ req }) => {
      const configs = tablesIn(catalog, req).map((table) => [keyOf(table), withoutSecrets(catalog.tableConfig(table))]);
      return json({ tableName: nameIn(req), schema: catalog.schema(nameIn(req)), ...Object.fromEntries(configs) });
    })
    .post("/tableConfigs", async ({ req }) => {
      const pair = await pairIn(catalog, req);
      if (catalog.tablesNamed(pair.name).length > 0)
        throw new SoleraError("conflict", `Table ${pair.name} already exists.`);
      return success(`TableConfigs ${pair.name} successfully added`, store(catalog, req, pair));
    })
    .put("/tableConfigs/:name", async ({ req }) => {
      const pair = await pairIn(catalog, req, req.param("name"));
      tableIn(catalog, req);
      return success(`TableConfigs updated for ${pair.name}`, store(catalog, req, pair));
    })
    .delete("/tableConfigs/:name", ({ req }) => {
      const name = nameIn(req);
      catalog.transaction(() => {
        for (const table of tablesIn(catalog, req)) catalog.deleteTable(table);
        catalog.deleteSchema(name);
      });
      return success(`Deleted TableConfigs: ${name}`);
    });
}

async function pairIn(catalog: Catalog, request: HonoRequest, pathName?: string): Promise<Pair> {
  const { tableName, schema, offline, realtime } = await documentIn(request);
  const configs = [offline, realtime].filter((config) => config !== undefined && config !== null);
  if (typeof tableName !== "string" || !isObject(schema) || configs.length === 0 || !configs.every(isObject)) {
    throw new SoleraError("badInput", "The body needs a tableName, a schema and an offline or realtime table config.");
  }
  const name = nameIn(request, tableName);
  const others = [schema.schemaName, ...configs.map((config) => config.tableName), pathName ?? tableName];
  if (others.some((other) => typeof other !== "string" || nameIn(request, other) !== name)) {
    throw new SoleraError("badInput", `The schema, the table config and the path must all name ${name}.`);
  }
  for (const config of configs) await checkLoadable(catalog, request, config, schema);
  return { name, schema, configs };
}

/** Stores all or nothing, and returns the properties that were not recognized. */
function store(catalog: Catalog, request: HonoRequest, { schema, configs }: Pair): JsonObject {
  const database = databaseIn(request);
  return catalog.transaction(() => {
    const ofSchema = catalog.putSchema(schema, { database, force: flagIn(request, "forceTableSchemaUpdate") });
    const ofTables = configs.map((config) => {
      const { name, unrecognizedProperties } = catalog.checkTable(config, database);
      if (catalog.hasTable(name)) catalog.updateTable(config, database);
      else catalog.createTable(config, database);
      return under(`/${keyOf(name)}`, unrecognizedProperties);
    });
    return Object.assign(under("/schema", ofSchema.unrecognizedProperties), ...ofTables);
  });
}

function keyOf(table: string): string {
  return typeOf(table).toLowerCase();
}

function under(prefix: string, properties: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(properties).map(([pointer, value]) => [prefix + pointer, value]));
}
