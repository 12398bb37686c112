// Everything that operators can accumulate.
import type { Accumulation } from "../../plan/plan.ts";
import type { AccumulatorKind } from "./accumulator.ts";
import { coMoment } from "./co-moment.ts";
import { collect } from "./collect.ts";
import { count } from "./count.ts";
import { decimalSum } from "./decimal-sum.ts";
import { any, max, min } from "./extreme.ts";
import { hyperLogLog } from "./hyper-log-log.ts";
import { argMax, argMin } from "./leaders.ts";
import { sum } from "./sum.ts";

export const accumulators: Readonly<Record<Accumulation, AccumulatorKind>> = {
  count,
  sum: { create: (plan) => (plan.inputs[0].kind === "bytes" && !plan.step ? decimalSum : sum).create(plan) },
  min,
  max,
  any,
  argMin,
  argMax,
  collect,
  coMoment,
  hyperLogLog,
};
