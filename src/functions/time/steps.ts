// The few kernels and core operations from which the date and time functions are put together.

import { around, contains, LONG_BOUNDS } from "../../columns/bounds.ts";
import { LONG } from "../../columns/types.ts";
import type { Bounds, Pointer, Shape } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { call, type Expression, long } from "../../plan/expression.ts";
import { constantOf, type Functions, internal, type Resolver, type ScalarFunction } from "../declare.ts";
import { checkedLoop, compiledLoop, loop, type Rows } from "../loops.ts";
import { MS_PER_DAY } from "./calendar.ts";
import { type ShiftTable, TABLE_END_MS, zoneNamed } from "./zones.ts";

const DAY = BigInt(MS_PER_DAY);

/**
 * All take and give LONGs. The calendar's fields are functions of the day, which has few enough values for them
 * to be looked up.
 */
export const steps: Functions = {
  toLocalTime: shifting("toLocal"),
  fromLocalTime: shifting("toUtc"),
  yearOfDay: calendarField("year", ([{ bounds }]) => bounds && yearsAround(bounds)),
  monthOfDay: calendarField("month", () => ({ min: 1n, max: 12n })),
  dayOfMonthOfDay: calendarField("dayOfMonth", () => ({ min: 1n, max: 31n })),
  dayOfYearOfDay: calendarField("dayOfYear", () => ({ min: 1n, max: 366n })),
  monthNumberOfDay: calendarField("monthNumber", ([{ bounds }]) => {
    const years = bounds && yearsAround(bounds);
    return years && { min: 12n * years.min, max: 12n * years.max + 11n };
  }),
  startOfMonth: calendarField("startOfMonth", ([{ bounds }]) => {
    // A month has 28 to 31 days.
    const times = (months: bigint) => [28n, 31n].map((days) => (months - 12n * 1970n) * days * DAY);
    const all = bounds && around([...times(bounds.min), ...times(bounds.max)]);
    return all && contains(LONG_BOUNDS, all) ? all : undefined;
  }),
  timeInUnit: internal({
    parameters: { quotient: "LONG", unit: "literal LONG" },
    returns: "LONG",
    kernel: loop(({ count, result, input }, { inputs }) =>
      kernels.time.timeInUnit(count, result, input(0), constantOf(inputs[1])),
    ),
  }),
  positionInCycle: internal({
    parameters: { time: "LONG", unit: "literal LONG", count: "literal LONG" },
    returns: "LONG",
    kernel: loop(({ count, result, input }, { inputs }) =>
      kernels.time.positionInCycle(count, result, input(0), constantOf(inputs[1]), constantOf(inputs[2])),
    ),
    bounds: ([, , { bounds }]) => bounds && { min: 0n, max: bounds.max - 1n },
  }),
  floorQuotient: internal({
    parameters: { time: "LONG", unit: "literal LONG" },
    returns: "LONG",
    kernel: loop(({ count, result, input }, { inputs }) =>
      kernels.time.floorQuotient(count, result, input(0), constantOf(inputs[1])),
    ),
    bounds: ([{ bounds }, { bounds: unit }]) =>
      bounds && unit && { min: bounds.min / unit.max - (bounds.min < 0n ? 1n : 0n), max: bounds.max / unit.max },
  }),
  addMonths: internal({
    parameters: { time: "LONG", months: "LONG" },
    returns: "LONG",
    canFail: ({ inputs }) => inputs[1].kind !== "literal",
    kernel: checkedLoop((rows) =>
      kernels.time.addMonths(rows.count, rows.result, rows.input(0), rows.input(1), rows.validity),
    ),
  }),
  monthsBetween: internal({
    parameters: { start: "LONG", end: "LONG" },
    returns: "LONG",
    kernel: loop(({ count, result, input }) => kernels.time.monthsBetween(count, result, input(0), input(1))),
  }),
};

/** Integer arithmetic whatever the dialect. A step that changes nothing is left out. */
export function exact(
  name: "plus" | "minus" | "times" | "divide",
  left: Expression,
  right: Expression | number,
): Expression {
  if (right === (name === "plus" || name === "minus" ? 0 : 1)) return left;
  return call(name, LONG, [left, typeof right === "number" ? long(right) : right]);
}

/** How many whole `size`s lie before `time`, which for a negative time rounds away from zero. */
export function floorQuotient(time: Expression, size: number, { apply }: Resolver): Expression {
  return size === 1 ? time : apply("floorQuotient", time, long(size));
}

/** The last multiple of `size` that is not after `time`, counted from `origin`. */
export function floorTo(
  time: Expression,
  size: number,
  resolver: Resolver,
  origin: Expression | number = 0,
): Expression {
  return exact("plus", exact("times", floorQuotient(exact("minus", time, origin), size, resolver), size), origin);
}

export function fieldOfDay(
  field: "year" | "month" | "dayOfMonth" | "dayOfYear" | "monthNumber",
  time: Expression,
  resolver: Resolver,
): Expression {
  return resolver.apply(`${field}OfDay`, floorQuotient(time, MS_PER_DAY, resolver));
}

/** The start of the run of `months` that holds `time`, where one begins with the year 0. */
export function floorToMonths(time: Expression, months: number, resolver: Resolver): Expression {
  return resolver.apply("startOfMonth", floorTo(fieldOfDay("monthNumber", time, resolver), months, resolver));
}

/** What clocks in `zone` show at `time`, as if that were UTC. */
export function localTime(time: Expression, zone: Expression | undefined, { apply, cast }: Resolver): Expression {
  return isUtc(zone) ? cast(time, LONG) : apply("toLocalTime", time, zone as Expression);
}

export function isUtc(zone: Expression | undefined): boolean {
  if (zone?.kind !== "literal" || zone.value === null) return zone === undefined;
  return zoneNamed(zone.value as string).toLocal.shifts.every((shift) => shift === 0);
}

/** A year has 365 or 366 days, and this need only be close. */
function yearsAround({ min, max }: Bounds): Bounds {
  return { min: 1970n + (min < 0n ? min / 365n - 1n : min / 366n), max: 1970n + (max < 0n ? 0n : max / 365n) };
}

function calendarField(
  name: "year" | "month" | "dayOfMonth" | "dayOfYear" | "monthNumber" | "startOfMonth",
  bounds: (inputs: readonly Shape[]) => Bounds | undefined,
): ScalarFunction {
  return internal({
    parameters: { number: "LONG" },
    returns: "LONG",
    kernel: loop((rows) => kernels.time[name](rows.count, rows.result, rows.input(0))),
    bounds,
  });
}

function shifting(direction: "toLocal" | "toUtc"): ScalarFunction {
  return internal({
    parameters: { time: "LONG", zone: "STRING" },
    returns: "LONG",
    canFail: ({ inputs }) => inputs[1].kind !== "literal",
    kernel: compiledLoop([1], ([name]: [string], scratch) => {
      const shift = shifter(zoneNamed(name)[direction], scratch);
      return (rows) => shift(rows, rows.input(0));
    }),
    bounds: ([{ bounds }]) => bounds && { min: bounds.min - DAY, max: bounds.max + DAY },
  });
}

/** Gives a function that writes `times`, shifted by the table, to a batch's result. */
export function shifter({ starts, shifts }: ShiftTable, scratch: Scratch): (rows: Rows, times: Pointer) => void {
  const words = BigInt64Array.from([...starts, TABLE_END_MS, ...shifts], BigInt);
  const table = scratch.copyOf(new Uint8Array(words.buffer));
  return ({ count, result }, times) => kernels.time.shift(count, result, times, table, starts.length);
}
