// The current time, and functions that move, subtract and round times.

import { INT, LONG, TIMESTAMP } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { call, type Expression, long } from "../../plan/expression.ts";
import { constantOf, type Functions, type Overload, type Resolver, type Result, scalar } from "../declare.ts";
import { epochDayOf, FIRST_MONDAY_MS, isDate, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE } from "./calendar.ts";
import { exact, floorTo, floorToMonths, isUtc, localTime } from "./steps.ts";
import { DAY, MILLISECOND, millisecondsIn, rescale, spanNamed, type Unit, unitNamed, WEEK } from "./units.ts";

export const TIME_RESULT = { sse: "LONG", mse: "TIMESTAMP" } as const;
const SHORT_PERIOD = /^(?=\d)(\d+d)?(\d+h)?(\d+m)?(\d+s)?$/i;

export const timeArithmetic: Functions = {
  now: scalar({
    summary: "When the query arrived.",
    aliases: ["currentTimestamp"],
    parameters: {},
    returns: TIME_RESULT,
    example: ["now() > TIMESTAMP '2025-01-01 00:00:00'", true],
    expand: (_, { context }) => long(Math.floor(context.nowMs)),
  }),
  currentDate: scalar({
    summary: "The start of the day, in UTC, on which the query arrived.",
    aliases: ["today"],
    parameters: {},
    returns: TIME_RESULT,
    example: ["today() = dateTrunc('day', now())", true],
    expand: (_, { context }) => long(Math.floor(context.nowMs / MS_PER_DAY) * MS_PER_DAY),
  }),
  ago: scalar({
    summary: "`now()` less an ISO 8601 duration, in days at most.",
    parameters: { duration: "STRING" },
    returns: "LONG",
    example: ["now() - ago('PT1H')", 3_600_000],
    expand: ([duration], { apply, cast, fold }) =>
      fold(exact("minus", cast(apply("now"), LONG), apply("durationMs", duration))),
  }),
  durationMs: scalar({
    summary: "The milliseconds in a duration such as `PT1H30M` or `1d12h`.",
    parameters: { duration: "STRING" },
    returns: "LONG",
    example: ["durationMs('1m30s')", 90_000],
    evaluate: durationMs,
  }),
  dateTrunc: scalar({
    summary:
      "The start of the `unit` (millisecond to decade; a week starts on Monday) that holds `time` in `zone`. " +
      "`time` counts `inUnit`, and the result `outUnit`, or else `inUnit` too.",
    parameters: {
      unit: "literal STRING",
      time: "LONG",
      inUnit: "literal STRING?",
      zone: "STRING?",
      outUnit: "literal STRING?",
    },
    defaults: { inUnit: "MILLISECONDS", zone: "UTC" },
    returns: "LONG",
    example: ["toTimestamp(dateTrunc('month', TIMESTAMP '2024-02-29 12:00:00'))", "2024-02-01 00:00:00.0"],
    expand([unitName, time, inUnit, zone, outUnit = inUnit], resolver) {
      const unit = unitNamed(constantOf(unitName));
      const epochMs = rescale(time, spanNamed(constantOf(inUnit)), MILLISECOND, resolver);
      const isShort = unit.span !== undefined && unit.span < DAY;
      const start = roundedInZone(epochMs, zone, isShort, resolver, (local) => startOf(local, unit, resolver));
      return rescale(start, MILLISECOND, spanNamed(constantOf(outUnit)), resolver);
    },
  }),
  dateBin: scalar({
    summary:
      "The start of the bucket that holds `time`, where buckets are a duration wide and one starts at `origin`. " +
      "**Before `origin` it is the bucket's end**, as in Pinot.",
    parameters: { width: "literal STRING", time: "TIMESTAMP", origin: "TIMESTAMP" },
    returns: "TIMESTAMP",
    example: [
      "dateBin('15m', TIMESTAMP '2024-01-01 10:19:00', TIMESTAMP '2000-01-01 00:05:00')",
      "2024-01-01 10:05:00.0",
    ],
    expand([width, time, origin]) {
      const widthMs = durationMs(constantOf(width));
      if (widthMs <= 0) throw new SoleraError("validation", "The width of dateBin must be a millisecond or more.");
      const buckets = exact("divide", exact("minus", time, origin), widthMs);
      return exact("plus", origin, exact("times", buckets, widthMs));
    },
  }),
  lastDay: scalar({
    summary: "The start of the last day of the month.",
    parameters: { time: "TIMESTAMP" },
    returns: TIME_RESULT,
    example: ["lastDay(TIMESTAMP '2024-02-03 04:05:06')", "2024-02-29 00:00:00.0"],
    expand: ([time], resolver) =>
      exact("minus", resolver.apply("addMonths", floorToMonths(time, 1, resolver), long(1)), MS_PER_DAY),
  }),
  makeDate: scalar({
    summary: "The start of a day in UTC.",
    parameters: { year: "INT", month: "INT", day: "INT" },
    returns: TIME_RESULT,
    example: ["makeDate(2024, 2, 29)", "2024-02-29 00:00:00.0"],
    evaluate(year: number, month: number, day: number) {
      if (!isDate(year, month, day)) throw new SoleraError("execution", `There is no date ${year}-${month}-${day}.`);
      return epochDayOf(year, month, day) * MS_PER_DAY;
    },
  }),
  timestampAdd: scalar({
    summary: "`time` plus `count` units, as with an `INTERVAL`. A day that the new month lacks becomes its last.",
    example: ["timestampAdd(MONTH, 1, TIMESTAMP '2024-01-31 08:00:00')", "2024-02-29 08:00:00.0"],
    ...adding(TIME_RESULT),
  }),
  dateAdd: scalar({
    summary: "`timestampAdd`, as a LONG.",
    example: ["dateAdd('SECOND', 2, 500)", 2500],
    ...adding("LONG"),
  }),
  timestampDiff: scalar({
    summary: "The whole units from `start` to `end`: an INT in the MSE dialect, unless they are shorter than a second.",
    example: ["timestampDiff(MONTH, TIMESTAMP '2024-01-15 00:00:00', TIMESTAMP '2024-03-14 00:00:00')", 1],
    ...subtracting(([unit], { dialect }) => {
      const { span } = unitNamed(constantOf(unit));
      return dialect.name === "sse" || (span !== undefined && span <= MILLISECOND) ? LONG : INT;
    }),
  }),
  dateDiff: scalar({
    summary: "`timestampDiff`, as a LONG.",
    example: ["dateDiff('SECOND', 500, 2400)", 1],
    ...subtracting("LONG"),
  }),
  timezoneHour: scalar({
    summary: "The whole hours of a zone's offset at `time`.",
    example: ["timezoneHour('America/New_York', TIMESTAMP '2024-07-01 00:00:00')", -4],
    ...offsetPart((offset) => exact("divide", offset, MS_PER_HOUR)),
  }),
  timezoneMinute: scalar({
    summary: "The minutes of a zone's offset at `time`, beyond its hours.",
    example: ["timezoneMinute('Asia/Kolkata')", 30],
    ...offsetPart((offset) => call("mod", LONG, [exact("divide", offset, MS_PER_MINUTE), long(60)])),
  }),
};

