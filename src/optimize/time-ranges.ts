// Turns a test of a time's year, month or bucket into a range of the time itself, by which scans skip blocks.
import { isInteger } from "../columns/classes.ts";
import { isVolatile } from "../expressions/core.ts";
import { epochDayOf } from "../functions/time/calendar.ts";
import { predicate } from "../plan/build.ts";
import { isOrdering } from "../plan/comparisons.ts";
import { type Call, type Expression, literal } from "../plan/expression.ts";
import { exactlyAs, wholeValueOf } from "./simplify-comparisons.ts";

/** The least input for which a function that never falls gives `result` or more. `size` is its positive second input. */
type Inverse = (result: bigint, size: bigint) => bigint | undefined;

/** JavaScript's dates reach a little further than this. */
const TIME_MS_MAX = 8n * 10n ** 15n;
const MONTH_NUMBER_MAX = 3_000_000n;

const INVERSES: Readonly<Record<string, Inverse>> = {
  floorQuotient: (result, size) => result * size,
  // Both of these round towards zero.
  divide: (result, size) => (result > 0n ? result * size : (result - 1n) * size + 1n),
  times: (result, size) => (result > 0n ? (result + size - 1n) / size : result / size),
  yearOfDay: (year) => firstDayOf(12n * year),
  monthNumberOfDay: firstDayOf,
  startOfMonth: firstMonthFrom,
};

/**
 * year(time) = 2024             =>  time >= 2024-01-01 AND time < 2025-01-01
 * dateTrunc('day', time) > day  =>  time >= the day after
 *
 * Those functions are made of several steps, and this undoes the outermost.
 */
export function undoTimeStep(call: Call): Expression {
  if (call.name !== "equals" && !isOrdering(call.name)) return call;
  const [step, bound] = call.inputs;
  if (step.kind !== "call" || !Object.hasOwn(INVERSES, step.name) || isVolatile(step)) return call;
  if (![step, ...step.inputs].every(({ type }) => isInteger(type))) return call;
  const [subject, second] = step.inputs;
  const size = second ? wholeValueOf(second) : 1n;
  if (size === undefined || size <= 0n) return call;
  const result = wholeValueOf(bound);
  if (result === undefined) return call;

  const [start, end] = [result, result + 1n].map((reached) => {
    const least = INVERSES[step.name](reached, size);
    const value = least === undefined ? undefined : exactlyAs(least, subject.type);
    return value === undefined ? undefined : literal(subject.type, value);
  });
  if (!start || !end) return call;
  const from = predicate("greaterOrEqual", subject, call.name === "greater" ? end : start);
  const until = predicate("less", subject, call.name === "less" ? start : end);
  if (call.name === "equals") return predicate("and", from, until);
  return call.name.startsWith("greater") ? from : until;
}

/** Months are numbered from January of the year 0. */
function firstDayOf(monthNumber: bigint): bigint | undefined {
  if (monthNumber > MONTH_NUMBER_MAX || monthNumber < -MONTH_NUMBER_MAX) return undefined;
  const year = Math.floor(Number(monthNumber) / 12);
  return BigInt(epochDayOf(year, Number(monthNumber) - 12 * year + 1, 1));
}

/** The first month that starts at `time` or later. */
function firstMonthFrom(time: bigint): bigint | undefined {
  if (time > TIME_MS_MAX || time < -TIME_MS_MAX) return undefined;
  const before = new Date(Number(time) - 1);
  return BigInt(12 * before.getUTCFullYear() + before.getUTCMonth() + 1);
}
