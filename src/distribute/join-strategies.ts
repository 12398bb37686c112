// Every way in which the matching rows of a join's two sides can be made to meet, with what each would cost.
import { arrayOf, INT } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { call, type Expression, literal, textLiteral } from "../plan/expression.ts";
import type { Join, JoinKey } from "../plan/plan.ts";
import type { Slot } from "../plan/stage.ts";
import { copyOn, workOf } from "./copies.ts";
import { bytesOf, type Fragment, fitsIn, inOrder, positionsIn, rowsOf, type Spread } from "./fragment.ts";
import type { Placement, Target } from "./placement.ts";
import { hasOneText } from "./pruning.ts";

export type Side = "left" | "right";
export type Sides<T> = Readonly<Record<Side, T>>;

/** In the words of Pinot's `left_distribution_type` and `right_distribution_type`. */
type Movement = "local" | "hash" | "broadcast";

export type Strategy = Readonly<{
  name: "local" | "colocated" | "lookup" | "broadcast" | "partition-based" | "shuffled" | "gathered";
  movements: Sides<Movement>;
  target: Target;
  /** Of getting the rows there, in the time that it takes to send one byte. */
  cost: number;
  /** Makes the exchanges. The result's spreads are those of rows that only one worker has. */
  arrange(): Sides<Fragment>;
}>;

/** Starting a stage and opening its mailboxes. */
const STAGE_COST = 200_000;
const MAILBOX_COST = 20_000;
/** Putting a row in a join's table, or looking it up there. */
export const JOIN_ROW_COST = 8;
const COPIED_ROW_COST = 2;
/** Running a table's partition function. */
const PARTITIONED_ROW_COST = 100;

const OTHER: Sides<Side> = { left: "right", right: "left" };
const SIDES: readonly Side[] = ["right", "left"];

export function strategiesFor(join: Join, inputs: Sides<Fragment>, placement: Placement): Strategy[] {
  const options = new JoinOptions(join, inputs, placement);
  if (placement.isLite) return [options.gathered()];
  return [
    ...options.inPlace(),
    ...SIDES.flatMap((side) => [...options.repeating(side), ...options.following(side)]),
    ...options.shuffled(),
    options.gathered(),
  ];
}

class JoinOptions {
  /** Those that rows can be routed by. A null-aware join has to see every right row. */
  private readonly keys: readonly JoinKey[];

  constructor(
    private readonly join: Join,
    private readonly inputs: Sides<Fragment>,
    private readonly placement: Placement,
  ) {
    this.keys = join.nullAware ? [] : join.keys.filter(({ left, right }) => !isVolatile(left) && !isVolatile(right));
  }

  /** Both sides stay: they are on one worker, or spread alike. */
  inPlace(): Strategy[] {
    const { left, right } = this.inputs;
    const slots = inOrder([...left.slots, ...right.slots]);
    const isAlike = left.spreads.some((one) => right.spreads.some((other) => this.areAligned(one, other)));
    if (slots.length > 1 && !(isAlike && fitsIn(left, slots) && fitsIn(right, slots))) return [];
    const target = { slots, isLeaf: left.isLeaf || right.isLeaf };
    const movements = { left: "local", right: "local" } as const;
    return [{ name: slots.length > 1 ? "colocated" : "local", movements, target, cost: 0, arrange: () => this.inputs }];
  }

  /** Each worker of the other side gets all of this one: from its own server's copy, or by a broadcast. */
  repeating(side: Side): Strategy[] {
    const target = this.inputs[OTHER[side]];
    const workerCount = target.slots.length;
    if (workerCount > 1 && keepsUnpairedRows(this.join, side)) return [];
    const input = this.inputs[side];
    // Every worker handles all of these rows, where it would otherwise get a share.
    const repeatedCost = JOIN_ROW_COST * rowsOf(input.plan) * (workerCount - 1);
    const broadcast = this.moving(
      side,
      workerCount > 1 ? "broadcast" : "gathered",
      "broadcast",
      this.sendingCost(side, target, workerCount),
      () => this.placement.send(input, target, { kind: "broadcast" }),
    );
    const plan = copyOn(this.join[side], target.slots, this.placement);
    const lookups = (plan ? [plan] : []).map((copy) => {
      const cost = COPIED_ROW_COST * workOf(copy) * Math.max(workerCount - 1, 1);
      return this.moving(side, "lookup", "local", cost, () => ({ ...target, plan: copy, spreads: [] }));
    });
    return [...lookups, broadcast].map((strategy) => ({ ...strategy, cost: strategy.cost + repeatedCost }));
  }

