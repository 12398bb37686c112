// Guesses what share of rows a condition keeps, taking values as evenly spread and columns as independent.

import { shapeOf } from "../columns/bounds.ts";
import { type DataType, kindOf, type Value } from "../columns/types.ts";
import type { Shape } from "../columns/vector.ts";
import { implementationOf } from "../functions/scalar.ts";
import { type Call, type ColumnId, type Expression, likelyValueOf } from "../plan/expression.ts";
import { isCore } from "./expression-facts.ts";

export type ColumnEstimate = Readonly<{
  /** How many values it draws from. Conditions on other columns leave this alone, so it may exceed the rows. */
  distinct: number;
  nullShare: number;
  min?: number;
  max?: number;
  /** Columns with one source have no more combinations than it has rows. */
  source?: Readonly<{ rows: number }>;
  /** `min` and `max` are guesses themselves. */
  isRough?: boolean;
  hasDictionary?: boolean;
}>;

export type ColumnEstimates = (id: ColumnId) => ColumnEstimate | undefined;

const UNKNOWN: ColumnEstimate = { distinct: 1000, nullShare: 0.05 };
const UNKNOWN_TEST_SHARE = 0.1;
const UNKNOWN_RANGE_SHARE = 0.35;
const ROUGH_RANGE_SHARE_MIN = 0.01;
/** Functions that people compare with a constant, such as a month or a prefix, tend to have few values. */
const COMPARED_RESULTS_MAX = 30;

/** The share of rows that pass all `terms`, and what their columns look like afterwards. */
export function applyTerms(
  terms: readonly Expression[],
  before: ColumnEstimates,
): { share: number; column: ColumnEstimates } {
  const narrowed = new Map<ColumnId, ColumnEstimate>();
  const column: ColumnEstimates = (id) => narrowed.get(id) ?? before(id);
  let share = 1;
  for (const term of terms) {
    const test = term.kind === "call" ? testAgainstLiteral(term, column) : undefined;
    share *= test?.share ?? selectivityOf(term, column);
    const subject = test && term.kind === "call" ? term.inputs[0] : undefined;
    if (test && subject?.kind === "column") narrowed.set(subject.id, test.after);
  }
  return { share, column };
}

export function selectivityOf(term: Expression, column: ColumnEstimates): number {
  if (term.kind === "literal") return term.value === true ? 1 : 0;
  if (term.kind === "column") return 0.5;
  const test = testAgainstLiteral(term, column);
  if (test) return test.share;
  const equalShare = (): number => 1 / Math.max(...term.inputs.map((input) => describe(input, column).distinct));
  switch (term.name) {
    case "and":
      return applyTerms(term.inputs, column).share;
    case "or":
      return 1 - term.inputs.reduce((failing, input) => failing * (1 - selectivityOf(input, column)), 1);
    case "not":
      return Math.max(1 - selectivityOf(term.inputs[0], column), ROUGH_RANGE_SHARE_MIN);
    case "isNull":
      return describe(term.inputs[0], column).nullShare;
    case "equals":
    case "isNotDistinctFrom":
      return equalShare();
    case "notEquals":
      return Math.max(1 - equalShare(), 0.5);
    default:
      return isCore(term) ? UNKNOWN_RANGE_SHARE : UNKNOWN_TEST_SHARE;
  }
}

type Test = Readonly<{ share: number; after: ColumnEstimate }>;

function testAgainstLiteral(term: Call, column: ColumnEstimates): Test | undefined {
  const [subject, bound] = term.inputs;
  if (bound?.kind !== "literal") return undefined;
  switch (term.name) {
    case "equals":
    case "in": {
      const before = describe(subject, column);
      const choices = subject.kind === "column" ? before.distinct : Math.min(before.distinct, COMPARED_RESULTS_MAX);
      const items = term.name === "in" ? likelyValueOf(bound) : undefined;
      const distinct = Math.min(Array.isArray(items) ? Math.max(items.length, 1) : 1, choices);
      return { share: ((1 - before.nullShare) * distinct) / choices, after: { ...before, distinct, nullShare: 0 } };
    }
    case "less":
    case "lessOrEqual":
    case "greater":
    case "greaterOrEqual":
      return testRange(term.name, describe(subject, column), numberOf(likelyValueOf(bound), bound.type));
    default:
      return undefined;
  }
}

