// Funnels: how far users get through a series of steps.
import { arrayOf, INT, STRING } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { anyOf, type Expression, literal } from "../../plan/expression.ts";
import { constantOf } from "../declare.ts";
import { type AggregateOverload, type Aggregates, aggregate, type Group } from "./declare.ts";
import { readFunnelOptions } from "./funnel-matching.ts";
import { collected, collectedRows, where, whereNotNull, withoutRepeats } from "./measures.ts";

export const funnels: Aggregates = {
  funnelCount: aggregate({
    summary:
      "`funnelCount(STEPS(conditions), CORRELATE_BY(key))`: for each step, how many keys meet it and all steps " +
      "before it, in any order. It is exact, so `SETTINGS(strategy)` has no effect.",
    parameters: { clause: "...ANY" },
    example: ["funnelCount(STEPS(paid, qty > 1, qty > 2), CORRELATE_BY(item))", [2, 2, 1]],
    expand: (clauses, group) => {
      const [key] = argumentsOfClause("correlateBy", clauses, group);
      let survivors: Expression | undefined;
      const counts = argumentsOfClause("steps", clauses, group).map((step) => {
        const keys = collected(key, withoutRepeats(where(step, group)));
        survivors = survivors ? group.apply("arrayIntersect", survivors, keys) : keys;
        return group.apply("arrayCount", survivors);
      });
      return group.apply("arrayOf", ...counts);
    },
  }),
  funnelMaxStep: aggregate({
    summary:
      "The most steps that happen in order within `window`. `steps` is `stepCount` conditions, then options: " +
      "`'strict_deduplication'`, `'strict_order'`, `'strict_increase'`, `'keep_all'`, `'maxStepDuration=n'`.",
    example: ["funnelMaxStep(tick, 25, 3, qty = 1, qty = 2, qty = 7)", 2],
    ...windowFunnel("eventsMaxStep"),
  }),
  funnelMatchStep: aggregate({
    summary: "`funnelMaxStep` as an array, with 1 for each step that is reached and 0 for the others.",
    example: ["funnelMatchStep(tick, 25, 3, qty = 1, qty = 2, qty = 7)", [1, 1, 0]],
    ...windowFunnel("eventsMatchStep"),
  }),
  funnelCompleteCount: aggregate({
    summary: "How many times all steps are completed, one round after another. Takes what `funnelMaxStep` takes.",
    example: ["funnelCompleteCount(tick, 25, 2, item = 'tea', item <> 'tea')", 2],
    ...windowFunnel("eventsCompleteCount"),
  }),
  funnelStepDurationStats: aggregate({
    summary:
      "For each step, each statistic named by `'durationFunctions=...'`: COUNT is 1 if the step is reached; AVG, " +
      "MEDIAN, MIN, MAX and PERCENTILEn are of the time to the next step in completed rounds, or 0.",
    example: [
      "funnelStepDurationStats(tick, 25, 2, item = 'tea', item <> 'tea', 'durationFunctions=count,avg')",
      [1, 10, 1, 0],
    ],
    ...windowFunnel("eventsStepDurations"),
  }),
};

function argumentsOfClause(name: string, clauses: readonly Expression[], group: Group): readonly Expression[] {
  const clause = clauses.find((candidate) => candidate.kind === "call" && candidate.name === name);
  if (clause?.kind === "call") return clause.inputs;
  throw new SoleraError("validation", `${group.name} needs STEPS(conditions) and CORRELATE_BY(key).`);
}

/** Gathers each event's time and the first step whose condition it meets, for the scalar function `finisher`. */
function windowFunnel(finisher: string): AggregateOverload {
  return {
    parameters: { time: "LONG", window: "literal LONG", stepCount: "literal INT", steps: "...ANY" },
    expand: ([time, window, stepCount, ...rest], group) => {
      const count = constantOf<number>(stepCount);
      const conditions = rest.slice(0, count);
      if (count < 1 || conditions.length < count || conditions.some(({ type }) => type.name !== "BOOLEAN")) {
        throw new SoleraError("validation", `${group.name} needs one condition for each of its ${count} steps.`);
      }
      const options = rest.slice(count).map((option) => optionText(option, group));
      const rows = whereNotNull([time], { ...group, distinct: false });
      const events = readFunnelOptions(options).keepsAll ? rows : where(anyOf(conditions), rows);
      const branches = conditions.flatMap((condition, index) => [condition, literal(INT, index)]);
      const step = group.apply("case", ...branches, literal(INT, -1));
      const columns = [time, step].map((column) => collectedRows(column, events));
      return group.apply(finisher, ...columns, window, stepCount, literal(arrayOf(STRING), options));
    },
  };
}

function optionText(option: Expression, group: Group): string {
  if (option.kind === "literal" && option.type.name === "STRING" && option.value !== null) return constantOf(option);
  throw new SoleraError("validation", `${group.name} takes only constant options after its conditions.`);
}
