// A query that the broker is answering: the engine's events, what they add up to, and cancellation.
import type { ErrorData } from "../errors/errors.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import type { QueryEvent, QueryRequest, QuerySummary, RunningQuery } from "../schedule/engine-api.ts";
import type { Settings } from "../settings/settings.ts";

export type Identity = Readonly<{ requestId: string; brokerId: string }>;

/** As the engine's events, but what `end` carries goes into the outcome. */
export type Step = Exclude<QueryEvent, { kind: "end" }> | undefined;

const CANCELLED: ErrorData = { code: "cancelled", message: "The query was cancelled.", details: {} };

export class ActiveQuery {
  readonly sql: string;
  readonly userName: string;
  /** The request's, until planning has added the statement's own options. */
  settings: Settings;
  readonly #startMs = performance.now();
  #started = false;
  #rowCount = 0;
  #ending: Readonly<{ summary?: QuerySummary; error?: ErrorData }> | undefined;
  #wakeReader: ((step: Step) => void) | undefined;

  constructor(
    private readonly identity: Identity,
    request: QueryRequest,
    private readonly running: RunningQuery,
    private readonly onEnd: () => void,
  ) {
    this.sql = request.sql;
    this.userName = request.caller?.name ?? "";
    this.settings = request.settings;
  }

  /** Nothing, once the query has ended or is cancelled. */
  next(): Promise<Step> {
    return new Promise((resolve, reject) => {
      if (this.#ending) return resolve(undefined);
      this.#wakeReader = resolve;
      this.running.next().then((event) => resolve(this.#record(event)), reject);
    });
  }

  cancel(error = CANCELLED): void {
    if (this.#ending) return;
    this.running.cancel();
    this.#end({ error });
    this.#wakeReader?.(undefined);
  }

  outcome(): Outcome {
    return {
      requestId: this.identity.requestId,
      brokerId: this.identity.brokerId,
      clientQueryId: this.settings.clientQueryId,
      elapsedMs: performance.now() - this.#startMs,
      rowCount: this.#rowCount,
      started: this.#started,
      settings: this.settings,
      summary: this.#ending?.summary,
      error: this.#ending?.error,
    };
  }

  #record(event: QueryEvent): Step {
    if (this.#ending) return undefined;
    switch (event.kind) {
      case "columns":
        this.#started = true;
        this.settings = event.settings;
        return event;
      case "rows":
        this.#rowCount += event.rowCount;
        return event;
      case "end":
        this.#end(event);
        return undefined;
    }
  }

  #end(ending: Readonly<{ summary?: QuerySummary; error?: ErrorData }>): void {
    this.#ending = ending;
    this.onEnd();
  }
}
