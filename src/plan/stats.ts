// What each operator of a query did. It is plain data, which adds up over threads, slots and nodes.
import type { Plan } from "./plan.ts";

/** Times are the operator's own, without its inputs'. */
const SUMS = [
  ...["rows", "cpuMs", "waitMs", "allocatedBytes"],
  // Of a send or a receive.
  ...["bytes", "messages"],
  // Of a scan. `rowsRead` passed the tests on stored blocks, and `rows` all tests.
  ...["rowsTotal", "rowsRead", "entriesInFilter", "entriesPostFilter"],
  ...["segments", "segmentsVisited", "segmentsProcessed", "segmentsMatched", "segmentsIndexed"],
  ...["consumingSegments", "consumingProcessed", "consumingMatched"],
  // How many workers cut their rows short at a guard, or passed its warning limit; and the rows of an input that were cut.
  ...["overflows", "warnings", "rowsDropped"],
] as const;

/** `rowsHeld` is the rows in a join's table or a window's buffer, or an aggregation's groups. */
const PEAKS = ["rowsHeld"] as const;

const MODES = ["NEVER", "SAFE", "ALWAYS"] as const;

export type Count = (typeof SUMS)[number] | (typeof PEAKS)[number];

/** A count that is missing is zero. */
export type Counts = Partial<Record<Count, number>>;

export type OperatorStats = Readonly<{
  /** A scan includes the filter above it. */
  kind: Plan["kind"] | "send";
  inputCount: number;
  counts: Readonly<Counts>;
  /** Of a scan. */
  table?: string;
  /** The stage that a `shared` node reads. */
  senderId?: number;
  /** Of a join. */
  strategy?: "lookup" | "semi";
}>;

export type StageStats = Readonly<{
  stageId: number;
  /** How many workers these add up. */
  workerCount: number;
  receiverCount: number;
  /** When a reply may show these: the strictest that any of the workers asks for. */
  mode: (typeof MODES)[number];
  /** The releases of Solera that those workers run. */
  versions: readonly string[];
  /** The send, and then the plan, each node before its inputs. */
  operators: readonly OperatorStats[];
}>;

export function addCounts(total: Counts, more: Readonly<Counts>): Counts {
  for (const name of Object.keys(more) as Count[]) {
    const [known, added] = [total[name] ?? 0, more[name] ?? 0];
    total[name] = (PEAKS as readonly Count[]).includes(name) ? Math.max(known, added) : known + added;
  }
  return total;
}

/** One entry for each stage. A stage's workers have the same operators. */
export function mergeStats(parts: readonly StageStats[]): StageStats[] {
  const stages = new Map<number, StageStats>();
  for (const part of parts) {
    const known = stages.get(part.stageId);
    stages.set(part.stageId, known ? mergeStage(known, part) : part);
  }
  return [...stages.values()];
}

/** The counts of all operators of one kind. */
export function totalOf(stages: readonly StageStats[], kind: OperatorStats["kind"]): Readonly<Counts> {
  let total: Counts | undefined;
  for (const { operators } of stages) {
    for (const operator of operators) {
      if (operator.kind === kind) total = total ? addCounts({ ...total }, operator.counts) : operator.counts;
    }
  }
  return total ?? {};
}

/** One count, over all operators. */
export function sumOf(stages: readonly StageStats[], name: (typeof SUMS)[number]): number {
  let sum = 0;
  for (const { operators } of stages) for (const { counts } of operators) sum += counts[name] ?? 0;
  return sum;
}

function mergeStage(first: StageStats, second: StageStats): StageStats {
  return {
    ...first,
    workerCount: first.workerCount + second.workerCount,
    mode: MODES.indexOf(first.mode) < MODES.indexOf(second.mode) ? first.mode : second.mode,
    versions: [...new Set([...first.versions, ...second.versions])],
    operators: first.operators.map((operator, index) => ({
      ...operator,
      counts: addCounts({ ...operator.counts }, second.operators[index]?.counts ?? {}),
    })),
  };
}
