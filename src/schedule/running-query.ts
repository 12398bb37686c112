// A query as its broker's main thread sees it: planned on a worker, then run there or dispatched.
import type { Admission } from "../admission/admission.ts";
import { type ErrorData, toErrorData } from "../errors/errors.ts";
import type { Outbox } from "../mailbox/outbox.ts";
import { changesIn } from "../settings/changes.ts";
import { withOptions } from "../settings/settings.ts";
import { whenAdmitted } from "./admitted.ts";
import { dispatch, type RowSupply } from "./dispatch.ts";
import type { Network, QueryEvent, QueryRequest, RunningQuery } from "./engine-api.ts";
import type { Planned } from "./messages.ts";
import type { WorkerPool } from "./pool.ts";
import type { Run } from "./run.ts";
import { cancelled } from "./stopping.ts";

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
  const { sql, parameters, explains, identity, caller, sample, analysis } = request;
  const posted = { sql, parameters, explains, identity, caller, sample, analysis, excludedNodes };
  let { settings } = request;
  const run = pool.start({
    settings,
    receiverCounts: RESULT_STAGE,
    assign: ({ runId, stop, outboxes }) => ({
      kind: "query",
      request: posted,
      changes: changesIn(settings),
      arrivalMs,
      runId,
      stop,
      outboxes,
    }),
  });
  let isCancelled = false;
  let supply = localSupply(run);

  const planning = run.planned.then((planned) => {
    if (planned) settings = withOptions(settings, planned.options);
    if (!planned?.dispatch) {
      run.limitReading(arrivalMs, settings.timeoutMs);
      return planned;
    }
    run.outboxes.get(1)?.end(0);
    if (isCancelled) return planned;
    const work = { ...planned.dispatch, settings, arrivalMs };
    const start = () => dispatch(work, network, pool.allowance);
    const dispatched = planned.admission ? whenAdmitted(planned, work, admission, start) : start();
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
      if (planned) yield { kind: "columns", columns: planned.columns, settings, tables: planned.summary.tables };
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
function localSupply(run: Run): RowSupply {
  const stream = (run.outboxes.get(1) as Outbox).open(0, [], Number.POSITIVE_INFINITY);
  return {
    take: () => stream.next(),
    async outcome(readError) {
      const { outcome } = await run.ended;
      return outcome.error || !readError ? outcome : { ...outcome, error: toErrorData(readError) };
    },
    cancel: () => run.abort(cancelled()),
  };
}
