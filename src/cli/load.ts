// `solera load`: infers a new table's schema here, and uploads each file through the controller's API.
import { createReadStream, createWriteStream, statSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type JsonObject, stringifyJson } from "../catalog/json.ts";
import { inferSchema, type SourceFile, tableNameOf } from "../ingest/load.ts";
import { type ReaderFlags, showingProgress, sourceFiles, temporaryFolder } from "./files.ts";
import { Remote } from "./remote.ts";
import { counted, note, print, printable, showProgress } from "./terminal.ts";

export type LoadFlags = ReaderFlags & Readonly<{ table?: string; controller: string }>;

type Collection = "tables" | "schemas";
type Field = Readonly<{ name: string; dataType: string; singleValueField?: boolean }>;
type Receipt = Readonly<{ numRows: number; notes?: readonly string[] }>;

const UPLOAD_CHUNK_BYTES = 2 ** 20;

export async function load(paths: readonly string[], flags: LoadFlags, signal: AbortSignal): Promise<void> {
  const controller = new Remote("controller", flags.controller, signal);
  for (const file of sourceFiles(paths, flags)) {
    const table = flags.table ?? tableNameOf(file.path);
    const exists = (await controller.send(pathOf("tables", table), {}, 404)).ok;
    const { numRows, notes, columns } = exists
      ? { ...(await upload(controller, table, file)), columns: [] }
      : await loadNewTable(controller, table, await rereadable(file));
    const target = `the ${exists ? "existing" : "new"} table ${table}`;
    const lines = [`Loaded ${counted(numRows, "row")} from ${file.path} into ${target}.`, ...columns];
    await print(`${lines.map(printable).join("\n")}\n`);
    for (const sentence of new Set(notes)) note(sentence);
  }
}

/** `columns` describes the schema, if it was inferred. One that is already there was written by hand, and wins. */
async function loadNewTable(
  controller: Remote,
  table: string,
  file: SourceFile,
): Promise<Receipt & { columns: string[] }> {
  const hasSchema = (await controller.send(pathOf("schemas", table), {}, 404)).ok;
  const inferred = hasSchema
    ? undefined
    : await inferSchema(table, file, showingProgress(file.path, controller.signal));

  // A load that fails takes back what it created.
  await using created = new AsyncDisposableStack();
  if (inferred) {
    await controller.post("/schemas?override=false", stringifyJson(inferred.schema));
    created.defer(() => takeBack(controller, "schemas", table));
  }
  await controller.post("/tables", JSON.stringify({ tableName: table, tableType: "OFFLINE" }));
  created.defer(() => takeBack(controller, "tables", table));
  const { numRows, notes = [] } = await upload(controller, table, file);
  created.move();
  if (!inferred) return { numRows, notes, columns: [] };
  return { numRows, notes: [...inferred.notes, ...notes], columns: describeColumns(inferred.schema) };
}

/** Inference and the upload each read the file, which a pipe allows only once. */
async function rereadable(file: SourceFile): Promise<SourceFile> {
  if (statSync(file.path).isFile()) return file;
  const path = join(temporaryFolder(), basename(file.path));
  await pipeline(createReadStream(file.path), createWriteStream(path));
  return { ...file, path };
}

function pathOf(collection: Collection, name: string): string {
  // With its type, a table's name cannot be mistaken for an endpoint's.
  return `/${collection}/${encodeURIComponent(name)}${collection === "tables" ? "_OFFLINE" : ""}`;
}

/** Runs after an interruption too, and spares a table that another load has meanwhile given rows. */
async function takeBack(controller: Remote, collection: Collection, name: string): Promise<void> {
  try {
    const metadata = await controller.send(`${pathOf("tables", name)}/metadata`, { signal: null }, 404);
    const { numRows } = (await metadata.json()) as { numRows?: number };
    if (!numRows) await controller.send(pathOf(collection, name), { method: "DELETE", signal: null });
  } catch {
    // This failure would only hide the load's.
  }
}

async function upload(controller: Remote, table: string, { path, options }: SourceFile): Promise<Receipt> {
  const parameters = new URLSearchParams({
    tableNameWithType: `${table}_OFFLINE`,
    batchConfigMapStr: JSON.stringify(options),
    fileName: basename(path),
  });
  const request = { method: "POST", body: readShowingProgress(path), duplex: "half" } as const;
  const response = await controller.send(`/ingestFromFile?${parameters}`, request);
  return (await response.json()) as Receipt;
}

async function* readShowingProgress(path: string): AsyncIterable<Uint8Array> {
  const { size } = statSync(path);
  const file = createReadStream(path, { highWaterMark: UPLOAD_CHUNK_BYTES });
  for await (const chunk of file) {
    yield chunk;
    showProgress(`Sending ${path}`, size > 0 ? file.bytesRead / size : undefined);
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