  /** This side's rows go to wherever the other side's spread has put their keys. */
  following(side: Side): Strategy[] {
    const target = this.inputs[OTHER[side]];
    const input = this.inputs[side];
    return (target.slots.length > 1 ? target.spreads : []).flatMap((spread) => {
      const keys = positionsIn(spread, this.keysOf(OTHER[side]))?.map((position) => this.keys[position][side]);
      if (!keys) return [];
      const cost = this.sendingCost(side, target, 1);
      const { partitions } = spread;
      if (!partitions)
        return this.moving(side, "shuffled", "hash", cost, () => this.placement.shuffle(input, target, keys));
      // Modulo refuses text that is not a number, which the other side is free to hold.
      if (!hasOneText(keys[0].type) || (keys[0].type.name === "STRING" && /modulo/.test(partitions.partitioningKey)))
        return [];
      return this.moving(side, "partition-based", "hash", cost + PARTITIONED_ROW_COST * this.rowsSent(side), () =>
        this.placement.send(input, target, { kind: "direct", worker: workerOf(keys[0], partitions, target.slots) }),
      );
    });
  }

  shuffled(): Strategy[] {
    if (this.keys.length === 0) return [];
    const { left, right } = this.inputs;
    const target = this.placement.several(bytesOf(left.plan) + bytesOf(right.plan));
    const shuffle = (side: Side) => this.placement.shuffle(this.inputs[side], target, this.keysOf(side));
    return [this.movingBoth("shuffled", "hash", target, shuffle)];
  }

  gathered(): Strategy {
    const target = this.placement.single();
    const gather = (side: Side) => this.placement.send(this.inputs[side], target, { kind: "broadcast" });
    return this.movingBoth("gathered", "broadcast", target, gather);
  }

  private moving(side: Side, name: Strategy["name"], movement: Movement, cost: number, move: () => Fragment): Strategy {
    const movements = { left: "local", right: "local", [side]: movement } as const;
    const arrange = () => {
      const moved = move();
      return { ...this.inputs, [side]: movement === "hash" ? moved : { ...moved, spreads: [] } };
    };
    return { name, movements, target: this.inputs[OTHER[side]], cost, arrange };
  }

  private movingBoth(
    name: Strategy["name"],
    movement: Movement,
    target: Target,
    move: (side: Side) => Fragment,
  ): Strategy {
    const cost = this.sendingCost("left", target, 1) + this.sendingCost("right", target, 1);
    const arrange = () => ({ left: move("left"), right: move("right") });
    return { name, movements: { left: movement, right: movement }, target, cost, arrange };
  }

  private sendingCost(side: Side, target: Target, copyCount: number): number {
    const { plan, slots } = this.inputs[side];
    if (inOrder([...slots, ...target.slots]).length === 1) return 0;
    const byteCount = (bytesOf(plan) * this.rowsSent(side)) / Math.max(rowsOf(plan), 1);
    return STAGE_COST + MAILBOX_COST * slots.length * target.slots.length + byteCount * copyCount;
  }

  /** The build side's keys reach the other side's scans, which then send little more than will match. */
  private rowsSent(side: Side): number {
    const { join } = this;
    const rows = rowsOf(this.inputs[side].plan);
    const isProbe = side !== (join.build ?? "right");
    const isFiltered =
      isProbe && this.keys.length > 0 && (join.type === "inner" || (join.type === "semi" && side === "left"));
    return isFiltered ? Math.min(rows, 2 * rowsOf(join)) : rows;
  }

  private areAligned(left: Spread, right: Spread): boolean {
    const pairsUp = (_: unknown, index: number) =>
      this.keys.some(
        (key) =>
          positionsIn({ keys: [left.keys[index]] }, [key.left]) &&
          positionsIn({ keys: [right.keys[index]] }, [key.right]),
      );
    return left.keys.length === right.keys.length && left.keys.every(pairsUp) && arePlacedAlike(left, right);
  }

  private keysOf(side: Side): Expression[] {
    return this.keys.map((key) => key[side]);
  }
}

/** Whether a row of this side can come out because of rows that it does not meet, or only once for all that it does. */
function keepsUnpairedRows({ type }: Join, side: Side): boolean {
  return side === "left" ? type !== "inner" && type !== "right" : type === "right" || type === "full";
}

function arePlacedAlike({ partitions: left }: Spread, { partitions: right }: Spread): boolean {
  if (!left || !right) return left === right;
  const agrees = (owner: string | undefined, partition: number) => owner === right.owners[partition];
  return left.partitioningKey === right.partitioningKey && left.owners.every(agrees);
}

/** The rows of a partition that none of the workers reads match nothing, wherever they go. */
function workerOf(key: Expression, partitions: NonNullable<Spread["partitions"]>, slots: readonly Slot[]): Expression {
  const positions = new Map(slots.map(({ nodeId }, position) => [nodeId, position]));
  const workers = partitions.owners.map((owner, partition) => positions.get(owner ?? "") ?? partition % slots.length);
  return call("workerOfPartition", INT, [key, textLiteral(partitions.partitioningKey), literal(arrayOf(INT), workers)]);
}
