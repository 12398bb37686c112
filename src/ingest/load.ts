// Loads a file into a table, all or nothing: segments are written first, and then listed in one transaction.
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import type { JsonObject } from "../catalog/json.ts";
import { readSchema, type Schema, schemaOf } from "../catalog/schema.ts";
import { readTableConfig, type TableConfig } from "../catalog/table-config.ts";
import type { Spelling } from "../catalog/values/convert.ts";
import { assert, SoleraError } from "../errors/errors.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { inferColumns, surveySpellings } from "./infer/infer.ts";
import { type LoadOptions, Passes, type Progress } from "./passes.ts";
import type { LoadedPiece } from "./piece-loader.ts";
import { type SourceFile, withSource } from "./source.ts";
import { runTask, THREAD_COUNT } from "./threads.ts";

export { tableNameOf } from "./names.ts";
export type { LoadOptions, Progress, SourceFile };

export type LoadResult = Readonly<{
  rowCount: number;
  /** Bad rows that were left out under `continueOnError`. */
  skippedRowCount: number;
  segmentNames: readonly string[];
  /** Sentences for the user, on what was chosen or left out. */
  notes: readonly string[];
}>;

/** What each thread may gather before it writes a segment. */
const BUFFERED_BYTES_MAX = Math.min(192 * 2 ** 20, (576 * 2 ** 20) / THREAD_COUNT);

type Destination = Readonly<{
  schema: Schema;
  config: TableConfig;
  spellings?: ReadonlyMap<string, Spelling>;
  notes: readonly string[];
  commit(segments: readonly WrittenSegment[]): string[];
}>;

/** Adds the file's rows to a table that exists. */
export async function loadFile(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  options: LoadOptions = {},
): Promise<LoadResult> {
  const { schema, config } = catalog.table(table);
  const commit = (segments: readonly WrittenSegment[]) => catalog.addSegments(table, segments);
  return withPasses(
    { ...file, columnNames: schema.fields.map(({ name }) => name) },
    () => catalog.temporaryPath(),
    options,
    1,
    (passes) => load(catalog, passes, { schema, config, notes: passes.layout.notes ?? [], commit }),
  );
}

/** Makes a table of the file, with the schema that it infers. */
export async function importFile(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  options: LoadOptions = {},
): Promise<LoadResult> {
  catalog.checkAbsent(table);
  const config = readTableConfig({ tableName: table, tableType: "OFFLINE" });
  return withPasses(
    file,
    () => catalog.temporaryPath(),
    options,
    2,
    async (passes) => {
      const { columns, spellings, notes } = await inferColumns(passes);
      const schema = readSchema(schemaOf(table, columns));
      const commit = (segments: readonly WrittenSegment[]) => catalog.createFilledTable(schema, config, segments);
      return load(catalog, passes, { schema, config, spellings, notes, commit });
    },
  );
}

/** A Pinot schema for the file, and the batch config with which to upload it. */
export function inferSchema(
  table: string,
  file: SourceFile,
  options: LoadOptions = {},
): Promise<Readonly<{ schema: JsonObject; options: Record<string, string>; notes: readonly string[] }>> {
  const temporaryPath = () => join(tmpdir(), `solera-${randomUUID()}`);
  return withPasses(file, temporaryPath, options, 1, async (passes) => {
    const { columns, notes } = await inferColumns(passes);
    return { schema: schemaOf(table, columns), options: { ...file.options, inputFormat: passes.source.format }, notes };
  });
}

function withPasses<Result>(
  file: SourceFile,
  temporaryPath: () => string,
  options: LoadOptions,
  passCount: number,
  work: (passes: Passes) => Promise<Result>,
): Promise<Result> {
  return withSource(file, temporaryPath, options.signal, async (source) => {
    const layout = await runTask("plan", source, THREAD_COUNT);
    return work(new Passes(source, layout, options, layout.types ? 1 : passCount));
  });
}

async function load(catalog: Catalog, passes: Passes, destination: Destination): Promise<LoadResult> {
  const { fields } = destination.schema;
  const { ingestion } = destination.config;
  const prefix = randomUUID();
  const write = (spellings: Destination["spellings"]) => {
    const target = {
      fields,
      ingestion,
      spellings,
      folder: catalog.files.segments,
      bufferedBytesMax: BUFFERED_BYTES_MAX,
    };
    return passes.run((reading, index) => runTask("load", reading, target, `${prefix}-${index}`));
  };
  let isCommitting = false;
  try {
    // Most files need no survey, and are read once. But between semicolons, even a plain 1.234 may mean thousands.
    const { layout, source } = passes;
    const isDoubtful = layout.dialect?.delimiter === ";" && !source.options.decimalSeparator && !destination.spellings;
    let pieces = isDoubtful ? undefined : await write(destination.spellings);
    if (!pieces) {
      catalog.files.removeSegmentsOf(prefix);
      pieces = await write(await surveySpellings(passes, fields, ingestion.flattening));
    }
    assert(pieces, "a surveyed file to need no second survey");
    const segments = pieces.flatMap((piece) => piece.segments);
    const rowCount = segments.reduce((total, segment) => total + segment.rowCount, 0);
    const skippedRowCount = pieces.reduce((total, piece) => total + piece.skippedRowCount, 0);
    const notes = [...destination.notes];
    if (rowCount > 0) notes.push(...checkColumns(source.name, destination, pieces));
    const problem = pieces.find((piece) => piece.firstProblem)?.firstProblem;
    if (problem) notes.push(`Bad rows left out: ${skippedRowCount}. The first is ${problem}`);
    isCommitting = true;
    const segmentNames = await catalog.commitSegments(destination.config, segments, () => destination.commit(segments));
    return { rowCount, skippedRowCount, segmentNames, notes };
  } catch (error) {
    // After a fault of the disk, the transaction may stand. The next start knows, and sweeps the files if it does not.
    if (!isCommitting || error instanceof SoleraError) catalog.files.removeSegmentsOf(prefix);
    throw error;
  }
}

/** A file may lack some of the table's columns, but one that lacks them all is a mistake. */
function checkColumns(fileName: string, { schema, config }: Destination, pieces: readonly LoadedPiece[]): string[] {
  const computed = new Set(config.ingestion.transforms.map(({ column }) => column));
  const missing = schema.fields
    .map(({ name }) => name)
    .filter((name) => !computed.has(name) && !pieces.some(({ found }) => found.has(name)));
  if (missing.length === schema.fields.length) {
    throw new SoleraError(
      "badInput",
      `${fileName} has none of the columns of ${schema.name} (${missing.slice(0, 5).join(", ")}). ` +
        "Check its header and delimiter, or name its columns with the reader option header.",
    );
  }
  return missing.length > 0 ? [`${fileName} lacks ${missing.join(", ")}, which will be NULL.`] : [];
}
