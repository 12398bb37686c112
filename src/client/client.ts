// A typed client of the query service, for browsers and servers.
import { type Client as Calls, createClient, type Interceptor, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { Format, QueryService, type Stats, type Table } from "../rpc/generated/solera/query/v1/query_pb.ts";
import { type Parameter, toValue } from "./parameters.ts";
import { type Result, ResultStream, type Row } from "./result.ts";

export { type Failure, failureOf } from "./failure.ts";
export { decimal, type Parameter } from "./parameters.ts";
export type { Batch, Cell, Column, Result, ResultStream, Row } from "./result.ts";
export type { Stats, Table };

export type ClientOptions =
  /** The broker's or the controller's. `headers` go with every call, as `Authorization` must. */
  | Readonly<{ url: string; headers?: Readonly<Record<string, string>> }>
  /** Any Connect transport, such as one for gRPC. */
  | Readonly<{ transport: Transport }>;

export type QueryOptions = Readonly<{
  /** The values of `?` or `$1`, in order. */
  parameters?: readonly Parameter[];
  /** Query options, such as `timeoutMs`. */
  options?: Readonly<Record<string, string | number | boolean>>;
  /** Stops the query. */
  signal?: AbortSignal;
}>;

export class Client {
  /** Every method of the service, with its own messages. */
  readonly service: Calls<typeof QueryService>;

  constructor(options: ClientOptions) {
    this.service = createClient(QueryService, "transport" in options ? options.transport : transportTo(options));
  }

  /** The whole result, with each row as an object. */
  async query<Shape = Row>(sql: string, options: QueryOptions = {}): Promise<Result<Shape>> {
    return (await this.stream(sql, options)).all<Shape>();
  }

  /** Resolves once the query is planned. Leaving a loop over the stream stops the query. */
  stream(sql: string, options: QueryOptions = {}): Promise<ResultStream> {
    const stop = new AbortController();
    const signal = AbortSignal.any(options.signal ? [stop.signal, options.signal] : [stop.signal]);
    const parts = this.service.query({ ...requestOf(sql, options), format: Format.ARROW }, { signal });
    return ResultStream.open(parts[Symbol.asyncIterator](), () => stop.abort());
  }

  async explain(sql: string, options: QueryOptions = {}): Promise<string> {
    return (await this.service.explain(requestOf(sql, options), { signal: options.signal })).plan;
  }

  async tables(database?: string): Promise<Table[]> {
    return (await this.service.listTables({ database })).tables;
  }
}

function requestOf(sql: string, { parameters = [], options = {} }: QueryOptions) {
  const texts = Object.entries(options).map(([name, value]) => [name, String(value)] as const);
  return { sql, parameters: parameters.map(toValue), options: Object.fromEntries(texts) };
}

function transportTo({ url, headers = {} }: Extract<ClientOptions, { url: string }>): Transport {
  const addHeaders: Interceptor = (next) => (request) => {
    for (const [name, value] of Object.entries(headers)) request.header.set(name, value);
    return next(request);
  };
  return createConnectTransport({ baseUrl: url, useBinaryFormat: true, interceptors: [addHeaders] });
}
