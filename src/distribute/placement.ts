// The state of one query's placement, and the ways in which rows get from one fragment's workers to another's.
import { isVolatile } from "../expressions/core.ts";
import type { Expression } from "../plan/expression.ts";
import { columnsOf, type Plan, type Scan, type Shared } from "../plan/plan.ts";
import type { PlanningContext } from "../plan/query.ts";
import { type Distribution, sameSlot } from "../plan/stage.ts";
import { bytesOf, type Fragment, inOrder, rowsOf, type Spread, spreadOn } from "./fragment.ts";
import { withLeafLimit } from "./lite.ts";
import { type Read, readsOf } from "./reads.ts";
import { isLite, type Pool, poolOf } from "./workers.ts";

/** A fragment that will be a stage of its own. Without a distribution, it is a spool. */
export type Cut = Readonly<{ fragment: Fragment; distribution?: Distribution }>;

/** The workers that rows are sent to. */
export type Target = Pick<Fragment, "slots" | "isLeaf">;

export const NO_INPUT: Plan = { kind: "values", columns: [], rows: [] };

/** One worker deals with this many rows in about the time that it takes to start another. */
export const FEW_ROWS = 30_000;
/** A shuffle has a mailbox for each sender and receiver, so it gets no more receivers than it can keep busy. */
const BYTES_PER_RECEIVER = 2 ** 19;

export class Placement {
  /** Until the plan is cut, the `sharedId` of a placed node is a position here. Each comes after those that it reads. */
  readonly cuts: Cut[] = [];
  /** The cut of each of the plan's own shared subplans. */
  readonly spools = new Map<number, number>();
  readonly reads: ReadonlyMap<Scan, Read>;
  readonly pool: Pool;
  readonly isLite: boolean;

  constructor(
    plan: Plan,
    readonly context: PlanningContext,
  ) {
    this.reads = readsOf(plan, context);
    this.pool = poolOf([...this.reads.values()], context);
    this.isLite = isLite(context.settings);
  }

  readOf(scan: Scan): Read {
    return this.reads.get(scan) as Read;
  }

  /** Whether joins, sorts and the like may run where this fragment does. */
  mayWorkAt({ isLeaf }: Target): boolean {
    return !isLeaf || !this.pool.isExclusive;
  }

  /** One worker of the pool. `isLast`: it will have few rows, and no other stage is left to read them. */
  single(isLast = false): Target {
    return { slots: [isLast ? this.pool.lastSlot : this.pool.slots[0]], isLeaf: false };
  }

  /** As many of the pool's workers as `byteCount` can keep busy. */
  several(byteCount: number): Target {
    const wanted = this.alwaysSpreads ? undefined : Math.max(Math.ceil(byteCount / BYTES_PER_RECEIVER), 2);
    return { slots: inOrder(this.pool.slots.slice(0, wanted)), isLeaf: false };
  }

  get alwaysSpreads(): boolean {
    return this.context.settings.stageParallelism > 1 && !this.isLite;
  }

  /** All of the rows on one worker that may work on them. */
  gather(fragment: Fragment, isLast = false, distribution: Distribution = { kind: "broadcast" }): Fragment {
    if (fragment.slots.length === 1 && this.mayWorkAt(fragment)) return fragment;
    return this.send(fragment, this.single(isLast), distribution);
  }

  /** Rows that agree on `keys` on one worker. `isLast` as for `single`, if they turn out to be few. */
  bringTogether(fragment: Fragment, keys: readonly Expression[], isLast = false): Fragment {
    const stable = keys.filter((key) => key.kind !== "literal" && !isVolatile(key));
    const isFew = rowsOf(fragment.plan) <= FEW_ROWS;
    if (stable.length === 0 || (isFew && !this.alwaysSpreads)) return this.gather(fragment, isLast && isFew);
    return this.shuffle(fragment, this.several(bytesOf(fragment.plan)), stable);
  }

  shuffle(fragment: Fragment, target: Target, keys: readonly Expression[]): Fragment {
    return this.send(fragment, target, { kind: "hash", keys }, [spreadOn(keys)]);
  }

  send(fragment: Fragment, target: Target, distribution: Distribution, spreads: readonly Spread[] = []): Fragment {
    const { slots, isLeaf } = target;
    const sender = this.isLite && fragment.isLeaf ? withLeafLimit(fragment, this.context.settings) : fragment;
    const isSingle = slots.length === 1;
    if (isSingle && sender.slots.length === 1 && sameSlot(sender.slots[0], slots[0])) return { ...sender, isLeaf };
    const isSingleton = isSingle && distribution.kind !== "merge";
    const sharedId = this.cuts.push({
      fragment: sender,
      distribution: isSingleton ? { kind: "broadcast" } : distribution,
    });
    const columns = columnsOf(sender.plan);
    const plan: Shared = {
      kind: "shared",
      sharedId: sharedId - 1,
      input: NO_INPUT,
      columns,
      columnIds: columns.map(({ id }) => id),
      estimatedRows: sender.plan.estimatedRows,
    };
    return { plan, slots, spreads, isLeaf };
  }
}
