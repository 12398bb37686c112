// Turns Kafka's messages into segment files, through the same steps as a file's rows. One that fails is left out.
import { isUtf8 } from "node:buffer";
import type { KafkaRecord, RecordsBatch } from "@platformatic/kafka";
import { isExactNumber, isJsonObject, type JsonObject, parseJson } from "../catalog/json.ts";
import type { CsvMessages, StreamConfig } from "../catalog/stream-config.ts";
import { SoleraError } from "../errors/errors.ts";
import { Cells } from "../ingest/csv/split.ts";
import { badRow, type Source } from "../ingest/formats/format.ts";
import { asRecords, RecordRows } from "../ingest/formats/records.ts";
import { PieceLoader } from "../ingest/piece-loader.ts";
import { type Reshape, reshaperOf } from "../ingest/reshape.ts";
import type { Target } from "../ingest/target.ts";
import type { Transforms } from "../ingest/transforms.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { visibleBatches } from "./batches.ts";
import type { Fetched } from "./kafka.ts";

type Unreadable = Readonly<{ count: number; firstProblem: string }>;

const HAS_APPEND_TIME = 0b1000;

export class MessageLoader extends PieceLoader {
  /** By partition. */
  readonly unreadable = new Map<number, Unreadable>();
  messageCount = 0;
  private partition = 0;
  private reshape: Reshape = (rows) => [rows];
  private readonly hasExpressions: boolean;
  private readonly decode: (value: Buffer) => JsonObject;

  private constructor(
    private readonly stream: StreamConfig,
    private readonly origin: Source,
    target: Target,
    prefix: string,
    transforms?: Transforms,
  ) {
    super(origin, target, prefix, transforms);
    this.hasExpressions = transforms !== undefined || target.ingestion.enrichments.length > 0;
    this.decode = stream.csv ? csvDecoder(stream.csv) : decodeJson;
  }

  /** In its messages about bad rows, the row is the offset. */
  static async open(stream: StreamConfig, given: Target, prefix: string): Promise<MessageLoader> {
    const { topic, csv } = stream;
    const options = { multiValueDelimiter: csv?.multiValueDelimiter };
    const source: Source = { path: "", name: topic, format: csv ? "csv" : "json", byteLength: 0, options };
    // A stream has no whole column to learn a spelling from.
    const target = { ...given, spellings: new Map(), ingestion: { ...given.ingestion, continueOnError: true } };
    const { transforms, filter } = target.ingestion;
    const computing = transforms.length > 0 || filter ? await import("../ingest/transforms.ts") : undefined;
    const loader = new MessageLoader(stream, source, target, prefix, computing && new computing.Transforms(target));
    loader.reshape = await reshaperOf(source, target, (error) => loader.reject(error));
    return loader;
  }

  override reject({ message }: SoleraError): void {
    const { count = 0, firstProblem = message } = this.unreadable.get(this.partition) ?? {};
    this.unreadable.set(this.partition, { count: count + 1, firstProblem });
  }

  /** Kafka returns whole batches, so the first may begin before `fromOffset`. */
  addMessages(fetched: Fetched, fromOffset: bigint): void {
    this.partition = fetched.partitionIndex;
    const records: JsonObject[] = [];
    const offsets: number[] = [];
    for (const batch of visibleBatches(fetched)) {
      const firstDelta = Number(fromOffset - batch.firstOffset);
      const firstOffset = Number(batch.firstOffset);
      for (const message of batch.records) {
        if (message.offsetDelta < firstDelta || message.value === null) continue;
        const offset = firstOffset + message.offsetDelta;
        try {
          if (!isUtf8(message.value)) throw new Error("it is not UTF-8 text");
          const record = this.decode(message.value);
          records.push(this.stream.populatesMetadata ? { ...record, ...this.metadataOf(batch, message) } : record);
          offsets.push(offset);
        } catch (error) {
          this.reject(badRow(this.origin, offset, (error as Error).message));
        }
      }
    }
    this.messageCount += records.length;
    const shaped: RecordRows[] = [];
    const all = new RecordRows(records, 0, (row) => offsets[row]);
    for (const group of this.alike(all))
      this.isolating(group, (rows) => shaped.push(...Array.from(this.reshape(rows), asRecords)));
    for (const rows of shaped.flatMap((flat) => this.alike(flat))) this.isolating(rows, (some) => this.add(some));
  }

