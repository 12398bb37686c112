// Runs the stage workers of one slot from their lead thread, and gives operators what they need for that.
import { givesWay } from "../admission/policy.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { answerTo, ask } from "../mailbox/office.ts";
import type { OutboxAddress } from "../mailbox/protocol.ts";
import { pages } from "../memory/arena.ts";
import { type Budget, openBudget } from "../memory/budget.ts";
import type { NodeMemory } from "../memory/node-memory.ts";
import { Scratch } from "../memory/scratch.ts";
import { uniteFilters } from "../operators/exchange/key-filters.ts";
import { receive } from "../operators/exchange/receive.ts";
import { routingKeysOf, send } from "../operators/exchange/send.ts";
import { openPlan } from "../operators/open.ts";
import {
  alsoReading,
  type Demand,
  type Execution,
  type Job,
  type Pipeline,
  type Portable,
  type Steps,
} from "../operators/operator.ts";
import { fillSpool, readSpool, type Spool } from "../operators/spool.ts";
import type { Plan, Shared } from "../plan/plan.ts";
import { receiverCountOf, type Slot, type Stage, stageOf, workerIn } from "../plan/stage.ts";
import { totalOf } from "../plan/stats.ts";
import type { Settings } from "../settings/settings.ts";
import type { SlotOutcome } from "./engine-api.ts";
import { runsLed } from "./eviction.ts";
import type { RunSetup, Ticket } from "./messages.ts";
import { SlotStats } from "./slot-stats.ts";
import { throwIfStopped } from "./stopping.ts";
import type { Team } from "./team.ts";

/** What a lead thread has for any run. */
export type Surroundings = Readonly<{
  held: CatalogSnapshot;
  team: Team;
  arenaIndex: number;
  memory: NodeMemory;
  usedMs(): number;
}>;

export type Terms = Readonly<{ catalog: CatalogSnapshot; settings: Settings; slot: Slot; arrivalMs: number }>;

/** A spool that is being filled, or is full. */
type Filling = { spool?: Spool; settled: Promise<void> };

/** Its methods are bound, so that a copy with some of them replaced still works. */
export class SlotExecution implements Execution {
  readonly catalog: CatalogSnapshot;
  readonly held: CatalogSnapshot;
  readonly settings: Settings;
  readonly threadCount: number;
  readonly budget: Budget;
  stages: readonly Stage[] = [];
  private readonly stats: SlotStats;
  private readonly slot: Slot;
  private readonly ticket: Ticket;
  private readonly memories = new Map<string, Scratch>();
  private readonly spools = new Map<number, Filling>();
  private readonly cleanUps: (() => void)[] = [];

  constructor(
    private readonly setup: RunSetup,
    { catalog, settings, slot, arrivalMs }: Terms,
    private readonly surroundings: Surroundings,
  ) {
    const { held, team, arenaIndex, memory } = surroundings;
    const { batchRowsMax, timeoutMs } = settings;
    const memoryBytesMax = Math.min(settings.queryMemoryBytesMax, memory.queryBytesMax);
    this.catalog = catalog;
    this.held = held;
    this.settings =
      memoryBytesMax < settings.queryMemoryBytesMax ? { ...settings, queryMemoryBytesMax: memoryBytesMax } : settings;
    this.slot = slot;
    this.threadCount = Math.min(team.threadCount, settings.queryThreadsMax);
    this.budget = openBudget(pages, memoryBytesMax);
    this.ticket = {
      arenaIndex,
      owner: this.budget.owner,
      memoryBytesMax,
      batchRowsMax,
      timeoutMs,
      arrivalMs,
      stop: setup.stop,
      isSecondary: givesWay(settings),
    };
    runsLed.set(this.ticket, pages);
    this.stats = new SlotStats(catalog);
  }

  /** Runs this slot's worker of a stage that sends its rows on. A spool is filled when it is first read. */
  runStage(stage: Stage): Steps {
    return this.stats.charging(stage, this.sendStage(stage));
  }

  private *sendStage(stage: Stage): Steps {
    const place = { runId: this.setup.runId, stageId: stage.id };
    const wanted = stage.output.kind === "exchange" ? yield* answerTo(ask("filters", place, {})) : [];
    const demand = {
      columns: alsoReading(stage.columnIds, routingKeysOf(stage.output)),
      filters: uniteFilters(wanted, this.lasting("expression")),
    };
    const rows = yield* this.open(this.planOf(stage), demand);
    const outbox = this.setup.outboxes.get(stage.id) as OutboxAddress;
    yield* send(rows, stage, { place, outbox, receiverCount: receiverCountOf(stage, this.stages) }, this);
  }

  readonly open = (plan: Plan, demand: Demand): Steps<Pipeline> =>
    this.stats.opening(
      plan,
      openPlan(plan, demand, this, (...request) => this.openShared(...request)),
    );

  readonly run = <Result>(job: Portable<Job<Result>>, unitCount: number): Steps<Result[]> => {
    const { team, usedMs } = this.surroundings;
    return team.lead(job, unitCount, this.ticket, { threadCount: this.threadCount, usedMs: usedMs() });
  };

  readonly lasting = (purpose: string): Scratch =>
    this.memories.getOrInsertComputed(purpose, () => new Scratch(this.budget.for(purpose)));

  readonly throwIfStopped = (): void => throwIfStopped(this.ticket);

  readonly onEnd = (cleanUp: () => void): void => {
    this.cleanUps.push(cleanUp);
  };

  /** Frees all of its memory, and says what it did. */
  end(): SlotOutcome {
    for (const cleanUp of this.cleanUps) cleanUp();
    runsLed.delete(this.ticket);
    pages.closeOwner(this.budget.owner);
    const stats = this.stats.read(this.stages, this.slot, this.settings.statsMode);
    return { rowsScanned: totalOf(stats, "scan").rows ?? 0, stats };
  }

  private *openShared(plan: Shared, demand: Demand, execution: Execution): Steps<Pipeline> {
    const stage = stageOf(this.stages, plan.sharedId);
    if (stage.output.kind === "spool") return readSpool(plan, yield* this.spoolOf(stage, execution), demand);
    return yield* receive(plan, stage, { runId: this.setup.runId, stageId: stage.id }, demand, execution);
  }

  /** The first reader fills it, and any others wait. */
  private *spoolOf(stage: Stage, execution: Execution): Steps<Spool> {
    for (let known = this.spools.get(stage.id); known; throwIfStopped(this.ticket)) {
      if (known.spool) return known.spool;
      yield known.settled;
    }
    const { promise: settled, resolve: settle } = Promise.withResolvers<void>();
    const filling: Filling = { settled };
    this.spools.set(stage.id, filling);
    try {
      const rows = yield* execution.open(this.planOf(stage), { columns: new Set(stage.columnIds), filters: [] });
      filling.spool = yield* this.stats.charging(stage, fillSpool(rows, stage.columnIds, execution));
      return filling.spool;
    } finally {
      settle();
    }
  }

  private planOf(stage: Stage): Plan {
    return stage.workers[workerIn(stage, this.slot)].plan;
  }
}