function testRange(name: string, before: ColumnEstimate, bound: number | undefined): Test | undefined {
  const { min, max, distinct } = before;
  if (min === undefined || max === undefined || bound === undefined) return undefined;
  const keepsLow = name.startsWith("less");
  const keepsBound = name.endsWith("Equal") && bound >= min && bound <= max;
  const clamped = Math.min(Math.max(bound, min), max);
  const span = keepsLow ? clamped - min : max - clamped;
  const keepsAll = keepsLow ? bound > max : bound < min;
  const spanShare = max > min ? span / (max - min) : 0;
  const even = keepsAll ? 1 : spanShare * (1 - 1 / distinct) + (keepsBound ? 1 / distinct : 0);
  const share = Math.max(even, before.isRough ? ROUGH_RANGE_SHARE_MIN : 0.1 / distinct);
  const range = keepsLow ? { max: clamped } : { min: clamped };
  const after = { ...before, ...range, distinct: Math.max(distinct * share, 1), nullShare: 0 };
  return { share: share * (1 - before.nullShare), after };
}

/** What the values of an expression look like. */
export function describe(expression: Expression, column: ColumnEstimates): ColumnEstimate {
  if (expression.kind === "column") return column(expression.id) ?? UNKNOWN;
  if (expression.kind === "literal") {
    const number = numberOf(likelyValueOf(expression), expression.type);
    return { distinct: 1, nullShare: likelyValueOf(expression) === null ? 1 : 0, min: number, max: number };
  }
  const inputs = expression.inputs.map((input) => describe(input, column));
  if (expression.name === "convert" && expression.inputs[0].type.name !== "BIG_DECIMAL") return inputs[0];
  const nullShare =
    expression.name === "coalesce" ? 0 : inputs.reduce((most, each) => Math.max(most, each.nullShare), 0);
  if (kindOf(expression.type) === "boolean") return { distinct: 2, nullShare };
  if (expression.name === "case") {
    const results = inputs.filter((_, index) => index % 2 === 1 || index === inputs.length - 1);
    return { distinct: results.reduce((sum, { distinct }) => sum + distinct, 0), nullShare };
  }
  const divisor = expression.name === "mod" ? expression.inputs[1] : undefined;
  const remainders =
    divisor?.kind === "literal" ? Math.abs(Number(likelyValueOf(divisor))) || 1 : Number.MAX_SAFE_INTEGER;
  const distinct = inputs.reduce((most, each) => Math.max(most, each.distinct), 1);
  const range = declaredRange(expression, inputs);
  const span = range ? Math.max(range.max - range.min + 1, 1) : Number.MAX_SAFE_INTEGER;
  return { distinct: Math.min(distinct, remainders, span), nullShare, ...(span <= distinct && range) };
}

/** Such as 1 to 12 for a month, or the years that a column of times covers. */
function declaredRange(call: Call, inputs: readonly ColumnEstimate[]): { min: number; max: number } | undefined {
  const boundsOf = isCore(call) ? undefined : implementationOf(call).bounds;
  const shapes = (): Shape[] =>
    inputs.map(({ min, max }, index) => {
      const isKnown = min !== undefined && max !== undefined;
      const bounds = isKnown ? { min: BigInt(Math.floor(min)), max: BigInt(Math.ceil(max)) } : undefined;
      return shapeOf(call.inputs[index].type, true, bounds);
    });
  const bounds = boundsOf?.(shapes());
  return bounds && { min: Number(bounds.min), max: Number(bounds.max) };
}

export function numberOf(value: Value | undefined, type: DataType): number | undefined {
  const kind = kindOf(type);
  if (value === undefined || value === null || (kind !== "integer" && kind !== "double")) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) : undefined;
}
