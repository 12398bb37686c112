// Runs passes over a file, a piece to a thread, and tells of their progress.
import type { DataType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import type { Intent } from "./commit.ts";
import type { Layout, Source } from "./formats/format.ts";
import { type Reading, Signal } from "./signals.ts";

const PROGRESS_MS = 100;

export type Progress = Readonly<{ bytesRead: number; bytesTotal: number }>;
export type LoadOptions = Intent &
  Readonly<{
    onProgress?: (progress: Progress) => void;
    signal?: AbortSignal;
    /** By column, types that take the place of inferred ones. */
    types?: ReadonlyMap<string, DataType>;
    /** Lists the segments of a table that exists, in place of the intent's way. It runs in the transaction. */
    commit?: (written: readonly WrittenSegment[], digest: string) => string[];
  }>;

export class Passes {
  private finishedCount = 0;

  /** Progress counts the file's bytes once for each pass that is expected. */
  constructor(
    readonly source: Source,
    readonly layout: Layout,
    /** Of the file's plain bytes. */
    readonly digest: string,
    readonly options: LoadOptions,
    private readonly expectedCount: number,
  ) {}

  /** On the choices that were made before the first pass. */
  get notes(): string[] {
    const { name, guessedEncoding } = this.source;
    const guess = `${name} was read as ${guessedEncoding}. If that is wrong, set the reader option encoding.`;
    return [...(guessedEncoding && !guessedEncoding.startsWith("UTF") ? [guess] : []), ...(this.layout.notes ?? [])];
  }

  /**
   * Returns only once every thread has stopped. A piece that fails, or gives nothing, stops those after it, and
   * those before it go on: so the error is always that of the first bad row.
   */
  async run<Result>(
    task: (reading: Reading, index: number) => Promise<Result | undefined>,
  ): Promise<Result[] | undefined> {
    const { source, layout } = this;
    const { signal } = this.options;
    const readings = layout.pieces.map((piece) => {
      const signals = new BigInt64Array(new SharedArrayBuffer(2 * BigInt64Array.BYTES_PER_ELEMENT));
      return { source, layout, piece, signals };
    });
    const stopFrom = (first: number) => {
      for (const { signals } of readings.slice(first)) Atomics.store(signals, Signal.stop, 1n);
    };
    const stopAll = () => stopFrom(0);
    const bytesRead = () =>
      readings.reduce((sum, { signals }) => sum + Number(Atomics.load(signals, Signal.bytesRead)), 0);
    const timer = setInterval(() => this.report(bytesRead()), PROGRESS_MS);
    signal?.addEventListener("abort", stopAll);
    if (signal?.aborted) stopAll();
    const outcomes = await Promise.allSettled(
      readings.map(async (reading, index) => {
        let result: Result | undefined;
        try {
          result = await task(reading, index);
          return result;
        } finally {
          if (result === undefined) stopFrom(index);
        }
      }),
    );
    clearInterval(timer);
    signal?.removeEventListener("abort", stopAll);
    if (signal?.aborted) throw new SoleraError("cancelled", `The load of ${source.name} was cancelled.`);

    const results: Result[] = [];
    for (const outcome of outcomes) {
      if (outcome.status === "rejected") throw outcome.reason;
      if (outcome.value === undefined) return undefined;
      results.push(outcome.value);
    }
    this.report(source.byteLength);
    this.finishedCount++;
    return results;
  }

  private report(bytesRead: number): void {
    const { byteLength } = this.source;
    this.options.onProgress?.({
      bytesRead: this.finishedCount * byteLength + Math.min(bytesRead, byteLength),
      bytesTotal: Math.max(this.expectedCount, this.finishedCount + 1) * byteLength,
    });
  }
}
