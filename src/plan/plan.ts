// The logical plan: immutable data that the binder makes, the optimizer rewrites and the operators run.

import type { SegmentSnapshot } from "../catalog/snapshot.ts";
import { DOUBLE, type Value } from "../columns/types.ts";
import type { Column, ColumnId, Expression } from "./expression.ts";

export type Plan =
  Scan | Values | Filter | Project | Join | Aggregate | Window | Sort | Limit | Union | Unnest | Shared;

/** `note` is for EXPLAIN: what was decided in placing the node. */
type Node<Kind extends string, Fields> = Readonly<{ kind: Kind; estimatedRows?: number; note?: string } & Fields>;

/** A column and how to compute it. Passing a column through keeps its id. */
export type Output = Readonly<{ column: Column; expression: Expression }>;

/** Each column's `name` is its name in the table, or a virtual one: `$docId`, `$segmentName`, `$hostName`. */
export type Scan = Node<
  "scan",
  {
    table: string;
    columns: readonly Column[];
    /** The segments that one stage worker reads. Without them, all of the table's. */
    segments?: readonly SegmentSnapshot[];
    hints?: Hints;
  }
>;

export type Values = Node<"values", { columns: readonly Column[]; rows: readonly (readonly Value[])[] }>;

export type Filter = Node<"filter", { input: Plan; condition: Expression }>;

export type Project = Node<"project", { input: Plan; outputs: readonly Output[] }>;

/**
 * - `semi` and `anti` give the left rows that have a match, or none.
 * - `mark` gives every left row, and in `mark` whether it has a match.
 * - `single` is a left join that fails if a left row has two matches.
 */
export type JoinType = "inner" | "left" | "right" | "full" | "semi" | "anti" | "mark" | "single";

/** Both sides are of one kind (and one scale). */
export type JoinKey = Readonly<{ left: Expression; right: Expression; nullsEqual: boolean }>;

/**
 * A pair of rows matches when every key is equal and `condition` holds; with neither, all pairs match.
 * Straight from the binder, `keys` may be empty, and `right` may read columns of `left` or of outer queries.
 */
export type Join = Node<
  "join",
  {
    type: JoinType;
    left: Plan;
    right: Plan;
    keys: readonly JoinKey[];
    condition?: Expression;
    mark?: Column;
    /**
     * From the binder, for IN and ANY: the mark is TRUE if this holds for some matching right row, else NULL
     * if it is NULL for one, else FALSE. The optimizer lowers it, so operators never see it.
     */
    comparison?: Expression;
    /** The mark is NULL where IN would be. Needs one key, no condition and the right side built. */
    nullAware?: boolean;
    /** The side that is held in a table while the other streams past it. `single` needs the default, "right". */
    build?: "left" | "right";
    hints?: Hints;
  }
>;

/** The options of one Pinot hint, such as `join_strategy`. */
export type Hints = Readonly<Record<string, string>>;

/**
 * What operators can accumulate; every SQL aggregate is an expression over these.
 * All but `collect` skip rows whose first input is NULL, and all but `count` and `collect` are NULL over no rows.
 *
 * - `count` takes no input to count rows.
 * - `sum` adds doubles as a DOUBLE, or integers in 128 bits. The integer result fails past 64 bits, unless its
 *   column is a wide decimal, which then has the input's scale.
 * - `min`, `max` and `any` give a value of their input's type.
 * - `argMin` and `argMax` take (measure, value) and give the value, NULL or not, at the extreme measure.
 * - `collect` gives an ARRAY with NULLs kept. Within a node, calls with one filter list their rows in one order.
 * - `coMoment` takes two DOUBLEs and gives the sum of the products of their distances from their means.
 * - `hyperLogLog` takes a value and a literal INT log2m, and gives a LONG estimate of the distinct count.
 */
export type Accumulation =
  "count" | "sum" | "min" | "max" | "any" | "argMin" | "argMax" | "collect" | "coMoment" | "hyperLogLog";

export type AggregateCall = Readonly<{
  column: Column;
  name: Accumulation;
  inputs: readonly Expression[];
  filter?: Expression;
  /** The optimizer lowers this to a second aggregation, so the aggregate operator never sees it. */
  distinct?: boolean;
  /**
   * For an integer `sum`, `coMoment` and `hyperLogLog`, which lose something in finishing. A `part` gives its state as
   * BYTES, and a `total` takes such parts. Its second input is a NULL of the summed type, or `hyperLogLog`'s log2m.
   */
  step?: "part" | "total";
}>;

/** With no keys there is exactly one output row. */
export type Aggregate = Node<
  "aggregate",
  {
    input: Plan;
    keys: readonly Output[];
    calls: readonly AggregateCall[];
    hints?: Hints;
    /** It stands for a GROUP BY of the query's text, and not for a step that planning added. */
    isGroupBy?: boolean;
  }
>;

export type SortKey = Readonly<{ expression: Expression; descending: boolean; nullsFirst: boolean }>;

