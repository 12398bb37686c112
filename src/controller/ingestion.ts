// The endpoint that loads an uploaded file into a table.
import { rm } from "node:fs/promises";
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { parseObject } from "../pinot/http.ts";
import { json, typed } from "./replies.ts";
import { requireAction, tableIn } from "./request.ts";

export function ingestionRoutes(catalog: Catalog, uploadBytesMax: number): Hono {
  return new Hono().post("/ingestFromFile", async ({ req }) => {
    const tableName = req.query("tableNameWithType");
    if (!tableName) throw new SoleraError("badInput", "The request needs the parameter tableNameWithType.");
    requireAction(req, "CREATE", tableName);
    const table = tableIn(catalog, req, tableName);
    const options = readerOptionsIn(req);
    // Imported here because a node that only answers queries should not wait for the file readers.
    const [{ saveUpload }, { loadFile }] = await Promise.all([import("./upload.ts"), import("../ingest/load.ts")]);
    const path = catalog.temporaryPath();
    try {
      const name = (await saveUpload(req, path, uploadBytesMax)) || "the upload";
      const result = await loadFile(catalog, table, { path, name, options }, { signal: req.raw.signal });
      const segments = result.segmentNames.join(", ") || "none, since it has no rows";
      return json({
        status: `Successfully ingested file into table: ${typed(table)} as segment: ${segments}`,
        numRows: result.rowCount,
        notes: result.notes.length > 0 ? result.notes : undefined,
      });
    } finally {
      await rm(path, { force: true });
    }
  });
}

function readerOptionsIn(request: HonoRequest): Record<string, string> {
  const options = parseObject(request.query("batchConfigMapStr") || "{}", "batchConfigMapStr");
  return Object.fromEntries(Object.entries(options).map(([key, value]) => [key, String(value)]));
}
