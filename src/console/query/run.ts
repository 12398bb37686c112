// The query that the console is running or last ran.
import { signal } from "@preact/signals";
import { type Failure, failureOf, type Stats } from "../../client/client.ts";
import { counted, formatBytes } from "../common/format.ts";
import type { Draft } from "../common/route.ts";
import { client } from "../common/session.ts";
import { Rows } from "../results/rows.ts";
import { remember } from "./history.ts";

export type Request = Draft &
  Readonly<{
    timeoutSeconds?: number;
    /** Where `sql` starts in the editor, if it is a selection. */
    offset: number;
    explains: boolean;
  }>;

export type Run = Readonly<{
  request: Request;
  elapsedMs: number;
  /** Set only while it runs. */
  cancel?: () => void;
  rows?: Rows;
  /** How many of the rows had come when this was published. */
  rowCount: number;
  stats?: Stats;
  plan?: string;
  failure?: Failure;
}>;

/** A tab that holds much more than this may crash. */
const HELD_BYTES_MAX = 10 ** 9;
const PROGRESS_MS = 80;

export const currentRun = signal<Run | undefined>(undefined);

export async function startRun(request: Request): Promise<void> {
  currentRun.value?.cancel?.();
  const { sql, multiStage, timeoutSeconds } = request;
  const stop = new AbortController();
  const timeout = timeoutSeconds ? { timeoutMs: Math.ceil(1000 * timeoutSeconds) } : undefined;
  const options = { signal: stop.signal, options: { useMultistageEngine: multiStage, ...timeout } };
  const startMs = performance.now();
  let run: Run = { request, elapsedMs: 0, rowCount: 0, cancel: () => stop.abort() };
  currentRun.value = run;

  function publish(changes: Partial<Run> = {}): void {
    run = { ...run, ...changes, elapsedMs: performance.now() - startMs, rowCount: run.rows?.count ?? 0 };
    if (currentRun.value?.request === request) currentRun.value = run;
  }

  async function fetchRows(): Promise<Partial<Run>> {
    const stream = await client.stream(sql, options);
    const rows = new Rows(stream.columns);
    publish({ rows });
    for await (const batch of stream) {
      rows.add(batch);
      if (rows.byteCount > HELD_BYTES_MAX) throw new Error(`The console holds at most ${formatBytes(HELD_BYTES_MAX)}.`);
    }
    return { stats: stream.stats };
  }

  const progress = setInterval(() => publish(), PROGRESS_MS);
  const fetching = request.explains ? client.explain(sql, options).then((plan) => ({ plan })) : fetchRows();
  const ending = await fetching.catch((error) => ({
    failure: stop.signal.aborted ? { kind: "cancelled", message: "The query was cancelled." } : failureOf(error),
  }));
  clearInterval(progress);
  publish({ ...ending, cancel: undefined });
  if (!request.explains)
    remember({ sql, multiStage, outcome: run.failure ? "no result" : counted(run.rowCount, "row") });
}

/** Why the rows that are shown are not the whole answer, if they are not. */
export function shortfallOf({ failure, stats, rowCount }: Run): string | undefined {
  if (failure && rowCount > 0) return `${failure.message} Only the first ${counted(rowCount, "row")} came.`;
  if (stats?.partial) return "A limit such as maxRowsInJoin or numGroupsLimit dropped rows, so these may be wrong.";
  return undefined;
}
