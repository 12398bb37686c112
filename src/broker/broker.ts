// The broker role: settles a request's settings, runs it, and keeps track of the queries under way.
import { randomInt } from "node:crypto";
import { type Caller, mayManage } from "../access/caller.ts";
import type { Quotas } from "../admission/quotas.ts";
import { SoleraError, toErrorData } from "../errors/errors.ts";
import { type PinotQuery, parseQueryOptions } from "../pinot/query-request.ts";
import type { Identity, Parameter } from "../plan/query.ts";
import type { Engine } from "../schedule/engine-api.ts";
import type { ResultFormat } from "../settings/results.ts";
import { type Settings, withOptions } from "../settings/settings.ts";
import { ActiveQuery } from "./active-query.ts";
import { framingOf } from "./formats.ts";
import { withinQuotas } from "./quotas.ts";
import { failedReply, type Keeper, type Reply, replyTo } from "./reply.ts";
import { runWithRetries } from "./retry.ts";

type Submission = Readonly<{
  sql: string;
  options: ReadonlyMap<string, string>;
  parameters?: readonly Parameter[];
  explains?: boolean;
}>;

export type Origin = Readonly<{
  /** The endpoint is MSE's own. On the others, the configuration decides, and failing that SSE. */
  multiStageEndpoint: boolean;
  /** From the `database` header. */
  database?: string;
  /** JSON if it is missing. */
  format?: ResultFormat;
  /** From `callerOf(request)`. */
  caller: Caller;
  /** Aborts when the client goes away. */
  signal: AbortSignal;
}>;

type Overseer = Readonly<{ quotas: Quotas; ended(query: ActiveQuery): void }>;

const SETTLED_MAX = 256;
const KEY_LENGTH_MAX = 4096;

export class Broker {
  /** A node sets these two. A broker inside another program has neither. */
  overseer: Overseer | undefined;
  cursors: Keeper | undefined;
  /** By request id. */
  readonly active = new Map<string, ActiveQuery>();
  readonly startTime = new Date();
  readonly #settled = new WeakMap<Settings, Map<string, Settings>>();
  /** Ids start at random, so that neither a restart nor another broker repeats the id of a cursor. */
  #lastRequestId = 1e15 + randomInt(2 ** 48 - 1);

  constructor(
    readonly id: string,
    private readonly engine: Pick<Engine, "run">,
    private readonly configured: () => Settings,
  ) {}

  async answer({ sql, queryOptions, urlOptions = [] }: PinotQuery, origin: Origin): Promise<Reply> {
    const framing = await framingOf(origin.format ?? "json");
    let query: ActiveQuery;
    try {
      query = this.start({ sql, options: new Map([...parseQueryOptions(queryOptions), ...urlOptions]) }, origin);
    } catch (error) {
      return this.refuse(error);
    }
    return replyTo(query, framing, this.cursors);
  }

  /** Every interface starts its queries here. Throws if the query may not run. */
  start({ sql, options, parameters, explains }: Submission, origin: Origin): ActiveQuery {
    const settings = this.#settingsFor(options, origin);
    const identity = this.#nextIdentity();
    const request = { sql, parameters, explains, settings, identity, caller: origin.caller };
    const forget = () => {
      this.active.delete(identity.requestId);
      this.overseer?.ended(query);
    };
    const running = runWithRetries(this.engine, request);
    const limited = this.overseer ? withinQuotas(running, this.overseer.quotas) : running;
    const query: ActiveQuery = new ActiveQuery(identity, request, limited, forget);
    this.active.set(identity.requestId, query);
    origin.signal.addEventListener("abort", () => query.cancel());
    if (origin.signal.aborted) query.cancel();
    return query;
  }

  /** The reply to a query that never reached the engine. */
  refuse(error: unknown): Reply {
    const nothingDone = { clientQueryId: "", elapsedMs: 0, rowCount: 0, started: false };
    return failedReply({ ...this.#nextIdentity(), ...nothingDone, error: toErrorData(error) });
  }

  /** Says whether there was such a query. */
  cancel(id: string, isClientId: boolean, caller: Caller): boolean {
    const isMeant = ([requestId, query]: [string, ActiveQuery]) =>
      id === (isClientId ? query.settings.clientQueryId : requestId);
    const meant = this.#activeFor(caller).filter(isMeant);
    for (const [, query] of meant) query.cancel();
    return meant.length > 0;
  }

  /** The text of each query under way, by request id. */
  listQueries(caller: Caller): Record<string, string> {
    return Object.fromEntries(this.#activeFor(caller).map(([requestId, { sql }]) => [requestId, sql]));
  }

  /** A client sends the same options again and again, and one object for them lets the engine keep what it derives. */
  #settingsFor(options: Submission["options"], origin: Origin): Settings {
    const configured = this.configured();
    const known = this.#settled.getOrInsertComputed(configured, () => new Map());
    if (known.size >= SETTLED_MAX) known.clear();
    const key = JSON.stringify([origin.multiStageEndpoint, origin.database, origin.format, ...options]);
    const settle = () => this.#settle(configured, options, origin);
    return key.length > KEY_LENGTH_MAX ? settle() : known.getOrInsertComputed(key, settle);
  }

  #settle(configured: Settings, options: Submission["options"], origin: Origin): Settings {
    const { multiStageEndpoint, database, format } = origin;
    const defaults = {
      ...configured,
      multiStageDialect: multiStageEndpoint || (configured.multiStageDialect ?? false),
      database: database || configured.database,
      resultFormat: format,
    };
    if (options.size === 0) return defaults;
    const settings = withOptions(defaults, options);
    if (database && settings.database !== database) {
      const message = `The database header says ${database}, but the query option says ${settings.database}.`;
      throw new SoleraError("validation", message);
    }
    return settings;
  }

  #activeFor(caller: Caller): [string, ActiveQuery][] {
    return [...this.active].filter(([, query]) => !query.isCancelled && mayManage(caller, query.userName));
  }

  #nextIdentity(): Identity {
    this.#lastRequestId += 1;
    return { requestId: String(this.#lastRequestId), brokerId: this.id };
  }
}
