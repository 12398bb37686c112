// Gives each plan node of a slot its meter, and reads them out as the stats of the slot's stage workers.
import manifest from "../../package.json" with { type: "json" };
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { type Meter, Reach, Sheet, switchTo } from "../operators/meter.ts";
import type { Pipeline, Steps } from "../operators/operator.ts";
import type { Join, Plan, Scan } from "../plan/plan.ts";
import { ownInputsOf } from "../plan/rewrite.ts";
import { receiverCountOf, type Slot, type Stage, workerIn } from "../plan/stage.ts";
import type { Counts, OperatorStats, StageStats } from "../plan/stats.ts";
import { hasCompany } from "./run-queue.ts";

export class SlotStats {
  private readonly sheet = new Sheet();
  private readonly meters = new Map<Plan | Stage, Meter>();

  constructor(private readonly catalog: CatalogSnapshot) {}

  /** Charges `steps` to a node, or to a stage's send. Whatever they charge to other nodes is left out. */
  *charging<Result>(subject: Plan | Stage, steps: Steps<Result>): Steps<Result> {
    const outer = switchTo(this.meterOf(subject));
    try {
      const result = yield* steps;
      if (hasCompany()) yield;
      return result;
    } finally {
      switchTo(outer);
    }
  }

  /** Notes where a node's rows leave its pipeline. */
  *opening(plan: Plan, steps: Steps<Pipeline>): Steps<Pipeline> {
    const pipeline = yield* this.charging(plan, steps);
    const meterId = this.meterOf(plan).id;
    const feeds = pipeline.feeds.map((feed) => ({
      ...feed,
      marks: [...(feed.marks ?? []), { level: feed.operators.length, meterId }],
    }));
    return { ...pipeline, feeds };
  }

  read(stages: readonly Stage[], slot: Slot, mode: StageStats["mode"]): StageStats[] {
    return stages.flatMap((stage) => {
      const worker = stage.workers[workerIn(stage, slot)];
      if (!worker) return [];
      const counts = { ...this.countsOf(stage), rows: this.countsOf(worker.plan).rows };
      const send: OperatorStats = { kind: "send", inputCount: 1, counts };
      return {
        stageId: stage.id,
        workerCount: 1,
        receiverCount: receiverCountOf(stage, stages),
        mode,
        versions: [manifest.version],
        operators: [send, ...operatorsOf(worker.plan).map((plan) => this.describe(plan))],
      };
    });
  }

  private describe(plan: Plan): OperatorStats {
    const counts = this.countsOf(plan);
    const scan = scanOf(plan);
    if (scan) {
      return { kind: "scan", inputCount: 0, counts: { ...counts, ...this.scanned(plan, scan) }, table: scan.table };
    }
    const plain = { kind: plan.kind, inputCount: ownInputsOf(plan).length, counts };
    const holding = (source: Plan) => {
      const dropped = source === plan ? 0 : (counts.rowsDropped ?? 0);
      return { ...plain, counts: { ...counts, rowsHeld: (this.countsOf(source).rows ?? 0) - dropped } };
    };
    if (plan.kind === "shared") return { ...plain, senderId: plan.sharedId };
    if (plan.kind === "join") return { ...holding(plan[plan.build ?? "right"]), strategy: strategyOf(plan) };
    if (plan.kind === "window") return holding(plan.input);
    return plan.kind === "aggregate" && plan.keys.length > 0 ? holding(plan) : plain;
  }

  private scanned(plan: Plan, scan: Scan): Counts {
    const segments = scan.segments ?? this.catalog.tables.get(scan.table)?.segments ?? [];
    const meter = this.meters.get(plan);
    const { rows = 0, rowsRead = 0, entriesInFilter = 0 } = this.countsOf(plan);
    const reaches = [...(meter?.reaches?.values() ?? [])];
    const reaching = (step: number) => reaches.filter((reach) => reach >= step).length;
    return {
      rowsTotal: segments.reduce((total, segment) => total + segment.rowCount, 0),
      entriesInFilter: entriesInFilter + rowsRead * (meter?.columns?.tested ?? 0),
      entriesPostFilter: rows * (meter?.columns?.given ?? 0),
      segments: segments.length,
      segmentsVisited: reaching(Reach.visited),
      segmentsProcessed: reaching(Reach.processed),
      segmentsMatched: reaching(Reach.matched),
    };
  }

  private countsOf(subject: Plan | Stage): Counts {
    return this.meters.get(subject)?.counts ?? {};
  }

  private meterOf(subject: Plan | Stage): Meter {
    return this.meters.getOrInsertComputed(subject, () => this.sheet.meter(this.meters.size));
  }
}

/** The nodes that have stats, each before its inputs. */
export function operatorsOf(plan: Plan, found: Plan[] = []): Plan[] {
  found.push(plan);
  if (!scanOf(plan)) for (const input of ownInputsOf(plan)) operatorsOf(input, found);
  return found;
}

/** A scan runs the filter above it, so the two count as one. */
function scanOf(plan: Plan): Scan | undefined {
  const below = plan.kind === "filter" ? plan.input : plan;
  return below.kind === "scan" ? below : undefined;
}

function strategyOf({ type, hints }: Join): OperatorStats["strategy"] {
  if (hints?.join_strategy === "lookup") return "lookup";
  return type === "semi" ? "semi" : undefined;
}
