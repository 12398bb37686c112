// Guesses how many rows each node gives, from the tables' statistics. Only speed depends on it.

import { isCall, termsOf } from "../plan/build.ts";
import { type Column, type ColumnId, conjunctsOf, type Expression } from "../plan/expression.ts";
import type { Aggregate, AggregateCall, JoinType, Output, Plan, Scan, Window } from "../plan/plan.ts";
import type { PlanningContext } from "../plan/query.ts";
import { mapInputs } from "../plan/rewrite.ts";
import { type Context, storedColumn } from "./context.ts";
import {
  applyTerms,
  type ColumnEstimate,
  type ColumnEstimates,
  describe,
  numberOf,
  selectivityOf,
} from "./selectivity.ts";

export type Estimate = Readonly<{ rows: number; column: ColumnEstimates }>;

const ELEMENTS_PER_ARRAY = 4;
/** An aggregate that is matched along with its group key, such as a minimum price, mostly follows from that key. */
const ROUGH_KEY_COMBINATIONS = 4;
const ANTI_JOIN_SHARE_MIN = 0.1;
/** Keeps products of many tables finite. */
const ROWS_MAX = 1e30;

const known = new WeakMap<Plan, Estimate>();

export function annotateRows(plan: Plan, context: Context): Plan {
  const estimatedRows = Math.min(Math.ceil(estimate(plan, context).rows), Number.MAX_SAFE_INTEGER);
  return { ...mapInputs(plan, (input) => annotateRows(input, context)), estimatedRows };
}

export function estimate(plan: Plan, context: PlanningContext): Estimate {
  return known.getOrInsertComputed(plan, () => estimateNode(plan, context));
}

function estimateNode(plan: Plan, context: PlanningContext): Estimate {
  switch (plan.kind) {
    case "scan":
      return estimateScan(plan, context);
    case "values": {
      const rows = plan.rows.length;
      return { rows, column: lookup(plan.columns, () => ({ distinct: Math.max(rows, 1), nullShare: 0 })) };
    }
    case "filter":
      return estimateFilter(estimate(plan.input, context), conjunctsOf(plan.condition));
    case "project": {
      const input = estimate(plan.input, context);
      return { rows: input.rows, column: computed(plan.outputs, input) };
    }
    case "join": {
      const [left, right] = [estimate(plan.left, context), estimate(plan.right, context)];
      return estimateJoin(plan.type, left, right, termsOf(plan));
    }
    case "aggregate":
      return estimateAggregate(plan, estimate(plan.input, context));
    case "window":
      return estimateWindow(plan, estimate(plan.input, context));
    case "sort":
    case "limit": {
      const { rows, column } = estimate(plan.input, context);
      return { rows: Math.min(Math.max(rows - plan.offset, 1), plan.limit ?? rows), column };
    }
    case "unnest": {
      const { rows, column } = estimate(plan.input, context);
      return { rows: rows * ELEMENTS_PER_ARRAY, column };
    }
    case "shared": {
      const { rows, column } = estimate(plan.input, context);
      return { rows, column: lookup(plan.columns, (index) => column(plan.columnIds[index])) };
    }
    case "union": {
      const inputs = plan.branches.map(({ input }) => estimate(input, context));
      const column = lookup(plan.columns, (index) => {
        const parts = inputs.map((input, branch) => input.column(plan.branches[branch].columnIds[index]));
        const distinct = parts.reduce((sum, part, branch) => sum + (part?.distinct ?? inputs[branch].rows), 0);
        return { distinct: Math.max(distinct, 1), nullShare: parts[0]?.nullShare ?? 0 };
      });
      return {
        rows: Math.min(
          inputs.reduce((sum, { rows }) => sum + rows, 0),
          ROWS_MAX,
        ),
        column,
      };
    }
  }
}

/** Describes each of `columns` when first asked. */
function lookup(
  columns: readonly Column[],
  describeAt: (index: number) => ColumnEstimate | undefined,
): ColumnEstimates {
  let described: Map<ColumnId, ColumnEstimate | undefined> | undefined;
  return (id) => {
    described ??= new Map();
    return described.getOrInsertComputed(id, () => {
      const index = columns.findIndex((column) => column.id === id);
      return index < 0 ? undefined : describeAt(index);
    });
  };
}

function computed(outputs: readonly Output[], input: Estimate): ColumnEstimates {
  const columns = outputs.map(({ column }) => column);
  return lookup(columns, (index) => describe(outputs[index].expression, input.column));
}

function estimateScan(plan: Scan, context: PlanningContext): Estimate {
  const rows = context.catalog.tables.get(plan.table)?.rowCount ?? 0;
  const source = { rows: Math.max(rows, 1) };
  const column = lookup(plan.columns, (index) => {
    const stored = storedColumn(plan, plan.columns[index], context);
    if (!stored) return { distinct: source.rows, nullShare: 0, source };
    const { distinctCount, nullCount, min, max, dictionaryEntries } = stored.statistics;
    return {
      distinct: Math.min(Math.max(distinctCount, 1), source.rows),
      nullShare: nullCount / source.rows,
      min: numberOf(min, stored.type),
      max: numberOf(max, stored.type),
      source,
      hasDictionary: dictionaryEntries !== undefined,
    };
  });
  return { rows, column };
}

export function estimateFilter(input: Estimate, terms: readonly Expression[]): Estimate {
  if (terms.length === 0) return input;
  const { share, column } = applyTerms(terms, input.column);
  return { rows: Math.max(input.rows * share, Math.min(input.rows, 1)), column };
}

type KeyEstimate = Readonly<{ left: ColumnEstimate; right: ColumnEstimate }>;

