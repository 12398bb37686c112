// Starts a query's stages in their slots, reads the last one's rows, and stops them all if any fails.

import { setTimeout as sleep } from "node:timers/promises";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { type ErrorData, fromErrorData, toErrorData } from "../errors/errors.ts";
import type { MailboxAllowance } from "../mailbox/allowance.ts";
import { type Chunk, discard } from "../mailbox/protocol.ts";
import type { Plan } from "../plan/plan.ts";
import { type Slot, type Stage, sameSlot, stageOf } from "../plan/stage.ts";
import { mergeStats, type StageStats } from "../plan/stats.ts";
import type { Settings } from "../settings/settings.ts";
import type { Network, SlotOutcome } from "./engine-api.ts";
import { openInbox } from "./slots.ts";
import { cancelled, causeOf, onDeadline, timedOut } from "./stopping.ts";

export type RowSupply = Readonly<{
  take(): Promise<Chunk | undefined>;
  /** To be asked once `take` has given the end, or thrown `readError`. */
  outcome(readError: unknown): Promise<SlotOutcome>;
  cancel(): void;
}>;

/** `ended` resolves once no slot has any more use for the segments that the query was planned on. */
export type Dispatched = RowSupply & Readonly<{ ended: Promise<unknown> }>;

type Dispatch = Readonly<{ stages: readonly Stage[]; catalog: CatalogSnapshot; settings: Settings; arrivalMs: number }>;

const NO_PLAN: Plan = { kind: "values", columns: [], rows: [] };

export function dispatch(
  { stages, catalog, settings, arrivalMs }: Dispatch,
  network: Network,
  allowance: MailboxAllowance,
): Dispatched {
  const queryId = crypto.randomUUID();
  const timeLeftMs = arrivalMs + settings.timeoutMs - Date.now();
  const stopping = new AbortController();
  const errors: ErrorData[] = [];
  const stats: StageStats[] = [];
  let rowsScanned = 0;

  const ends = slotsOf(stages).map(async (slot) => {
    const work = { queryId, slot, stages: stages.map((stage) => seenFrom(slot, stage)), catalog, settings, timeLeftMs };
    const outcome = await network
      .runSlot(work, stopping.signal)
      .catch((error): SlotOutcome => ({ rowsScanned: 0, error: toErrorData(error) }));
    rowsScanned += outcome.rowsScanned;
    stats.push(...(outcome.stats ?? []));
    if (outcome.error) noteFailure(outcome.error);
  });
  const { windowBytes } = settings;
  const inbox = openInbox(
    { queryId, sender: stageOf(stages, 1), receiver: 0, filters: [], windowBytes },
    network,
    allowance,
  );
  const callOff = onDeadline(timeLeftMs, () => stop(toErrorData(timedOut(settings.timeoutMs))));

  /** A slot that is only cancelled was stopped by another, whose own report says why and is on its way. */
  function noteFailure(error: ErrorData): void {
    if (error.code === "cancelled") errors.push(error);
    else stop(error);
  }

  function stop(error: ErrorData): void {
    errors.push(error);
    callOff();
    inbox.fail(fromErrorData(error));
    stopping.abort();
  }

  const stopped = new Promise((resolve) => stopping.signal.addEventListener("abort", resolve));
  return {
    ended: Promise.race([Promise.all(ends), stopped]),
    async take() {
      const chunk = await inbox.take();
      if (!chunk) return undefined;
      // A buffer that has waited in a window is old to the collector, and would stay until a full collection.
      const bytes = chunk.bytes.slice();
      discard(chunk.bytes);
      return { bytes, rowCount: chunk.rowCount };
    },
    async outcome(readError) {
      if (readError) noteFailure(toErrorData(readError));
      // Slots that have been stopped get a moment in which to send their stats.
      await Promise.race([Promise.all(ends), stopped.then(() => sleep(settings.statsDrainMs))]);
      callOff();
      inbox.close();
      return { rowsScanned, stats: mergeStats(stats), error: causeOf(errors) };
    },
    cancel: () => stop(toErrorData(cancelled())),
  };
}

function slotsOf(stages: readonly Stage[]): Slot[] {
  const slots = stages.flatMap(({ workers }) => workers.map(({ slot }) => slot));
  return [...new Map(slots.map((slot) => [`${slot.index} ${slot.nodeId}`, slot])).values()];
}

/** A slot has no use for the plans of others, and their lists of segments are long. */
function seenFrom(slot: Slot, stage: Stage): Stage {
  const workers = stage.workers.map((worker) => (sameSlot(worker.slot, slot) ? worker : { ...worker, plan: NO_PLAN }));
  return { ...stage, workers };
}
