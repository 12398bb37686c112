// Endpoints that take a table's schema and config together.
import { Hono, type HonoRequest } from "hono";
import { withoutSecrets } from "../access/secrets.ts";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { isObject } from "../pinot/http.ts";
import { checkLoadable } from "./ingestion.ts";
import { json, success } from "./replies.ts";
import { databaseIn, documentIn, flagIn, listedDatabase, nameIn, tableIn, visibleTo } from "./request.ts";

type Pair = Readonly<{ name: string; schema: JsonObject; offline: JsonObject }>;

export function tableConfigsRoutes(catalog: Catalog): Hono {
  return new Hono()
    .get("/tableConfigs", ({ req }) => json(visibleTo(req, catalog.tableNames(listedDatabase(req)))))
    .get("/tableConfigs/:name", ({ req }) => {
      const name = tableIn(catalog, req);
      return json({
        tableName: name,
        schema: catalog.schema(name),
        offline: withoutSecrets(catalog.tableConfig(name)),
      });
    })
    .post("/tableConfigs", async ({ req }) => {
      const pair = await pairIn(catalog, req);
      if (catalog.hasTable(pair.name)) throw new SoleraError("conflict", `Table ${pair.name} already exists.`);
      return success(`TableConfigs ${pair.name} successfully added`, store(catalog, req, pair));
    })
    .put("/tableConfigs/:name", async ({ req }) => {
      const pair = await pairIn(catalog, req, req.param("name"));
      return success(`TableConfigs updated for ${tableIn(catalog, req)}`, store(catalog, req, pair));
    })
    .delete("/tableConfigs/:name", ({ req }) => {
      const name = tableIn(catalog, req);
      catalog.deleteTable(name);
      catalog.deleteSchema(name);
      return success(`Deleted TableConfigs: ${name}`);
    });
}

async function pairIn(catalog: Catalog, request: HonoRequest, pathName?: string): Promise<Pair> {
  const { tableName, schema, offline, realtime } = await documentIn(request);
  if (realtime) throw new SoleraError("unsupported", "REALTIME tables are not supported.");
  if (typeof tableName !== "string" || !isObject(schema) || !isObject(offline)) {
    throw new SoleraError("badInput", "The body needs a tableName, a schema and an offline table config.");
  }
  const name = nameIn(request, tableName);
  const others = [schema.schemaName, offline.tableName, pathName ?? tableName];
  if (others.some((other) => typeof other !== "string" || nameIn(request, other) !== name)) {
    throw new SoleraError("badInput", `The schema, the table config and the path must all name ${name}.`);
  }
  await checkLoadable(catalog, request, offline, schema);
  return { name, schema, offline };
}

/** Stores both or neither, and returns the properties that were not recognized. */
function store(catalog: Catalog, request: HonoRequest, { name, schema, offline }: Pair): JsonObject {
  const database = databaseIn(request);
  return catalog.transaction(() => {
    const ofSchema = catalog.putSchema(schema, { database, force: flagIn(request, "forceTableSchemaUpdate") });
    const ofTable = catalog.hasTable(name)
      ? catalog.updateTable(offline, database)
      : catalog.createTable(offline, database);
    return {
      ...under("/schema", ofSchema.unrecognizedProperties),
      ...under("/offline", ofTable.unrecognizedProperties),
    };
  });
}

function under(prefix: string, properties: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(properties).map(([pointer, value]) => [prefix + pointer, value]));
}
