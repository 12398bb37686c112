// Loads a file into a table, all or nothing: segments are written first, and then listed in one transaction.
import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Catalog } from "../catalog/catalog.ts";
import type { JsonObject } from "../catalog/json.ts";
import { readSchema, type Schema, schemaOf } from "../catalog/schema.ts";
import { readTableConfig, type TableConfig } from "../catalog/table-config.ts";
import type { Spelling } from "../catalog/values/convert.ts";
import { assert } from "../errors/errors.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { AlreadyLoaded, checkIntent, checkIsNew, listSegments, stamped, writeAndCommit } from "./commit.ts";
import { inferColumns, type Observed, observe, surveySpellings } from "./infer/infer.ts";
import { checkColumns, fineTimeNotes } from "./notes.ts";
import { type LoadOptions, Passes, type Progress } from "./passes.ts";
import type { LoadedPiece } from "./piece-loader.ts";
import { isExpired } from "./retention.ts";
import { type SourceFile, withSource } from "./source.ts";
import { targetOf } from "./target.ts";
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
  /** Nothing was added, as the table has the file or the idempotency key. `segmentNames` are from that load. */
  wasLoaded?: boolean;
}>;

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
  checkIntent(options);
  const { schema, config } = catalog.table(table);
  const columnNames = schema.fields.map(({ name }) => name);
  const job = { temporaryPath: () => catalog.temporaryPath(), passCount: 1, shares: catalog.serverCount(config) };
  try {
    return await withPasses({ ...file, columnNames }, job, options, (passes) => {
      checkIsNew(catalog, table, options, passes.digest);
      const commit: Destination["commit"] = (written) =>
        options.commit?.(written, passes.digest) ?? listSegments(catalog, table, written, options, passes.digest);
      return load(catalog, passes, { schema, config, notes: passes.notes, commit });
    });
  } catch (error) {
    if (!(error instanceof AlreadyLoaded)) throw error;
    const segmentNames = error.segments.map(({ name }) => name);
    return { rowCount: 0, skippedRowCount: 0, segmentNames, notes: [], wasLoaded: true };
  }
}

/** Makes a table of the file, with the schema that it infers. */
export async function importFile(
  catalog: Catalog,
  table: string,
  file: SourceFile,
  options: LoadOptions = {},
): Promise<LoadResult> {
  checkIntent(options);
  catalog.checkAbsent(table);
  const config = readTableConfig({ tableName: table, tableType: "OFFLINE" });
  const job = { temporaryPath: () => catalog.temporaryPath(), passCount: 2, shares: catalog.serverCount(config) };
  return withPasses(file, job, options, async (passes) => {
    const { columns, spellings, notes } = inferColumns([await observe(passes)], options.types);
    const schema = readSchema(schemaOf(table, columns));
    const commit: Destination["commit"] = (written) => catalog.createFilledTable(schema, config, written);
    return load(catalog, passes, { schema, config, spellings, notes, commit });
  });
}

/** A Pinot schema that fits all of the files. */
export async function inferSchema(
  table: string,
  files: SourceFile | readonly SourceFile[],
  options: LoadOptions = {},
): Promise<Readonly<{ schema: JsonObject; notes: readonly string[] }>> {
  const job = { temporaryPath: () => join(tmpdir(), `solera-${randomUUID()}`), passCount: 1 };
  const observed: Observed[] = [];
  for (const file of [files].flat()) observed.push(await withPasses(file, job, options, observe));
  const { columns, notes } = inferColumns(observed, options.types);
  return { schema: schemaOf(table, columns), notes };
}

/** `shares` is how many servers will share the segments. Without it nothing is loaded, and no digest is taken. */
type Job = Readonly<{ temporaryPath(): string; passCount: number; shares?: number }>;

function withPasses<Result>(
  file: SourceFile,
  { temporaryPath, passCount, shares }: Job,
  options: LoadOptions,
  work: (passes: Passes) => Promise<Result>,
): Promise<Result> {
  return withSource(file, temporaryPath, options.signal, async (source) => {
    const pieceMultiple = (shares ?? 1) * Math.ceil(THREAD_COUNT / (shares ?? 1));
    const [layout, digest] = await Promise.all([
      runTask("plan", source, pieceMultiple),
      shares ? runTask("digest", source) : "",
    ]);
    return work(new Passes(source, layout, digest, options, layout.types ? 1 : passCount));
  });
}

async function load(catalog: Catalog, passes: Passes, destination: Destination): Promise<LoadResult> {
  const { schema, config } = destination;
  const notes = [...destination.notes];
  let rowCount = 0;
  let skippedRowCount = 0;
  const write = async (prefix: string) => {
    const pieces = await writePieces(catalog, passes, destination, prefix);
    const segments = pieces.flatMap((piece) => piece.segments);
    rowCount = segments.reduce((total, segment) => total + segment.rowCount, 0);
    skippedRowCount = pieces.reduce((total, piece) => total + piece.skippedRowCount, 0);
    if (rowCount > 0) notes.push(...checkColumns(passes.source.name, destination, pieces));
    notes.push(...fineTimeNotes(schema, pieces));
    const problem = pieces.find((piece) => piece.firstProblem)?.firstProblem;
    if (problem) notes.push(`Bad rows left out: ${skippedRowCount}. The first is ${problem}`);
    if (segments.some((segment) => isExpired(segment, { schema, config }, Date.now()))) {
      notes.push(`Some rows are older than the retention of ${config.name}, and its next sweep will delete them.`);
    }
    return stamped(segments, passes.options, passes.digest);
  };
  const segmentNames = await writeAndCommit(catalog, config, write, destination.commit);
  return { rowCount, skippedRowCount, segmentNames, notes };
}

async function writePieces(
  catalog: Catalog,
  passes: Passes,
  { schema, config, spellings }: Destination,
  prefix: string,
): Promise<LoadedPiece[]> {
  const target = targetOf(catalog, schema, config);
  const write = (known: Destination["spellings"]) =>
    passes.run((reading, index) => runTask("load", reading, { ...target, spellings: known }, `${prefix}-${index}`));
  // Most files need no survey, and are read once. But between semicolons, even a plain 1.234 may mean thousands.
  const { layout, source } = passes;
  const isDoubtful = layout.dialect?.delimiter === ";" && !source.options.decimalSeparator && !spellings;
  const pieces = isDoubtful ? undefined : await write(spellings);
  if (pieces) return pieces;
  catalog.files.removeSegmentsOf(prefix);
  const surveyed = await write(await surveySpellings(passes, target));
  assert(surveyed, "a surveyed file to need no second survey");
  return surveyed;
}
