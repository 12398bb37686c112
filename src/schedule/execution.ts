// Runs a query's stages from its lead worker, and gives operators what they need for that.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { Stage } from "../distribute/stages.ts";
import { assert } from "../errors/errors.ts";
import type { Budget } from "../memory/budget.ts";
import { type Counter, createCounter } from "../memory/counter.ts";
import { Scratch } from "../memory/scratch.ts";
import { openPlan } from "../operators/open.ts";
import type { Demand, Execution, Job, Pipeline, Portable, Steps } from "../operators/operator.ts";
import { fillSpool, type Spool } from "../operators/spool.ts";
import type { Plan } from "../plan/plan.ts";
import type { Settings } from "../settings/settings.ts";
import type { Ticket } from "./messages.ts";
import { budgetOf, type Team } from "./team.ts";

export type Surroundings = Readonly<{ catalog: CatalogSnapshot; team: Team; arenaIndex: number; usedMs(): number }>;

/** Its methods are bound, so that a copy with some of them replaced still works. */
export class QueryExecution implements Execution {
  readonly catalog: CatalogSnapshot;
  readonly threadCount: number;
  readonly scannedRows: Counter;
  private readonly budget: Budget;
  private readonly memories = new Map<string, Scratch>();
  private readonly spools = new Map<number, Spool>();
  private readonly cleanUps: (() => void)[] = [];

  constructor(
    readonly settings: Settings,
    private readonly ticket: Ticket,
    private readonly surroundings: Surroundings,
  ) {
    this.catalog = surroundings.catalog;
    this.threadCount = Math.min(surroundings.team.threadCount, settings.queryThreadsMax);
    this.budget = budgetOf(ticket);
    this.scannedRows = createCounter(this.lasting("expression"));
  }

  /** Fills the spools, and opens the stage that feeds the broker. */
  *runStages(stages: readonly Stage[], execution: Execution = this): Steps<Pipeline> {
    for (const { plan, columnIds, output } of stages) {
      const rows = yield* execution.open(plan, { columns: columnIds, filters: [] });
      if (output.kind === "broker") return rows;
      this.spools.set(output.sharedId, yield* fillSpool(rows, columnIds, execution));
    }
    assert(false, "a stage that feeds the broker");
  }

  readonly open = (plan: Plan, demand: Demand, execution?: Execution): Steps<Pipeline> =>
    openPlan(plan, demand, execution ?? this, this.spools);

  readonly run = <Result>(job: Portable<Job<Result>>, unitCount: number): Steps<Result[]> => {
    const { team, usedMs } = this.surroundings;
    return team.lead(job, unitCount, this.ticket, { threadCount: this.threadCount, usedMs: usedMs() });
  };

  readonly lasting = (purpose: string): Scratch =>
    this.memories.getOrInsertComputed(purpose, () => new Scratch(this.budget.for(purpose)));

  readonly onEnd = (cleanUp: () => void): void => {
    this.cleanUps.push(cleanUp);
  };

  end(): void {
    for (const cleanUp of this.cleanUps) cleanUp();
  }
}
