// Decides for each call what it reads, which rows it sees, what its results are like, and how they are computed.
import { boundsOf, contains, INT_BOUNDS, shapeOf } from "../../columns/bounds.ts";
import type { Shape } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import type { Formulas } from "../../expressions/prepare.ts";
import { call as callOf, type Expression, type Literal, literal } from "../../plan/expression.ts";
import type { Accumulation, Frame, WindowCall } from "../../plan/plan.ts";
import { accumulators } from "../accumulators/index.ts";
import { accumulatorOf } from "./accumulate.ts";
import { byFrame, byGrowth, byPartition, byTree } from "./aggregates.ts";
import { FAR, isGrowing, isWhole, needsPeers } from "./frames.ts";
import type { CallPlan, Method } from "./method.ts";
import { byMeasure, byPlace } from "./picks.ts";
import { ranks } from "./ranks.ts";
import type { SightPlan } from "./sight.ts";
import { byFrequency, byRank } from "./tallies.ts";
import { counts, distinctTotals, doubleSums, integerSums, runningDoubleSums } from "./totals.ts";

type Name = WindowCall["name"];

/** A call whose inputs are fields of the stored rows. */
export type StoredCall = Omit<CallPlan, "field" | "frameIndex" | "sightIndex"> &
  Readonly<{ column: WindowCall["column"]; sight: SightPlan }>;

const RANKS: readonly Name[] = ["rowNumber", "rank", "denseRank", "percentRank", "cumeDist", "ntile"];
const TALLIED: readonly Name[] = ["atRank", "betweenRanks", "leastMode", "greatestMode"];
const INDIFFERENT_TO_REPEATS: readonly Name[] = ["min", "max", "any", "argMin", "argMax"];

const UNBOUNDED = { kind: "unbounded" } as const;
const CURRENT = { kind: "current" } as const;
const THIS_ROW: Frame = { unit: "rows", start: CURRENT, end: CURRENT, exclude: "noOthers" };
const ROWS_BEFORE: Frame = { ...THIS_ROW, start: UNBOUNDED, end: { kind: "preceding", offset: 1 } };
const ROWS_AFTER: Frame = { ...THIS_ROW, start: { kind: "following", offset: 1 }, end: UNBOUNDED };

/** `store` keeps a formula's results in the rows. */
export function storeCall(call: WindowCall, formulas: Formulas, store: (formula: Formula) => Field): StoredCall {
  const { name, column, inputs: expressions } = call;
  const plain = { name, column, expressions, inputs: [], count: 0, frame: THIS_ROW, distinct: false, sight: {} };
  if (RANKS.includes(name)) return { ...plain, count: name === "ntile" ? countIn(expressions[0]) : 0 };

  const isShift = name === "lag" || name === "lead";
  // A shift by no rows gives the row itself, whatever the filter says of it.
  const condition = isShift && countIn(expressions[1]) === 0 ? undefined : call.filter;
  const filter = condition && store(formulas.valuesOf(condition));
  const storeInput = (input: Expression, takesCodes = false) => {
    const isSafe = !condition || formulas.of(input).light;
    const guarded = isSafe ? input : callOf("case", input.type, [condition, input, literal(input.type, null)]);
    return store(takesCodes ? formulas.of(guarded) : formulas.valuesOf(guarded));
  };

  if (isShift) {
    const [value, distance, fallback] = expressions;
    const otherwise = fallback.kind === "literal" && fallback.value === null ? undefined : formulas.valuesOf(fallback);
    const count = countIn(distance);
    const frame = count === 0 ? THIS_ROW : name === "lag" ? ROWS_BEFORE : ROWS_AFTER;
    const inputs = [storeInput(value, !otherwise)];
    return { ...plain, inputs, count: Math.max(count - 1, 0), otherwise, frame, sight: { filter } };
  }
  const { frame } = call;
  if (TALLIED.includes(name)) {
    const inputs = expressions.map((input) => storeInput(input, true));
    const present = inputs[0].nullable ? inputs[0] : undefined;
    return { ...plain, inputs, rank: call.rank, frame, sight: { filter, present } };
  }
  if (!isAccumulation(name)) {
    const count = name === "nthValue" ? countIn(expressions[1]) - 1 : 0;
    return { ...plain, inputs: [storeInput(expressions[0], true)], count, frame, sight: { filter } };
  }

  // A sketch cannot forget the rows that leave a frame. The exact count can, and is the best of estimates.
  const isMoving = !isGrowing(frame) && !isWhole(frame) && frame.exclude === "noOthers";
  if (name === "hyperLogLog" && isMoving && expressions[0].type.name !== "ARRAY") {
    return storeCall({ ...call, name: "count", inputs: [expressions[0]], distinct: true }, formulas, store);
  }
  const varying = name === "hyperLogLog" ? expressions.slice(0, 1) : expressions;
  const inputs = varying.map((input) => storeInput(input, accumulators[name].takesCodes));
  const present = name !== "collect" && inputs[0]?.nullable ? inputs[0] : undefined;
  const distinct = Boolean(call.distinct) && name !== "hyperLogLog" && !INDIFFERENT_TO_REPEATS.includes(name);
  // In frames that start with their partition, the first of each value is always the same row.
  if (distinct && isGrowing(frame)) return { ...plain, inputs, frame, sight: { filter, present, distinct: inputs } };
  return { ...plain, inputs, frame, distinct, sight: { filter, present } };
}

function isAccumulation(name: Name): name is Accumulation {
  return Object.hasOwn(accumulators, name);
}

function countIn(expression: Expression): number {
  return Math.min(Number((expression as Literal).value), FAR);
}

export function readsPeers({ name, frame }: StoredCall): boolean {
  return RANKS.includes(name) ? name !== "rowNumber" && name !== "ntile" : needsPeers(frame);
}

/** When the window has `rowCount` rows in all. */
export function shapeOfCall(call: StoredCall, rowCount: number): Shape {
  const { name, column, inputs, otherwise } = call;
  if (RANKS.includes(name)) {
    return shapeOf(column.type, false, { min: 1n, max: BigInt(name === "ntile" ? call.count : Math.max(rowCount, 1)) });
  }
  if (isAccumulation(name)) return accumulatorOf({ ...call, field: column }).shape(rowCount);
  return otherwise ? shapeOf(column.type, true) : { ...inputs[inputs.length - 1], nullable: true, lasting: true };
}

/** Whether what a value adds to the result can be taken away again, exactly. */
function slides({ name, inputs, field }: CallPlan): boolean {
  if (name !== "sum") return name === "count";
  return inputs[0].kind === "integer" && field.type.name === "LONG" && contains(INT_BOUNDS, boundsOf(inputs[0]));
}

export function methodOf(call: CallPlan): Method {
  const { name, inputs, rank, frame, distinct } = call;
  if (RANKS.includes(name)) return ranks;
  if (TALLIED.includes(name)) return rank ? byRank : byFrequency;
  if (!isAccumulation(name) || name === "any") return byPlace;
  if (name === "count" && !distinct) return counts;
  if (isWhole(frame)) return byPartition;
  if (distinct) return frame.exclude === "noOthers" && slides(call) ? distinctTotals : byFrame;
  if (INDIFFERENT_TO_REPEATS.includes(name)) return byMeasure;
  if (name === "sum" && inputs[0].kind === "integer") return integerSums;
  if (name === "sum" && inputs[0].kind === "double") return isGrowing(frame) ? runningDoubleSums : doubleSums;
  if (name === "sum" || name === "coMoment") return byTree;
  return name === "hyperLogLog" && isGrowing(frame) ? byGrowth : byFrame;
}
