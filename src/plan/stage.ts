// A query cut into stages and placed on nodes. Like plans, stages are plain data.
import { assert } from "../errors/errors.ts";
import type { ColumnId, Expression } from "./expression.ts";
import type { Plan, SortKey } from "./plan.ts";

/**
 * Where stage workers run. All of a query's workers in one slot share a lead thread, an arena and a budget,
 * and each of them can use all of the node's threads.
 */
export type Slot = Readonly<{ nodeId: string; index: number }>;

/** The id of a node in its own eyes, where there is no cluster. */
export const THIS_NODE = "local";

export type Stage = Readonly<{
  /** The broker is stage 0, and the stage that feeds it is 1. */
  id: number;
  /** What it sends. For the broker these are the result's columns, in order. */
  columnIds: readonly ColumnId[];
  output: StageOutput;
  /** No two are in one slot. */
  workers: readonly StageWorker[];
}>;

/**
 * A `shared` node of `plan` reads the stage whose id is its `sharedId`, and its `input` is not used.
 * The workers of a stage have the same plan but for the segments of its scans.
 */
type StageWorker = Readonly<{ slot: Slot; plan: Plan }>;

export type StageOutput =
  /** The workers' rows in any order, so a sorted result has one worker. */
  | Readonly<{ kind: "broker" }>
  /** Each worker keeps its rows for the readers in its own slot. Every stage that reads it is in just those slots. */
  | Readonly<{ kind: "spool" }>
  /** To the workers of the one stage that reads it, at one `shared` node. */
  | Readonly<{ kind: "exchange"; receiverStageId: number; distribution: Distribution }>;

export type Distribution =
  /** Every receiver gets every row. With one receiver, this is the singleton exchange. */
  | Readonly<{ kind: "broadcast" }>
  /** By a hash of the keys' values, so equal keys of one kind meet, whichever stage sends them. */
  | Readonly<{ kind: "hash"; keys: readonly Expression[] }>
  /** To the worker that an INT expression numbers, from 0. A NULL goes to worker 0. */
  | Readonly<{ kind: "direct"; worker: Expression }>
  /** To one receiver, which merges the senders' rows by keys of the columns sent. With no keys, it reads them in turn. */
  | Readonly<{ kind: "merge"; keys: readonly SortKey[] }>;

export function sameSlot(left: Slot, right: Slot): boolean {
  return left.nodeId === right.nodeId && left.index === right.index;
}

export const FIRST_LOCAL_SLOT: Slot = { nodeId: THIS_NODE, index: 0 };

/** Then the thread that planned the query can go on to run it. */
export function runsInOneSlot(stages: readonly Stage[]): boolean {
  const isLocal = ({ slot }: StageWorker) => sameSlot(slot, FIRST_LOCAL_SLOT);
  return stages.every(({ workers, output }) => output.kind !== "exchange" && workers.every(isLocal));
}

export function stageOf(stages: readonly Stage[], id: number): Stage {
  const stage = stages.find((candidate) => candidate.id === id);
  assert(stage, `a stage ${id}`);
  return stage;
}

/** The number of the stage's worker in a slot, or -1. */
export function workerIn({ workers }: Stage, slot: Slot): number {
  return workers.findIndex((worker) => sameSlot(worker.slot, slot));
}

export function receiverCountOf({ output }: Stage, stages: readonly Stage[]): number {
  return output.kind === "exchange" ? stageOf(stages, output.receiverStageId).workers.length : 1;
}
