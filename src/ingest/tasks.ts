// The work that a loading thread does. Requests and results are plain data.
import { createHash } from "node:crypto";
import type { Field } from "../catalog/schema.ts";
import { UnknownSpelling } from "../catalog/values/convert.ts";
import { SoleraError } from "../errors/errors.ts";
import { partitionerOf } from "../functions/partition/partitioner.ts";
import { collectGarbage } from "../platform/garbage.ts";
import { allChunks, firstForeignChunk } from "./formats/chunks.ts";
import type { Layout, Reject, Rows, Source } from "./formats/format.ts";
import { formats } from "./formats/registry.ts";
import { type Profiles, Survey } from "./infer/survey.ts";
import { type LoadedPiece, PieceLoader } from "./piece-loader.ts";
import { reshaperOf } from "./reshape.ts";
import { rewrite } from "./rewrite.ts";
import { type Reading, Signal } from "./signals.ts";
import type { Target } from "./target.ts";
import { unreadable } from "./unreadable.ts";

/** Left alone, the runtime lets garbage grow as large as a segment's buffers. They are few objects, so this is cheap. */
const ROWS_PER_COLLECTION = 2 ** 17;

export const tasks = {
  /** Nothing for UTF-8. */
  async encoding(source: Source): Promise<string | undefined> {
    const sample = firstForeignChunk(source);
    if (!sample) return undefined;
    // A few bytes cannot tell one 8-bit encoding from another, so only a verdict of Unicode is taken.
    const { analyse } = await import("chardet");
    return analyse(sample).find(({ name }) => /^UTF-(8|16)/.test(name))?.name ?? "Windows-1252";
  },

  digest(source: Source): string {
    const hash = createHash("sha256");
    for (const { bytes } of allChunks(source)) hash.update(bytes);
    return hash.digest("hex");
  },

  async plan(source: Source, threadCount: number): Promise<Layout> {
    const format = await formats[source.format]();
    try {
      const layout = await format.plan(source, threadCount);
      const names = layout.names?.toSorted() ?? [];
      const repeated = names.find((name, index) => name === names[index + 1]);
      if (repeated !== undefined) throw new Error(`it has two columns called ${repeated}`);
      return layout;
    } catch (error) {
      throw unreadable(source.name, error);
    }
  },

  async survey(reading: Reading, known?: Readonly<{ fields: readonly Field[]; target: Target }>): Promise<Profiles> {
    const survey = new Survey(reading.source, known?.fields);
    // For a table that exists, it is the load that decides what a malformed row means.
    const reject: Reject = (error) => {
      if (!known) throw error;
    };
    for await (const rows of rowsOf(reading, reject, known?.target)) survey.add(rows);
    return survey.profiles;
  },

  /** Gives nothing if the file has to be surveyed first. */
  async load(reading: Reading, target: Target, prefix: string): Promise<LoadedPiece | undefined> {
    const { transforms, filter } = target.ingestion;
    const computing = transforms.length > 0 || filter ? await import("./transforms.ts") : undefined;
    const loader = new PieceLoader(reading.source, target, prefix, computing && new computing.Transforms(target));
    try {
      for await (const rows of rowsOf(reading, (error) => loader.reject(error), target)) loader.add(rows);
      return await loader.finish();
    } catch (error) {
      if (error instanceof UnknownSpelling) return undefined;
      throw (error as NodeJS.ErrnoException).syscall ? unreadable(reading.source.name, error) : error;
    }
  },

  rewrite,

  async check(target: Target): Promise<void> {
    const { partitioning, timeColumn, ingestion } = target;
    try {
      if (partitioning) partitionerOf(partitioning);
      if (timeColumn) (await import("./end-time.ts")).timeReader(timeColumn.format);
    } catch (error) {
      throw error instanceof SoleraError ? new SoleraError("badInput", error.message) : error;
    }
    if (ingestion.transforms.length > 0 || ingestion.enrichments.length > 0 || ingestion.filter) {
      new (await import("./transforms.ts")).Transforms(target).check();
    }
  },
};

async function* rowsOf(reading: Reading, reject: Reject, target: Target | undefined): AsyncIterable<Rows> {
  const { source, layout, piece, signals } = reading;
  const format = await formats[source.format]();
  const reshape = target && (await reshaperOf(source, target, reject));
  let uncollectedRows = 0;
  try {
    for await (const rows of format.read(source, layout, piece, reject)) {
      if (Atomics.load(signals, Signal.stop))
        throw new SoleraError("cancelled", `The load of ${source.name} was cancelled.`);
      yield* reshape?.(rows) ?? [rows];
      Atomics.add(signals, Signal.bytesRead, BigInt(rows.byteLength));
      uncollectedRows += rows.rowCount;
      if (uncollectedRows < ROWS_PER_COLLECTION) continue;
      collectGarbage();
      uncollectedRows = 0;
    }
  } catch (error) {
    throw unreadable(source.name, error);
  }
}
