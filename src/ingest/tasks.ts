// The work that a loading thread does. Requests and results are plain data.
import type { Field } from "../catalog/schema.ts";
import type { Flattening } from "../catalog/table-config.ts";
import { UnknownSpelling } from "../catalog/values/convert.ts";
import { SoleraError } from "../errors/errors.ts";
import { flatten } from "./flatten.ts";
import type { Layout, Reject, Rows, Source } from "./formats/format.ts";
import { formats } from "./formats/registry.ts";
import { type Profiles, Survey } from "./infer/survey.ts";
import { type LoadedPiece, PieceLoader, type Target } from "./piece-loader.ts";
import { type Reading, Signal } from "./signals.ts";
import { unreadable } from "./source.ts";

export const tasks = {
  async plan(source: Source, threadCount: number): Promise<Layout> {
    const format = await formats[source.format]();
    try {
      return await format.plan(source, threadCount);
    } catch (error) {
      throw unreadable(source.name, error);
    }
  },

  async survey(
    reading: Reading,
    known?: Readonly<{ fields: readonly Field[]; flattening?: Flattening }>,
  ): Promise<Profiles> {
    const survey = new Survey(reading.source, known?.fields);
    // For a table that exists, it is the load that decides what a malformed row means.
    const reject: Reject = (error) => {
      if (!known) throw error;
    };
    for await (const rows of rowsOf(reading, reject, known?.flattening)) survey.add(rows);
    return survey.profiles;
  },

  /** Gives nothing if the file has to be surveyed first. */
  async load(reading: Reading, target: Target, prefix: string): Promise<LoadedPiece | undefined> {
    const { transforms, filter, flattening } = target.ingestion;
    const computing = transforms.length > 0 || filter ? await import("./transforms.ts") : undefined;
    const loader = new PieceLoader(reading.source, target, prefix, computing && new computing.Transforms(target));
    try {
      for await (const rows of rowsOf(reading, (error) => loader.reject(error), flattening)) loader.add(rows);
      return loader.finish();
    } catch (error) {
      if (error instanceof UnknownSpelling) return undefined;
      throw (error as NodeJS.ErrnoException).code === "ENOSPC" ? unreadable(reading.source.name, error) : error;
    }
  },
};

async function* rowsOf(reading: Reading, reject: Reject, flattening: Flattening | undefined): AsyncIterable<Rows> {
  const { source, layout, piece, signals } = reading;
  const format = await formats[source.format]();
  try {
    for await (const rows of format.read(source, layout, piece, reject)) {
      if (Atomics.load(signals, Signal.stop))
        throw new SoleraError("cancelled", `The load of ${source.name} was cancelled.`);
      yield* flattening ? flatten(source, rows, flattening) : [rows];
      Atomics.add(signals, Signal.bytesRead, BigInt(rows.byteLength));
    }
  } catch (error) {
    throw unreadable(source.name, error);
  }
}