/**
 * Rounds a time down on the clocks of `zone`. A short step keeps the time's own offset, so that the two hours which
 * share a name in autumn stay apart.
 */
export function roundedInZone(
  time: Expression,
  zone: Expression,
  isShort: boolean,
  resolver: Resolver,
  round: (local: Expression) => Expression,
): Expression {
  if (isUtc(zone)) return round(time);
  const local = localTime(time, zone, resolver);
  if (isShort) return exact("minus", time, exact("minus", local, round(local)));
  return resolver.apply("fromLocalTime", round(local), zone);
}

export function startOf(time: Expression, { span, months }: Unit, resolver: Resolver): Expression {
  if (span === undefined) return floorToMonths(time, months, resolver);
  return floorTo(time, millisecondsIn(span), resolver, span === WEEK ? FIRST_MONDAY_MS : 0);
}

function adding(returns: Result): Overload {
  return {
    parameters: { unit: "literal STRING", count: "LONG", time: "TIMESTAMP" },
    returns,
    expand([unit, count, time], { apply, fold }) {
      const { span, months } = unitNamed(constantOf(unit));
      if (span === undefined) return apply("addMonths", time, exact("times", count, months));
      return call("plus", TIMESTAMP, [time, fold(rescale(count, span, MILLISECOND))]);
    },
  };
}

function subtracting(returns: Result): Overload {
  return {
    parameters: { unit: "literal STRING", start: "TIMESTAMP", end: "TIMESTAMP" },
    returns,
    expand([unit, start, end], { apply }) {
      const { span, months } = unitNamed(constantOf(unit));
      if (span === undefined) return exact("divide", apply("monthsBetween", start, end), months);
      return rescale(exact("minus", end, start), MILLISECOND, span);
    },
  };
}

function offsetPart(part: (offsetMs: Expression) => Expression): Overload {
  return {
    parameters: { zone: "STRING", time: "TIMESTAMP?" },
    defaults: { time: 0n },
    returns: "INT",
    expand: ([zone, time], resolver) => part(exact("minus", localTime(time, zone, resolver), time)),
  };
}

function durationMs(text: string): number {
  const short = SHORT_PERIOD.exec(text);
  const iso = short ? `P${short[1] ?? ""}T${short[2] ?? ""}${short[3] ?? ""}${short[4] ?? "0s"}` : text;
  try {
    return Math.trunc(Temporal.Duration.from(iso).total("milliseconds"));
  } catch {
    throw new SoleraError("execution", `'${text}' is not a duration in days or less, such as P2DT3H or 2d3h.`);
  }
}
