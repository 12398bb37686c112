// A query that the broker is answering: the engine's events, what they add up to, and cancellation.
import type { ErrorData } from "../errors/errors.ts";
import type { Outcome } from "../pinot/query-reply.ts";
import type { Identity } from "../plan/query.ts";
import type { QueryEvent, QueryRequest, QuerySummary, RunningQuery } from "../schedule/engine-api.ts";
import { onDeadline } from "../schedule/stopping.ts";
import type { Settings } from "../settings/settings.ts";

/** As the engine's events, but what `end` carries goes into the outcome. */
export type Step = Exclude<QueryEvent, { kind: "end" }> | undefined;

const CANCELLED: ErrorData = { code: "cancelled", message: "The query was cancelled.", details: {} };

/** How long a cancelled query's end may take to get here, once the wait for its workers' stats is over. */
const END_GRACE_MS = 50;

export class ActiveQuery {
  readonly sql: string;
  readonly userName: string;
  /** The request's, until planning has added the statement's own options. */
  settings: Settings;
  readonly #startMs = performance.now();
  #started = false;
  #rowCount = 0;
  #rowBytes = 0;
  #ending: Readonly<{ summary?: QuerySummary; error?: ErrorData }> | undefined;
  #cancellation: ErrorData | undefined;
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

  get isCancelled(): boolean {
    return this.#cancellation !== undefined;
  }

  /** Nothing, once the query has ended. A cancelled one gives no more rows. */
  next(): Promise<Step> {
    return new Promise((resolve, reject) => {
      if (this.#ending) return resolve(undefined);
      this.#wakeReader = resolve;
      if (this.isCancelled) return;
      this.running.next().then((event) => {
        if (event.kind === "rows") this.#countBytes(event.bytes.length);
        if (!this.isCancelled) resolve(this.#record(event));
        else if (event.kind === "end") this.#end(event);
      }, reject);
    });
  }

  cancel(error = CANCELLED): void {
    if (this.#ending || this.isCancelled) return;
    this.#cancellation = error;
    this.running.cancel();
    void this.#awaitStats();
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
      error: this.#cancellation ?? this.#ending?.error,
    };
  }

  /** The wait is bounded, since a thread that is parsing does not see the cancellation. */
  async #awaitStats(): Promise<void> {
    const callOff = onDeadline(this.settings.statsDrainMs + END_GRACE_MS, () => this.#end({}));
    while (!this.#ending) {
      // A reader that was already waiting may have been given the end.
      const event = await this.running.next().catch(() => undefined);
      if (!event || event.kind === "end") this.#end(event ?? {});
    }
    callOff();
  }

  #countBytes(byteLength: number): void {
    const { replyBytesMax } = this.settings;
    this.#rowBytes += byteLength;
    if (replyBytesMax === undefined || this.#rowBytes <= replyBytesMax) return;
    const message = `The reply passed ${replyBytesMax} bytes. Ask for less, or raise maxQueryResponseSizeBytes.`;
    this.cancel({ code: "resourceLimit", message, details: {} });
  }

  #record(event: QueryEvent): Step {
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
    if (this.#ending) return;
    this.#ending = ending;
    this.onEnd();
    this.#wakeReader?.(undefined);
  }
}
