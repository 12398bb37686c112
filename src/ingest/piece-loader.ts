// Turns the rows of one piece of a file into segment files.

import { BadValue, quoted, type Spelling } from "../catalog/values/convert.ts";
import type { SoleraError } from "../errors/errors.ts";
import type { SegmentWriter, WrittenSegment } from "../storage/writer.ts";
import { finishWriting, writerFor } from "./arrangement.ts";
import { Batch, fieldValue } from "./batch.ts";
import { badRow, type Rows, type Source } from "./formats/format.ts";
import { matchNames, mentions } from "./names.ts";
import type { Target } from "./target.ts";
import type { Transforms } from "./transforms.ts";

export type LoadedPiece = Readonly<{
  segments: readonly WrittenSegment[];
  skippedRowCount: number;
  /** Why the first of them was skipped. */
  firstProblem?: string;
  /** The table's columns that the file has. */
  found: ReadonlySet<string>;
  /** The first of the file's columns that the table has no use for. */
  unused: ReadonlySet<string>;
  /** By column, a time that lost its digits below a millisecond. */
  fineTimes: ReadonlyMap<string, string>;
}>;

/** How many a note names. */
export const UNUSED_NAMES_MAX = 10;

export class PieceLoader {
  private readonly writer: SegmentWriter;
  private readonly spellings: readonly Spelling[];
  private readonly found = new Set<string>();
  private readonly unused = new Set<string>();
  private readonly fineTimes = new Map<string, string>();
  private skippedRowCount = 0;
  private firstProblem?: string;

  constructor(
    private readonly source: Source,
    private readonly target: Target,
    prefix: string,
    private readonly transforms?: Transforms,
  ) {
    this.writer = writerFor(target, target.folder, prefix);
    const { decimalSeparator, dateOrder, firstYear, multiValueDelimiter = ";" } = source.options;
    const splits = source.format === "csv" && source.options.multiValueDelimiterEnabled !== false;
    const common = {
      decimalSeparator,
      dateOrder,
      firstYear,
      multiValueDelimiter: splits ? multiValueDelimiter : undefined,
    };
    this.spellings = target.fields.map(({ name }) => ({
      ...common,
      ...target.spellings?.get(name),
      onFineTime: (raw) => this.fineTimes.getOrInsertComputed(name, () => quoted(raw)),
    }));
  }

  reject(error: SoleraError): void {
    if (!this.target.ingestion.continueOnError) throw error;
    this.skippedRowCount++;
    this.firstProblem ??= error.message;
  }

  add(rows: Rows): void {
    const { fields, ingestion, bufferedBytesMax } = this.target;
    const matches = matchNames(
      fields.map(({ name }) => name),
      rows.names,
    );
    for (const [index, names] of matches.entries()) {
      if (names.length > 0) this.found.add(fields[index].name);
    }
    this.noteUnused(rows.names, new Set(matches.flat()));
    if (rows.appendColumn && !this.transforms && !ingestion.continueOnError) this.addColumns(rows, matches);
    else this.batchOf(rows, matches).appendTo(this.writer, fields);
    this.writer.flushIfFull(bufferedBytesMax);
  }

  async finish(): Promise<LoadedPiece> {
    const { skippedRowCount, firstProblem, found, unused, fineTimes } = this;
    return {
      segments: await finishWriting(this.writer, this.target),
      skippedRowCount,
      firstProblem,
      found,
      unused,
      fineTimes,
    };
  }

  private noteUnused(names: readonly string[], matched: ReadonlySet<string>): void {
    const { transforms, enrichments, filter = "" } = this.target.ingestion;
    const expressions = [filter, ...[...transforms, ...enrichments].map(({ expression }) => expression)].join(" ");
    for (const name of names) {
      if (this.unused.size > UNUSED_NAMES_MAX) return;
      if (!matched.has(name) && !mentions(expressions, name)) this.unused.add(name);
    }
  }

  /** The quick way, for a batch that goes in whole or not at all. */
  private addColumns(rows: Rows, matches: readonly string[][]): void {
    try {
      for (const [position, field] of this.target.fields.entries()) {
        const buffer = this.writer.buffers[position];
        const spelling = this.spellings[position];
        const [name] = matches[position];
        const general = (raw: unknown) => fieldValue(raw, field, spelling);
        if (name !== undefined) rows.appendColumn?.(name, { field, buffer, spelling, general });
        else for (let row = 0; row < rows.rowCount; row++) buffer.appendNull();
      }
    } catch (error) {
      // The general way finds the first bad row, and says where it is.
      if (error instanceof BadValue) this.batchOf(rows, matches);
      throw error;
    }
  }

  private batchOf(rows: Rows, matches: readonly string[][]): Batch {
    const batch = new Batch(rows, !this.target.spellings);
    for (const [index, field] of this.target.fields.entries()) {
      batch.columns.set(field.name, batch.converted(rows.values(matches[index]), field, this.spellings[index]));
    }
    this.transforms?.apply(batch);
    for (const [row, { problem, column }] of [...batch.failures].sort(([left], [right]) => left - right)) {
      if (!batch.dropped.has(row)) this.reject(badRow(this.source, rows.rowNumber(row), problem, column));
      batch.dropped.add(row);
    }
    return batch;
  }
}