export function estimateJoin(type: JoinType, left: Estimate, right: Estimate, terms: readonly Expression[]): Estimate {
  const narrowed = new Map<ColumnId, ColumnEstimate | undefined>();
  const column: ColumnEstimates = (id) => narrowed.getOrInsertComputed(id, () => left.column(id) ?? right.column(id));
  const keys: KeyEstimate[] = [];
  const rest: Expression[] = [];
  const keepsOnlyMatches = type === "inner" || type === "semi";
  for (const term of terms) {
    const operands = isCall(term, "equals") || isCall(term, "isNotDistinctFrom") ? term.inputs : [];
    if (operands.length === 0 || operands[1].kind === "literal") {
      rest.push(term);
      continue;
    }
    const isReversed = operands[0].kind === "column" && !left.column(operands[0].id);
    const sides = operands.map((operand) => describe(operand, column));
    keys.push({ left: sides[isReversed ? 1 : 0], right: sides[isReversed ? 0 : 1] });
    const distinct = Math.min(sides[0].distinct, sides[1].distinct);
    for (const [index, operand] of operands.entries()) {
      if (keepsOnlyMatches && operand.kind === "column") narrowed.set(operand.id, { ...sides[index], distinct });
    }
  }
  const restShare = productOf(rest.map((term) => Math.max(selectivityOf(term, column), leastShareOf(term))));
  const matchesPerRow = (right.rows * restShare) / combinationsOf(keys);
  const pairs = left.rows * matchesPerRow;
  // The left rows whose keys occur on the right at all, and of those, the ones that find a match by chance.
  const covered = keys.reduce((share, key) => share * Math.min(key.right.distinct / key.left.distinct, 1), 1);
  const matchedShare = covered * -Math.expm1(-matchesPerRow / covered) || 0;
  const rowsByType: Record<JoinType, number> = {
    inner: pairs,
    left: Math.max(pairs, left.rows),
    right: Math.max(pairs, right.rows),
    full: Math.max(pairs, left.rows, right.rows),
    semi: left.rows * matchedShare,
    anti: left.rows * Math.max(1 - matchedShare, ANTI_JOIN_SHARE_MIN),
    mark: left.rows,
    single: left.rows,
  };
  return { rows: Math.min(Math.max(rowsByType[type], 1), ROWS_MAX), column };
}

/** Each side has already been filtered by its part of an OR of ANDs, so a pair only has to agree on the branch. */
function leastShareOf(term: Expression): number {
  return isCall(term, "or") && term.inputs.every((branch) => isCall(branch, "and")) ? 1 / term.inputs.length : 0;
}

/** Keys between the same two tables are taken for a compound key of the smaller one. */
function combinationsOf(keys: readonly KeyEstimate[]): number {
  const sameTables = (one: KeyEstimate, other: KeyEstimate): boolean =>
    one.left.source === other.left.source && one.right.source === other.right.source;
  let combinations = 1;
  for (const key of keys) {
    const compound = keys.filter((other) => sameTables(key, other));
    if (compound[0] !== key) continue;
    if (keys.length > 1 && (key.left.isRough || key.right.isRough)) {
      combinations *= ROUGH_KEY_COMBINATIONS;
      continue;
    }
    const counts = compound.map(({ left, right }) => Math.max(left.distinct, right.distinct));
    const sourceRows = Math.min(key.left.source?.rows ?? ROWS_MAX, key.right.source?.rows ?? ROWS_MAX);
    combinations *= Math.max(Math.min(productOf(counts), sourceRows), ...counts);
  }
  return combinations;
}

function productOf(numbers: readonly number[]): number {
  return numbers.reduce((product, number) => product * number, 1);
}

export function groupCount(keys: readonly Expression[], input: Estimate): number {
  const bySource = Map.groupBy(
    keys.map((key) => describe(key, input.column)),
    ({ source }) => source,
  );
  const counts = [...bySource].map(([source, columns]) =>
    Math.min(productOf(columns.map(({ distinct }) => distinct)), source?.rows ?? ROWS_MAX),
  );
  return Math.max(Math.min(productOf(counts), input.rows), 1);
}

function estimateAggregate({ keys, calls }: Aggregate, input: Estimate): Estimate {
  const rows = groupCount(
    keys.map(({ expression }) => expression),
    input,
  );
  const ofKey = computed(keys, input);
  const ofCall = lookup(
    calls.map(({ column }) => column),
    (index) => describeCall(calls[index], input, rows),
  );
  return { rows, column: (id) => ofKey(id) ?? ofCall(id) };
}

function describeCall({ name, inputs }: AggregateCall, input: Estimate, groups: number): ColumnEstimate {
  const groupRows = Math.max(input.rows / groups, 1);
  const rough = { distinct: groups, nullShare: 0, isRough: true };
  if (name === "count") return { ...rough, distinct: Math.min(groups, 2 * groupRows), min: 1, max: 2 * groupRows };
  const { min, max, distinct } = describe(inputs[0], input.column);
  if (name === "min" || name === "max" || name === "any") return { ...rough, distinct, min, max };
  if (name !== "sum" || min === undefined || max === undefined) return rough;
  return { ...rough, distinct: Math.min(groups, distinct * groupRows), min: min * groupRows, max: max * groupRows };
}

function estimateWindow({ partitionBy, calls }: Window, input: Estimate): Estimate {
  const ofCall = lookup(
    calls.map(({ column }) => column),
    (index) => {
      if (!["rowNumber", "rank", "denseRank"].includes(calls[index].name)) return undefined;
      const partitionRows = Math.max(input.rows / groupCount(partitionBy, input), 1);
      return { distinct: partitionRows, nullShare: 0, min: 1, max: partitionRows };
    },
  );
  return { rows: input.rows, column: (id) => ofCall(id) ?? input.column(id) };
}