/** `offset` counts rows or peer groups, or for RANGE is a distance in the units of the one sort key. */
export type FrameBound =
  Readonly<{ kind: "unbounded" | "current" }> | Readonly<{ kind: "preceding" | "following"; offset: number | bigint }>;

export type Frame = Readonly<{
  unit: "rows" | "range" | "groups";
  start: FrameBound;
  end: FrameBound;
  exclude: "noOthers" | "currentRow" | "group" | "ties";
}>;

/**
 * Ranks are LONGs, and `percentRank` and `cumeDist` DOUBLEs. `ntile` takes a literal LONG. `lag` and `lead` take
 * (value, literal LONG offset, default of the value's type). `nthValue` takes (value, literal LONG from 1).
 */
export type WindowFunction =
  | "rowNumber"
  | "rank"
  | "denseRank"
  | "percentRank"
  | "cumeDist"
  | "ntile"
  | "lag"
  | "lead"
  | "firstValue"
  | "lastValue"
  | "nthValue"
  | Tally;

/**
 * These take (measure, value), skip NULL measures, and give the value at one measure of the frame. `atRank` rounds its
 * rank down and `betweenRanks` interpolates DOUBLEs. The modes differ in which of the most frequent measures they take.
 */
export type Tally = "atRank" | "betweenRanks" | "leastMode" | "greatestMode";

/** How many measures a frame has. It is no column of the plan. */
export const FRAME_SIZE: Column = { id: 0, name: "frameSize", type: DOUBLE };

export type WindowCall = Readonly<{
  column: Column;
  name: WindowFunction | Accumulation;
  inputs: readonly Expression[];
  frame: Frame;
  /** Hides rows from an aggregate or a value function. IGNORE NULLS is a filter on the value. */
  filter?: Expression;
  distinct?: boolean;
  /** For `atRank` and `betweenRanks`: a DOUBLE from 0 that reads only `FRAME_SIZE`. */
  rank?: Expression;
}>;

/** Adds a column for each call to its input's columns. */
export type Window = Node<
  "window",
  {
    input: Plan;
    partitionBy: readonly Expression[];
    orderBy: readonly SortKey[];
    calls: readonly WindowCall[];
    hints?: Hints;
  }
>;

/** Its order survives the filters, projections and limits above it. */
export type Sort = Node<"sort", { input: Plan; keys: readonly SortKey[]; offset: number; limit?: number }>;

/** With `marksPartial`, the query did not ask for the limit, so the reply has to say if it cuts any rows. */
export type Limit = Node<
  "limit",
  {
    input: Plan;
    offset: number;
    limit?: number;
    marksPartial?: boolean;
    /** A later stage skips some of these rows, for an OFFSET. */
    isPaged?: boolean;
  }
>;

/** An input, and which of its columns feeds each of the node's own. Their types are the same. */
export type Branch = Readonly<{ input: Plan; columnIds: readonly ColumnId[] }>;

/** UNION ALL. */
export type Union = Node<"union", { columns: readonly Column[]; branches: readonly Branch[] }>;

/** Repeats each row for the elements of its arrays, side by side and padded with NULL. `outer` keeps rows with none. */
export type Unnest = Node<"unnest", { input: Plan; arrays: readonly Output[]; ordinality?: Column; outer: boolean }>;

/** One use of a subplan that runs once. Every use with one `sharedId` has the same `input`, which is uncorrelated. */
export type Shared = Node<"shared", { sharedId: number; columns: readonly Column[] } & Branch>;

export function inputsOf(plan: Plan): readonly Plan[] {
  switch (plan.kind) {
    case "scan":
    case "values":
      return [];
    case "filter":
    case "project":
    case "aggregate":
    case "window":
    case "sort":
    case "limit":
    case "unnest":
    case "shared":
      return [plan.input];
    case "join":
      return [plan.left, plan.right];
    case "union":
      return plan.branches.map((branch) => branch.input);
  }
}

const knownColumns = new WeakMap<Plan, readonly Column[]>();

/** The columns that `plan` produces. */
export function columnsOf(plan: Plan): readonly Column[] {
  return knownColumns.getOrInsertComputed(plan, listColumns);
}

function listColumns(plan: Plan): readonly Column[] {
  switch (plan.kind) {
    case "scan":
    case "values":
    case "union":
    case "shared":
      return plan.columns;
    case "filter":
    case "sort":
    case "limit":
      return columnsOf(plan.input);
    case "project":
      return plan.outputs.map(columnOf);
    case "aggregate":
      return [...plan.keys.map(columnOf), ...plan.calls.map(columnOf)];
    case "window":
      return [...columnsOf(plan.input), ...plan.calls.map(columnOf)];
    case "unnest":
      return [...columnsOf(plan.input), ...plan.arrays.map(columnOf), ...(plan.ordinality ? [plan.ordinality] : [])];
    case "join":
      if (plan.mark) return [...columnsOf(plan.left), plan.mark];
      if (plan.type === "semi" || plan.type === "anti") return columnsOf(plan.left);
      return [...columnsOf(plan.left), ...columnsOf(plan.right)];
  }
}

function columnOf({ column }: { column: Column }): Column {
  return column;
}
