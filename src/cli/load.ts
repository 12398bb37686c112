// `solera load`: infers a new table's schema here, and uploads each file through the controller's API.
import { createReadStream, statSync } from "node:fs";
import { basename } from "node:path";
import { type JsonObject, stringifyJson } from "../catalog/json.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Intent } from "../ingest/commit.ts";
import { inferSchema } from "../ingest/load.ts";
import {
  findInputs,
  type NamedFile,
  type ReaderFlags,
  type SchemaChoice,
  schemaChoice,
  showingProgress,
} from "./files.ts";
import { Remote } from "./remote.ts";
import { counted, note, print, printable, showProgress } from "./terminal.ts";

type LoadFlags = ReaderFlags & Readonly<{ table?: string; controller: string; append?: boolean; replace?: boolean }>;

type Collection = "tables" | "schemas";
type Field = Readonly<{ name: string; dataType: string; singleValueField?: boolean }>;
type Receipt = Readonly<{ numRows: number; alreadyLoaded?: boolean; notes?: readonly string[] }>;

const UPLOAD_CHUNK_BYTES = 2 ** 20;

export async function load(paths: readonly string[], flags: LoadFlags, signal: AbortSignal): Promise<void> {
  const controller = new Remote("controller", flags.controller, signal);
  const choice = await schemaChoice(flags);
  const inputs = await findInputs(paths, flags, signal);
  // Pinot's users often write a table's name with its type.
  const byTable = Map.groupBy(inputs, (input) => (flags.table ?? input.table).replace(/_OFFLINE$/i, ""));
  for (const [table, ofTable] of byTable) {
    const files = ofTable.flatMap((input) => input.files);
    const exists = (await controller.send(pathOf("tables", table), {}, 404)).ok;
    if (exists && flags.schema) note(`The table ${table} exists and keeps its schema, so --schema is not used.`);
    // A load that fails takes back what it created.
    await using created = new AsyncDisposableStack();
    const made = exists ? undefined : await createTable(controller, table, files, choice, created);
    for (const [index, file] of files.entries()) {
      const mode = flags.replace && index === 0 ? "replace" : flags.append || flags.replace ? "append" : "once";
      const receipt = await upload(controller, table, file, mode);
      const target = made ? `the new table ${table}` : `the existing table ${table}`;
      const isLast = index === files.length - 1;
      const lines = [
        outcomeOf(receipt, file, target, exists && mode === "replace"),
        ...(isLast ? (made?.columns ?? []) : []),
      ];
      await print(`${lines.map(printable).join("\n")}\n`);
      for (const sentence of new Set([...(isLast ? (made?.notes ?? []) : []), ...(receipt.notes ?? [])]))
        note(sentence);
    }
    created.move();
  }
}

function outcomeOf(
  { numRows, alreadyLoaded }: Receipt,
  { name }: NamedFile,
  target: string,
  replaced: boolean,
): string {
  if (alreadyLoaded)
    return `${name} is already in ${target}, so nothing was added. To load it again, use --append or --replace.`;
  return `Loaded ${counted(numRows, "row")} from ${name} into ${target}${replaced ? ", in place of its rows" : ""}.`;
}

/** `columns` describes the schema, if this made it. One that is already there was written by hand, and wins. */
async function createTable(
  controller: Remote,
  table: string,
  files: readonly NamedFile[],
  { whole, types }: SchemaChoice,
  created: AsyncDisposableStack,
): Promise<Readonly<{ columns: readonly string[]; notes: readonly string[] }>> {
  const hasSchema = (await controller.send(pathOf("schemas", table), {}, 404)).ok;
  if (hasSchema && (whole || types)) {
    throw new SoleraError("conflict", `There is already a schema ${table}. Delete it, or leave out --schema.`);
  }
  const { schema, notes } =
    hasSchema || whole
      ? { schema: whole, notes: [] }
      : await inferSchema(table, files, { ...showingProgress(table, controller.signal), types });
  // Another load may have made either meanwhile. Its schema will do, unless this one's was chosen.
  const schemaJson = schema && stringifyJson({ ...schema, schemaName: table });
  const tolerated = whole || types ? undefined : 409;
  const madeSchema = schemaJson && (await controller.post("/schemas?override=false", schemaJson, tolerated)).ok;
  if (madeSchema) created.defer(() => takeBack(controller, "schemas", table));
  const { ok } = await controller.post("/tables", JSON.stringify({ tableName: table, tableType: "OFFLINE" }), 409);
  if (ok) created.defer(() => takeBack(controller, "tables", table));
  return madeSchema ? { columns: describeColumns(schema), notes } : { columns: [], notes: [] };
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

async function upload(
  controller: Remote,
  table: string,
  { path, name, options }: NamedFile,
  mode: Required<Intent>["mode"],
): Promise<Receipt> {
  const parameters = new URLSearchParams({
    tableNameWithType: `${table}_OFFLINE`,
    batchConfigMapStr: JSON.stringify(options),
    fileName: basename(name),
    mode,
  });
  const request = { method: "POST", body: readShowingProgress(path, name), duplex: "half" } as const;
  const response = await controller.send(`/ingestFromFile?${parameters}`, request);
  return (await response.json()) as Receipt;
}

async function* readShowingProgress(path: string, name: string): AsyncIterable<Uint8Array> {
  const { size } = statSync(path);
  const file = createReadStream(path, { highWaterMark: UPLOAD_CHUNK_BYTES });
  for await (const chunk of file) {
    yield chunk;
    showProgress(`Sending ${name}`, size > 0 ? file.bytesRead / size : undefined);
  }
  showProgress(`Storing ${name}`);
}

function describeColumns(schema: JsonObject): string[] {
  const fields = Object.entries(schema).flatMap(([key, list]) => (key.endsWith("FieldSpecs") ? (list as Field[]) : []));
  const nameWidth = fields.reduce((widest, { name }) => Math.max(widest, name.length), 0);
  return fields.map(({ name, dataType, singleValueField }) => {
    return `  ${name.padEnd(nameWidth)}  ${dataType}${singleValueField === false ? "_ARRAY" : ""}`;
  });
}
