// `solera load`: infers each file's schema here, and uploads the file through the controller's API.
import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import type { JsonObject } from "../catalog/catalog.ts";
import { stringifyJson } from "../catalog/json.ts";
import { inferSchema, type Progress, type SourceFile, tableNameOf } from "../ingest/load.ts";
import { type ReaderFlags, sourceFiles } from "./files.ts";
import { Remote } from "./remote.ts";
import { counted, print, printable, showProgress } from "./terminal.ts";

export type LoadFlags = ReaderFlags & Readonly<{ table?: string; controller: string }>;

type Field = Readonly<{ name: string; dataType: string; singleValueField?: boolean }>;

const UPLOAD_CHUNK_BYTES = 2 ** 20;

export async function load(paths: readonly string[], flags: LoadFlags): Promise<void> {
  const controller = new Remote("controller", flags.controller);
  for (const file of sourceFiles(paths, flags)) {
    await loadInto(controller, flags.table ?? tableNameOf(file.path), file);
  }
}

async function loadInto(controller: Remote, table: string, file: SourceFile): Promise<void> {
  const rowsBefore = await countRows(controller, table);
  const onProgress = ({ bytesRead, bytesTotal }: Progress) =>
    showProgress(`Reading ${file.path}`, bytesRead / bytesTotal);
  const { schema, options } = await inferSchema(table, file, { onProgress });

  // A load that fails takes back what it created.
  await using created = new AsyncDisposableStack();
  const takeBack = (path: string) => created.defer(() => discard(controller, path));
  let isInferred = false;
  if (rowsBefore === undefined) {
    // A schema that is already there was written by hand, and wins.
    isInferred = (await controller.post("/schemas?override=false", stringifyJson(schema), 409)).ok;
    if (isInferred) takeBack(`/schemas/${encodeURIComponent(table)}`);
    await controller.post("/tables", JSON.stringify(plainConfig(table)));
    takeBack(`/tables/${encodeURIComponent(table)}`);
  }
  await upload(controller, table, { ...file, options });
  created.move();

  const rowsAfter = (await countRows(controller, table)) ?? 0;
  const loaded = `Loaded ${counted(rowsAfter - (rowsBefore ?? 0), "row")} from ${file.path} into`;
  const target =
    rowsBefore === undefined ? `the new table ${table}` : `${table}, which now has ${counted(rowsAfter, "row")}`;
  const lines = [`${loaded} ${target}.`, ...(isInferred ? describeColumns(schema) : [])];
  await print(`${lines.map(printable).join("\n")}\n`);
}

/** Nothing if there is no such table. */
async function countRows(controller: Remote, table: string): Promise<number | undefined> {
  const response = await controller.send(`/tables/${encodeURIComponent(table)}/metadata`, {}, 404);
  return response.ok ? ((await response.json()) as { numRows: number }).numRows : undefined;
}

/** Its own failure would only hide the one that made it necessary. */
async function discard(controller: Remote, path: string): Promise<void> {
  await controller.send(path, { method: "DELETE" }).catch(() => {});
}

function plainConfig(tableName: string): JsonObject {
  return { tableName, tableType: "OFFLINE", segmentsConfig: { replication: "1" }, tenants: {}, tableIndexConfig: {} };
}

async function upload(controller: Remote, table: string, { path, options }: SourceFile): Promise<void> {
  const parameters = new URLSearchParams({
    tableNameWithType: `${table}_OFFLINE`,
    batchConfigMapStr: JSON.stringify(options),
    fileName: basename(path),
  });
  const body = readShowingProgress(path);
  await controller.send(`/ingestFromFile?${parameters}`, { method: "POST", body, duplex: "half" });
}

async function* readShowingProgress(path: string): AsyncIterable<Uint8Array> {
  const { size } = statSync(path);
  const file = createReadStream(path, { highWaterMark: UPLOAD_CHUNK_BYTES });
  for await (const chunk of file) {
    yield chunk;
    showProgress(`Sending ${path}`, file.bytesRead / size);
  }
  showProgress(`Storing ${path}`);
}

function describeColumns(schema: JsonObject): string[] {
  const fields = Object.entries(schema).flatMap(([key, list]) => (key.endsWith("FieldSpecs") ? (list as Field[]) : []));
  const nameWidth = fields.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return fields.map(({ name, dataType, singleValueField }) => {
    return `  ${name.padEnd(nameWidth)}  ${dataType}${singleValueField === false ? "_ARRAY" : ""}`;
  });
}
