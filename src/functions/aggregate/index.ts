// The scalar functions that finish aggregates, from the lists that operators collect.
import { formatDecimal, parseDecimal } from "../../columns/decimal.ts";
import type { DataType } from "../../columns/types.ts";
import { VALUE_BYTES } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { kernels } from "../../memory/arena.ts";
import type { Expression } from "../../plan/expression.ts";
import { binCounts } from "../collections/kernels.ts";
import {
  constantOf,
  type Functions,
  internal,
  type Parameter,
  type ScalarFunction,
  scalar,
  type TypeName,
} from "../declare.ts";
import { loop } from "../loops.ts";
import { type Funnel, type FunnelOutcome, followFunnel, readFunnelOptions } from "./funnel-matching.ts";

const SCALE_MAX = 2000;

export const functions: Functions = {
  sumByPosition: internal({
    parameters: { arrays: "ARRAY" },
    returns: ([{ type }]) => (type as DataType & { name: "ARRAY" }).element,
    evaluate: sumByPosition,
  }),
  countInBins: internal({
    parameters: { values: "DOUBLE ARRAY", edges: "literal DOUBLE ARRAY" },
    returns: "DOUBLE ARRAY",
    check: ({ inputs }) => checkEdges(inputs[1]),
    kernel: binCounts,
  }),
  hashOfText: internal({
    parameters: { text: "ANY" },
    returns: "LONG",
    kernel: loop(({ count, result, input }) =>
      kernels.statistics.hashForSketch(VALUE_BYTES.bytes, false, input(0), 0, count, result),
    ),
  }),
  roundToPrecision: internal({
    parameters: { value: "BIG_DECIMAL", precision: "literal INT", scale: "literal INT?" },
    returns: "BIG_DECIMAL",
    evaluate: roundToPrecision,
  }),
  eventsMaxStep: funnelFinisher("INT", ({ stepsReached }) => stepsReached),
  eventsMatchStep: funnelFinisher("INT ARRAY", ({ stepsReached }, { stepCount }) =>
    Array.from({ length: stepCount }, (_, step) => Number(step < stepsReached)),
  ),
  eventsCompleteCount: funnelFinisher("INT", ({ rounds }) => rounds.length),
  eventsStepDurations: funnelFinisher("DOUBLE ARRAY", stepDurations),
  steps: funnelClause("...BOOLEAN", "The conditions"),
  correlateBy: funnelClause("ANY", "The key"),
  settings: funnelClause("...literal STRING", "The strategy"),
};

/** It is volatile so that it is never folded, and reaches `funnelCount` as a call. */
function funnelClause(argument: Parameter, what: string): ScalarFunction {
  return scalar({
    summary: `${what} of a \`funnelCount\`.`,
    example: ["funnelCount(STEPS(true, false), CORRELATE_BY(1), SETTINGS('set'))", [1, 0]],
    parameters: { argument },
    returns: "BOOLEAN",
    volatile: true,
    evaluate: () => {
      throw new SoleraError("validation", "STEPS, CORRELATE_BY and SETTINGS belong inside funnelCount.");
    },
  });
}

function funnelFinisher(
  returns: TypeName,
  finish: (outcome: FunnelOutcome, funnel: Funnel) => number | number[],
): ScalarFunction {
  return internal({
    parameters: {
      times: "LONG ARRAY",
      steps: "INT ARRAY",
      window: "literal LONG",
      stepCount: "literal INT",
      options: "literal STRING ARRAY",
    },
    returns,
    specialize: ({ inputs: [, , window, stepCount, options] }) => {
      const funnel = {
        ...readFunnelOptions(constantOf<string[]>(options)),
        window: constantOf<bigint>(window),
        stepCount: constantOf<number>(stepCount),
      };
      return (times: bigint[], steps: number[]) => {
        const events = times.map((time, index) => ({ time, step: steps[index] }));
        return finish(followFunnel(events, funnel), funnel);
      };
    },
  });
}

function stepDurations({ stepsReached, rounds }: FunnelOutcome, { stepCount, statistics }: Funnel): number[] {
  return Array.from({ length: stepCount }, (_, step) => {
    const durations = step + 1 < stepCount ? rounds.map((times) => Number(times[step + 1] - times[step])) : [];
    durations.sort((left, right) => left - right);
    return statistics.map((name) => (name === "count" ? Number(step < stepsReached) : statisticOf(name, durations)));
  }).flat();
}

function statisticOf(name: string, sorted: readonly number[]): number {
  if (sorted.length === 0) return 0;
  if (name === "avg") return sorted.reduce((total, value) => total + value) / sorted.length;
  const percent = { min: 0, median: 50, max: 100 }[name] ?? Number(name.slice("percentile".length));
  return sorted[Math.min(Math.floor((sorted.length * percent) / 100), sorted.length - 1)];
}

function sumByPosition(
  arrays: readonly (readonly (number | bigint | null)[] | null)[],
): (number | bigint | null)[] | null {
  const present = arrays.filter((array) => array !== null);
  const totals: (number | bigint | null)[] = [];
  for (const array of present) {
    for (const [position, value] of array.entries()) {
      const total = totals[position] ?? null;
      // Both are numbers or both are bigints.
      totals[position] = total === null || value === null ? (total ?? value) : (total as number) + (value as number);
    }
  }
  if (totals.some((total) => typeof total === "bigint" && total !== BigInt.asIntN(64, total))) {
    throw new SoleraError("execution", "The sum of the arrays is out of the range of LONG.");
  }
  return present.length === 0 ? null : totals;
}

function checkEdges(input: Expression): void {
  const edges = constantOf<number[]>(input);
  if (edges.length < 2 || edges.some((edge, index) => edge === null || (index > 0 && !(edge > edges[index - 1])))) {
    throw new SoleraError("validation", "A histogram needs two or more edges, in increasing order.");
  }
}

function roundToPrecision(text: string, precision: number, scale?: number): string {
  if (precision < 0 || Math.abs(scale ?? 0) > SCALE_MAX) {
    throw new SoleraError("validation", `A precision cannot be negative, nor a scale beyond ${SCALE_MAX}.`);
  }
  const decimal = parseDecimal(text);
  const digitCount = String(decimal.units).replace("-", "").length;
  const rounded = precision === 0 ? text : roundHalfEven(text, decimal.scale - digitCount + precision);
  return scale === undefined ? rounded : roundHalfEven(rounded, scale);
}

function roundHalfEven(text: string, wantedScale: number): string {
  const { units, scale } = parseDecimal(text);
  if (wantedScale >= scale) return text;
  const divisor = 10n ** BigInt(scale - wantedScale);
  const magnitude = units < 0n ? -units : units;
  const truncated = magnitude / divisor;
  const rounded = truncated + BigInt(2n * (magnitude % divisor) + (truncated % 2n) > divisor);
  return formatDecimal({ units: units < 0n ? -rounded : rounded, scale: wantedScale });
}
