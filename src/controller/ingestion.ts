// The endpoints that put rows in segments: from an upload, from an address, or from the table's older segments.
// They import the file readers when first used, since a node that only answers queries should not wait for them.
import { rm } from "node:fs/promises";
import { Hono, type HonoRequest } from "hono";
import type { Catalog, JsonObject } from "../catalog/catalog.ts";
import { checkedName, withoutTypeSuffix } from "../catalog/names.ts";
import { readSchema } from "../catalog/schema.ts";
import { checkAgainstSchema, readTableConfig } from "../catalog/table-config.ts";
import { SoleraError } from "../errors/errors.ts";
import { type Intent, LOAD_MODES } from "../ingest/commit.ts";
import type { LoadResult } from "../ingest/load.ts";
import { isDiskFull, unreadable } from "../ingest/unreadable.ts";
import { parseObject } from "../pinot/http.ts";
import { startupSettings } from "../settings/node.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { json, success, typed } from "./replies.ts";
import { databaseIn, flagIn, nameIn, requireAction, tableIn } from "./request.ts";

/** Puts the file at `path`, and gives what messages call it. */
type Fetch = (path: string) => Promise<string>;

export function ingestionRoutes(catalog: Catalog, settings: StartupSettings): Hono {
  const { uploadBytesMax, s3Endpoint } = settings;
  return new Hono()
    .post("/ingestFromFile", ({ req }) =>
      ingest(catalog, req, async (path) => {
        const { saveUpload } = await import("./upload.ts");
        return (await saveUpload(req, path, uploadBytesMax)) || "the upload";
      }),
    )
    .post("/ingestFromURI", ({ req }) =>
      ingest(catalog, req, async (path) => {
        const address = allowedAddress(req, settings);
        using s3 = new (await import("../ingest/s3.ts")).S3Files(s3Endpoint, req.raw.signal);
        await s3.download(address, path, uploadBytesMax);
        return address;
      }),
    )
    .on("POST", ["/segments/:name/reload", "/segments/:name/:segment/reload"], async ({ req }) =>
      success(await reload(catalog, tableIn(catalog, req), req.param("segment"))),
    );
}

/** Returns a sentence on what was done. */
export async function reload(catalog: Catalog, table: string, segmentName?: string): Promise<string> {
  const segments = catalog.segments(table).filter(({ name }) => segmentName === undefined || name === segmentName);
  if (segmentName !== undefined && segments.length === 0) {
    throw new SoleraError("notFound", `Table ${table} has no segment ${segmentName}.`);
  }
  const count = await (await import("../ingest/reload.ts")).reloadSegments(catalog, table, segments);
  return `Reloaded ${typed(table)}: ${count} of ${segments.length} segments needed writing again.`;
}

/** Refuses a config with which no file could load. It goes with the stored schema, unless `schemaJson` is given. */
export async function checkLoadable(
  catalog: Catalog,
  request: HonoRequest,
  configJson: JsonObject,
  schemaJson?: JsonObject,
) {
  const database = databaseIn(request);
  const config = readTableConfig(configJson, database);
  // The catalog has its own words for a missing schema.
  const name = withoutTypeSuffix(config.name);
  if (!schemaJson && !catalog.hasSchema(name)) return;
  const schema = schemaJson ? readSchema(schemaJson, database) : catalog.readSchema(name);
  checkAgainstSchema(config, schema);
  await (await import("../ingest/target.ts")).checkTarget(catalog, schema, config);
}

async function ingest(catalog: Catalog, request: HonoRequest, fetch: Fetch): Promise<Response> {
  const tableName = request.query("tableNameWithType");
  if (!tableName) throw new SoleraError("badInput", "The request needs the parameter tableNameWithType.");
  const intent = intentIn(request);
  requireAction(request, "CREATE", tableName);
  if (intent.mode === "replace" || intent.segmentName) requireAction(request, "DELETE", tableName);
  const isNew = flagIn(request, "createTable");
  const table = isNew ? checkedName(nameIn(request, tableName)) : tableIn(catalog, request, tableName);
  // Its inferred schema would replace that of a REALTIME table.
  if (isNew) for (const namesake of catalog.tablesNamed(table)) catalog.checkAbsent(namesake);
  const options = readerOptionsIn(request);
  return answerLoad(catalog, "the file", async (path) => {
    const [{ importFile, loadFile }, name] = await Promise.all([import("../ingest/load.ts"), fetch(path)]);
    const load = isNew ? importFile : loadFile;
    const result = await load(catalog, table, { path, name, options }, { ...intent, signal: request.raw.signal });
    const segments = result.segmentNames.join(", ") || "none, since it has no rows";
    const outcome = result.wasLoaded ? "Already" : "Successfully";
    return { ...result, status: `${outcome} ingested file into table: ${typed(table)} as segment: ${segments}` };
  });
}

/** Lends `load` a path for the file that it receives, which messages call `subject`. */
export async function answerLoad(
  catalog: Catalog,
  subject: string,
  load: (path: string) => Promise<LoadResult & Readonly<{ status?: string }>>,
): Promise<Response> {
  const path = catalog.temporaryPath();
  try {
    const result = await load(path);
    return json({
      status: result.status,
      numRows: result.rowCount,
      numRowsSkipped: result.skippedRowCount || undefined,
      alreadyLoaded: result.wasLoaded,
      notes: result.notes.length > 0 ? result.notes : undefined,
    });
  } catch (error) {
    throw isDiskFull(error) ? unreadable(subject, error) : error;
  } finally {
    await rm(path, { force: true });
  }
}

function intentIn(request: HonoRequest): Intent {
  const mode = LOAD_MODES.find((known) => known === (request.query("mode") ?? "append"));
  if (!mode) throw new SoleraError("badInput", `The mode must be one of ${LOAD_MODES.join(", ")}.`);
  return {
    mode,
    idempotencyKey: request.header("idempotency-key") || undefined,
    segmentName: request.query("segmentName"),
  };
}

export function readerOptionsIn(request: HonoRequest): Record<string, string> {
  const options = parseObject(request.query("batchConfigMapStr") || "{}", "batchConfigMapStr");
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [key, String(value)]));
}

/** The controller reads with its own credentials, so only where its operator has said that it may. */
function allowedAddress(request: HonoRequest, { allowedSources }: StartupSettings): string {
  const address = request.query("sourceURIStr") ?? "";
  if (!address.startsWith("s3://") || /\/\.\.?(\/|$)|\\/.test(address)) {
    throw new SoleraError(
      "badInput",
      "sourceURIStr must be an address such as s3://bucket/file.csv. Upload other files.",
    );
  }
  if (allowedSources.some((folder) => address.startsWith(`${folder.replace(/\/+$/, "")}/`))) return address;
  const { config } = startupSettings.allowedSources;
  throw new SoleraError("forbidden", `${address} is not under an address that the setting ${config} allows.`);
}
