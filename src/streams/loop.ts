// A background job that goes on through failures.
import { setTimeout as sleep } from "node:timers/promises";
import { log } from "../log/log.ts";

const RETRY_MS = { first: 100, most: 3000 };

type Job = Readonly<{
  signal: AbortSignal;
  /** What the log says when a step fails. */
  failure: string;
  table?: string;
  /** Told why the last step failed, or that it did not. */
  report?(problem: string | undefined): void;
}>;

/** `step` gives how long to rest before the next. A failure that repeats is logged once. */
export async function repeat({ signal, failure, table, report }: Job, step: () => Promise<number>): Promise<void> {
  let problem: string | undefined;
  let restMs = 0;
  while (!signal.aborted) {
    try {
      restMs = await step();
      problem = undefined;
    } catch (error) {
      const { message } = error as Error;
      if (message !== problem && !signal.aborted) log.warn({ table, problem: message }, failure);
      restMs = problem === undefined ? RETRY_MS.first : Math.min(2 * restMs, RETRY_MS.most);
      problem = message;
    }
    report?.(problem);
    await sleep(Math.max(0, restMs), undefined, { signal }).catch(() => {});
  }
}
