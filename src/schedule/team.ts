// Shares a job between the query's lead and the other workers. The lead starts at once and never waits for a peer
// to turn up: one that is busy joins late or not at all, and a job of one unit involves nobody else.
import type { MessagePort } from "node:worker_threads";
import { fromErrorData, toErrorData } from "../errors/errors.ts";
import { pages } from "../memory/arena.ts";
import { Budget } from "../memory/budget.ts";
import { Scratch } from "../memory/scratch.ts";
import { currentMeter, idleMeter, Sheet, switchTo } from "../operators/meter.ts";
import { type Job, make, type Portable, type Steps, type Thread } from "../operators/operator.ts";
import type { Arenas } from "./arenas.ts";
import type { BetweenPeers, Invitation, Outcome, Ticket } from "./messages.ts";
import { sliceIsOver, start } from "./run-queue.ts";
import { causeOf, requestStop, throwIfStopped } from "./stopping.ts";

const Progress = { nextUnit: 0, helperCount: 1, count: 2 } as const;
/** What the lead sets `helperCount` to when there is nothing left to help with. */
const CLOSED = -(2 ** 30);

type Work = Pick<Invitation, "job" | "unitCount" | "progress" | "ticket">;
type Gathering = { outcomes: Outcome[]; wake?: () => void };

export class Team {
  private readonly gatherings = new Map<number, Gathering>();
  private lastJobId = 0;

  constructor(
    private readonly peers: readonly MessagePort[],
    private readonly arenas: Arenas,
  ) {
    for (const peer of peers) peer.on("message", (message: BetweenPeers) => this.receive(message, peer));
  }

  get threadCount(): number {
    return this.peers.length + 1;
  }

  /** Ends, even by an error, only once every helper has let go of the query's memory. */
  *lead<Result>(
    job: Portable<Job<Result>>,
    unitCount: number,
    ticket: Ticket,
    { threadCount, usedMs }: Readonly<{ threadCount: number; usedMs: number }>,
  ): Steps<Result[]> {
    const invited = this.peers.slice(0, Math.max(Math.min(threadCount, unitCount) - 1, 0));
    const bytes = 4 * Progress.count;
    const progress = new Int32Array(invited.length > 0 ? new SharedArrayBuffer(bytes) : new ArrayBuffer(bytes));
    const jobId = ++this.lastJobId;
    const gathering: Gathering = { outcomes: [] };
    this.gatherings.set(jobId, gathering);
    const { id: meterId, sheet } = currentMeter();
    const invitation: Invitation = { kind: "invitation", jobId, job, unitCount, progress, ticket, usedMs, meterId };
    for (const peer of invited) peer.postMessage(invitation);

    const own = yield* work(invitation);
    const helperCount = Atomics.exchange(progress, Progress.helperCount, CLOSED);
    while (gathering.outcomes.length < helperCount) {
      yield new Promise<void>((wake) => {
        gathering.wake = wake;
      });
    }
    this.gatherings.delete(jobId);
    for (const { readings = [] } of gathering.outcomes) sheet.add(readings);
    return resultsOf([own, ...gathering.outcomes]) as Result[];
  }

  private receive(message: BetweenPeers, peer: MessagePort): void {
    if (message.kind === "invitation") {
      const arena = this.arenas.at(message.ticket.arenaIndex);
      const { stop, isSecondary } = message.ticket;
      start({ steps: help(message, peer), arena, account: { usedMs: message.usedMs, stop, isSecondary } });
      return;
    }
    const gathering = this.gatherings.get(message.jobId);
    gathering?.outcomes.push(message.outcome);
    gathering?.wake?.();
  }
}

function budgetOf({ owner, memoryBytesMax }: Ticket): Budget {
  return new Budget(pages, owner, memoryBytesMax);
}

function* help(invitation: Invitation, lead: MessagePort): Steps {
  const { progress, unitCount, jobId } = invitation;
  if (Atomics.load(progress, Progress.nextUnit) >= unitCount) return;
  if (Atomics.add(progress, Progress.helperCount, 1) < 0) return;
  const sheet = new Sheet();
  switchTo(sheet.meter(invitation.meterId));
  const ending = yield* work(invitation);
  switchTo(idleMeter);
  const outcome = { ...ending, readings: sheet.readings() };
  lead.postMessage({ kind: "outcome", jobId, outcome } satisfies BetweenPeers);
}

/** Claims and runs units until there are none left. */
function* work({ job: recipe, unitCount, progress, ticket }: Work): Steps<Outcome> {
  const budget = budgetOf(ticket);
  const meter = currentMeter();
  const scratches: Scratch[] = [];
  const lasting = (purpose: string) => new Scratch(budget.for(purpose));
  const thread: Thread = {
    batchRowsMax: ticket.batchRowsMax,
    lasting,
    scratch: (purpose) => scratches[scratches.push(lasting(purpose)) - 1],
    shouldPause: sliceIsOver,
  };
  const claim = () => Atomics.add(progress, Progress.nextUnit, 1);
  try {
    const job = make(recipe, thread);
    for (let unit = claim(); unit < unitCount; unit = claim()) {
      throwIfStopped(ticket);
      for (const pause of job.run(unit) ?? []) {
        yield pause;
        throwIfStopped(ticket);
      }
      if (sliceIsOver()) yield;
    }
    return { result: job.finish() };
  } catch (error) {
    requestStop(ticket.stop);
    return { error: toErrorData(error) };
  } finally {
    switchTo(meter);
    for (const scratch of scratches) scratch.release();
  }
}

function resultsOf(outcomes: readonly Outcome[]): unknown[] {
  const cause = causeOf(outcomes.flatMap(({ error }) => error ?? []));
  if (cause) throw fromErrorData(cause);
  return outcomes.map(({ result }) => result);
}
