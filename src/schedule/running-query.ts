// A query as its broker's main thread sees it: planned on a worker, then run there or dispatched.
import type { Admission } from "../admission/admission.ts";
import { type ErrorData, toErrorData } from "../errors/errors.ts";
import type { Outbox } from "../mailbox/outbox.ts";
import { keyOfSettings } from "../settings/key.ts";
import { whenAdmitted } from "./admitted.ts";
import { dispatch, type RowSupply } from "./dispatch.ts";
import type { Network, QueryEvent, QueryRequest, RunningQuery } from "./engine-api.ts";
import type { Planned } from "./messages.ts";
import type { WorkerPool } from "./pool.ts";
import type { Run } from "./run.ts";
import { cancelled, onDeadline, timedOut } from "./stopping.ts";

const RESULT_STAGE = new Map([[1, 1]]);
export const NOTHING_DONE = {
  tables: [],
  rowsTotal: 0,
  rowsScanned: 0,
  segmentsQueried: 0,
  workerCounts: [],
  serverCount: 0,
};

export function runQuery(
  request: QueryRequest,
  pool: WorkerPool,
  network: Network,
  admission: Admission,
): RunningQuery {
  const arrivalMs = request.arrivalMs ?? Date.now();
  const excludedNodes = [...(request.excludedNodes ?? []), ...network.lostNodes()];
  const settingsKey = keyOfSettings(request.settings);
  const run = pool.start({
    settings: request.settings,
    receiverCounts: RESULT_STAGE,
    assign: (setup) => ({ kind: "query", request: { ...request, excludedNodes }, settingsKey, arrivalMs, ...setup }),
  });
  let isCancelled = false;
  let supply = localSupply(run, arrivalMs);

  const planning = run.planned.then((planned) => {
    if (!planned?.dispatch) return planned;
    run.outboxes.get(1)?.end(0);
    if (isCancelled) return planned;
    const work = { ...planned.dispatch, settings: planned.columns.settings, arrivalMs };
    const start = () => dispatch(work, network, pool.allowance);
    const dispatched = planned.admission ? whenAdmitted(planned, arrivalMs, admission, start) : start();
    run.snapshotReleased = dispatched.ended;
    supply = dispatched;
    return planned;
  });

  async function* events(): AsyncGenerator<QueryEvent, QueryEvent> {
    const planned: Planned | undefined = await planning;
    const isShown = planned && !planned.isAnalyzed;
    let readError: unknown;
    try {
      // Quotas are charged at this event, so an EXPLAIN ANALYZE gives it before it runs.
      if (planned) yield planned.columns;
      for (let chunk = await supply.take(); chunk; chunk = await supply.take()) {
        if (isShown) yield { kind: "rows", bytes: chunk.bytes, rowCount: chunk.rowCount };
      }
    } catch (error) {
      readError = error;
    }
    const { rowsScanned, stats = [], error } = await supply.outcome(readError);
    const summary = planned?.summary ?? { ...NOTHING_DONE, multiStage: (await run.ended).multiStage };
    const end = { kind: "end", summary: { ...summary, rowsScanned, stats }, error } as const;
    if (error || !planned?.dispatch || !planned.isAnalyzed) return end;
    return { ...end, error: yield* describe({ stages: planned.dispatch.stages, stats }) };
  }

  /** The rows of an EXPLAIN ANALYZE come from a second run, which has the stats of the first. */
  async function* describe(analysis: QueryRequest["analysis"]): AsyncGenerator<QueryEvent, ErrorData | undefined> {
    const second = runQuery({ ...request, analysis }, pool, network, admission);
    supply = { ...supply, cancel: () => second.cancel() };
    for (;;) {
      const event = await second.next();
      if (event.kind === "end") return event.error;
      if (event.kind === "rows") yield event;
    }
  }

  const iterator = events();
  return {
    next: async () => (await iterator.next()).value,
    cancel() {
      isCancelled = true;
      supply.cancel();
    },
  };
}

/** The rows of a query that its lead runs itself. */
function localSupply(run: Run, arrivalMs: number): RowSupply {
  const stream = (run.outboxes.get(1) as Outbox).open(0, [], Number.POSITIVE_INFINITY);
  // Once the threads are done, nothing else would take the rows away from a client that has stalled.
  run.ended.then(async () => {
    const planned = await run.planned;
    if (!planned || planned.dispatch) return;
    const { timeoutMs } = planned.columns.settings;
    run.finished.then(onDeadline(arrivalMs + timeoutMs - Date.now(), () => run.abort(timedOut(timeoutMs))));
  });
  return {
    take: () => stream.next(),
    async outcome(readError) {
      const { outcome } = await run.ended;
      return outcome.error || !readError ? outcome : { ...outcome, error: toErrorData(readError) };
    },
    cancel: () => run.abort(cancelled()),
  };
}