  async segments(): Promise<readonly WrittenSegment[]> {
    return (await this.finish()).segments;
  }

  /** One message of an odd type can make an expression invalid for all, so halve them until it stands alone. */
  private isolating(rows: RecordRows, work: (rows: RecordRows) => void): void {
    try {
      if (rows.rowCount > 0) work(rows);
    } catch (error) {
      // Any other fault is not the message's, so nothing is listed and it is read again.
      const isOwnFault = error instanceof RangeError || (error instanceof SoleraError && error.code === "badInput");
      if (!isOwnFault) throw error;
      if (rows.rowCount === 1) this.reject(badRow(this.origin, rows.rowNumber(0), error.message.replace(/\.$/, "")));
      else for (const half of splitBy(rows, (row) => row < rows.rowCount / 2)) this.isolating(half, work);
    }
  }

  /** An expression takes a field's type from all the rows that it is given, and one message must not change another's. */
  private alike(rows: RecordRows): RecordRows[] {
    if (!this.hasExpressions) return [rows];
    const kindsOf = (name: string) => rows.values([name]).map(kindOf);
    const mixed = rows.names.map(kindsOf).filter((kinds) => new Set(kinds.filter(Boolean)).size > 1);
    return mixed.length === 0 ? [rows] : splitBy(rows, (row) => mixed.map((kinds) => kinds[row]).join());
  }

  private metadataOf(batch: RecordsBatch, { key, headers, offsetDelta, timestampDelta }: KafkaRecord): JsonObject {
    const epochMs = batch.attributes & HAS_APPEND_TIME ? batch.maxTimestamp : batch.firstTimestamp + timestampDelta;
    return {
      ...Object.fromEntries(headers.map(([name, value]) => [`__header$${name}`, value?.toString()])),
      __key: key?.toString(),
      __metadata$partition: this.partition,
      __metadata$offset: batch.firstOffset + BigInt(offsetDelta),
      __metadata$recordTimestamp: epochMs,
    };
  }
}

function splitBy(rows: RecordRows, keyOf: (row: number) => unknown): RecordRows[] {
  return Array.from(Map.groupBy(rows.records.keys(), keyOf).values(), (picked) => {
    const records = picked.map((row) => rows.records[row]);
    return new RecordRows(records, 0, (row) => rows.rowNumber(picked[row]));
  });
}

/** Nothing for a missing value, which fits any type. */
function kindOf(value: unknown): string | undefined {
  if (value === null || value === undefined) return undefined;
  if (isExactNumber(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

function decodeJson(value: Buffer): JsonObject {
  const record = parseJson(value.toString());
  if (!isJsonObject(record)) throw new Error("it is not a JSON object");
  return record;
}

function csvDecoder({ names, delimiter, nullStringValue }: CsvMessages): (value: Buffer) => JsonObject {
  const cells = new Cells({ delimiter, newline: "\n", quote: '"', escape: '"', trims: true });
  const valueAt = (cell: number) =>
    cells.isEmpty(cell) || cells.text(cell) === nullStringValue ? null : cells.text(cell);
  return (value) => {
    const { problem, recordCount, cellCount } = cells.split(value);
    if (problem) throw new Error(problem);
    if (recordCount !== 1 || cellCount !== names.length) throw new Error(`it is not one row of ${names.length} cells`);
    return Object.fromEntries(names.map((name, cell) => [name, valueAt(cell)]));
  };
}
