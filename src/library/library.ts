// `import { open } from "solera"`: the engine inside another program.

import { resolve } from "node:path";
import { create } from "@bufbuild/protobuf";
import type { Table as ArrowTable } from "apache-arrow";
import { toParameter } from "../api/parameters.ts";
import { partsOf } from "../api/result.ts";
import type { ActiveQuery } from "../broker/active-query.ts";
import type { QueryOptions, Result } from "../client/client.ts";
import { toValue } from "../client/parameters.ts";
import { ResultStream, type Row } from "../client/result.ts";
import { SoleraError } from "../errors/errors.ts";
import { temporaryFolder } from "../platform/temporary-folder.ts";
import { type QueryResponse, QueryResponseSchema, ValueSchema } from "../rpc/generated/solera/query/v1/query_pb.ts";
import { type Embedded, OWNER, startEmbedded } from "./embedded.ts";
import { loadData } from "./load.ts";
import { dropTable } from "./tables.ts";
import type { Data, Database, Loaded, LoadOptions, OpenOptions } from "./types.ts";

export type { Batch, Cell, Column, Parameter, QueryOptions, Result, Stats } from "../client/client.ts";
export { decimal } from "../client/parameters.ts";
export type { Data, Database, Loaded, LoadOptions, OpenOptions, ResultStream, Row };
export { SoleraError };

/** Text stands for `{ dataFolder }`. */
export async function open(given: string | OpenOptions = {}): Promise<Database> {
  const { dataFolder, threads, memoryBytesMax, options }: OpenOptions =
    typeof given === "string" ? { dataFolder: given } : given;
  for (const [name, count = 1] of Object.entries({ threads, memoryBytesMax })) {
    if (!Number.isInteger(count) || count < 1) throw new SoleraError("badInput", `${name} is a whole number from 1.`);
  }
  await using held = new AsyncDisposableStack();
  const folder = dataFolder ? resolve(dataFolder) : temporaryFolder(held);
  const embedded = await startEmbedded(folder, { threads, memoryBytesMax, options: asTexts(options) });
  held.defer(embedded.close);
  return new EmbeddedDatabase(embedded, held.move());
}

class EmbeddedDatabase implements Database {
  private readonly closing = new AbortController();
  private closed: Promise<void> | undefined;
  /** Loads take turns, as each uses every core and two may be making the same table. */
  private lastLoad: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly embedded: Embedded,
    private readonly held: AsyncDisposableStack,
  ) {}

  load(table: string, data: Data, options: LoadOptions = {}): Promise<Loaded> {
    const signal = this.untilClosed(options.signal);
    const loading = this.lastLoad.then(() => {
      signal.throwIfAborted();
      return loadData(this.embedded.catalog, table, data, { ...options, signal });
    });
    this.lastLoad = loading.catch(() => {});
    return loading.catch((error) => Promise.reject(signal.aborted ? signal.reason : error));
  }

  drop(table: string): void {
    this.closing.signal.throwIfAborted();
    dropTable(this.embedded.catalog, table);
  }

  async query<Shape = Row>(sql: string, options?: QueryOptions): Promise<Result<Shape>> {
    return (await this.stream(sql, options)).all<Shape>();
  }

  async arrow(sql: string, options?: QueryOptions): Promise<ArrowTable> {
    const { tableFromIPC } = await import("apache-arrow");
    const stream = await this.stream(sql, options);
    const batches = await Array.fromAsync(stream, ({ ipc }) => ipc);
    return tableFromIPC(Buffer.concat([stream.schema, ...batches]));
  }

  async stream(sql: string, { parameters = [], options, signal: given }: QueryOptions = {}): Promise<ResultStream> {
    const signal = this.untilClosed(given);
    signal.throwIfAborted();
    const typed = parameters.map((parameter) => toParameter(create(ValueSchema, toValue(parameter))));
    const submission = { sql, parameters: typed, options: asTexts(options) };
    const stop = new AbortController();
    const origin = { ...OWNER, format: "arrow", signal: stop.signal } as const;
    const query = this.embedded.broker.start(submission, origin);
    // The listener ends with the query, so that a signal which outlives many does not hold on to them.
    signal.addEventListener("abort", () => stop.abort(), { signal: stop.signal });
    return ResultStream.open(responsesOf(query, signal, stop), () => stop.abort());
  }

  close(): Promise<void> {
    this.closing.abort(new SoleraError("cancelled", "The database is closed."));
    this.closed ??= this.lastLoad.then(() => this.held.disposeAsync());
    return this.closed;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private untilClosed(signal: AbortSignal | undefined): AbortSignal {
    return AbortSignal.any(signal ? [this.closing.signal, signal] : [this.closing.signal]);
  }
}

async function* responsesOf(
  query: ActiveQuery,
  signal: AbortSignal,
  stop: AbortController,
): AsyncGenerator<QueryResponse> {
  try {
    for await (const part of partsOf(query)) yield create(QueryResponseSchema, part);
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    stop.abort();
  }
}

function asTexts(options: QueryOptions["options"] = {}): Map<string, string> {
  return new Map(Object.entries(options).map(([name, value]) => [name, String(value)]));
}
