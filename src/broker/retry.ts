// Runs a query again on other replicas when it loses a worker, for as long as none of its rows has been passed on.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { ErrorData } from "../errors/errors.ts";
import type { Engine, QueryEvent, QueryRequest, RunningQuery } from "../schedule/engine-api.ts";

/** Until this much is ready, a failure can still be retried, or be a plain error with no rows. */
export const HELD_BYTES_MAX = 2 ** 20;

/** When no replica is left, one may be just coming back. These are the waits before each fresh start. */
const PAUSES_MS = [100, 400];

type Event<Kind> = Extract<QueryEvent, { kind: Kind }>;

export function runWithRetries(engine: Pick<Engine, "run">, request: QueryRequest): RunningQuery {
  const arrivalMs = request.arrivalMs ?? Date.now();
  const attempts = new Attempts();
  let running = engine.run({ ...request, arrivalMs });
  let isCancelled = false;

  async function* events(): AsyncGenerator<QueryEvent, QueryEvent> {
    let announced: Event<"columns"> | undefined;
    let held: Event<"rows">[] = [];
    let heldBytes = 0;
    while (true) {
      const event = await running.next();
      if (event.kind === "columns") {
        if (announced && !isDeepStrictEqual(announced.columns, event.columns)) return abandon();
        if (!announced) yield event;
        announced = event;
      } else if (event.kind === "rows") {
        held.push(event);
        heldBytes += event.bytes.length;
        if (heldBytes > HELD_BYTES_MAX) yield* held.splice(0);
      } else if (!event.error) {
        yield* held;
        return event;
      } else {
        const mayRetry = (await attempts.prepareAfter(event, heldBytes <= HELD_BYTES_MAX)) && !isCancelled;
        if (!mayRetry) return attempts.ending();
        held = [];
        heldBytes = 0;
        running = engine.run({ ...request, arrivalMs, excludedNodes: attempts.excludedNodes });
      }
    }
  }

  /** A table has changed between attempts, so the new rows do not fit the columns that were announced. */
  function abandon(): Event<"end"> {
    running.cancel();
    return attempts.ending();
  }

  const iterator = events();
  return {
    next: async () => (await iterator.next()).value,
    cancel() {
      isCancelled = true;
      running.cancel();
    },
  };
}

/** The failed attempts at one query. Each excludes a node or uses up a pause, so there is an end to them. */
class Attempts {
  excludedNodes: readonly string[] = [];
  private readonly endings: Event<"end">[] = [];
  private pauseCount = 0;

  /** Says whether another attempt could go better. */
  async prepareAfter(ending: Event<"end">, isUnseen: boolean): Promise<boolean> {
    this.endings.push(ending);
    if (!isUnseen || !isNodeFault(ending.error)) return false;
    const nodeId = ending.error?.details.nodeId;
    if (nodeId !== undefined && !this.excludedNodes.includes(nodeId)) {
      this.excludedNodes = [...this.excludedNodes, nodeId];
      return true;
    }
    if (ending.error?.code !== "unavailable" || this.pauseCount === PAUSES_MS.length) return false;
    await sleep(PAUSES_MS[this.pauseCount++]);
    this.excludedNodes = [];
    return true;
  }

  /** That no replica is left says less than what happened to the last one. */
  ending(): Event<"end"> {
    const last = this.endings[this.endings.length - 1];
    const cause = this.endings.findLast(({ error }) => error?.details.nodeId !== undefined);
    return isNodeFault(last.error) ? (cause ?? last) : last;
  }
}

function isNodeFault(error: ErrorData | undefined): boolean {
  return error?.code === "unavailable" || error?.code === "damagedSegment";
}
