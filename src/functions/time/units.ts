// Units of time by name, and changes from one to another.
import { SoleraError } from "../../errors/errors.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Resolver } from "../declare.ts";
import { greatestCommonDivisor } from "../numbers/division.ts";
import { exact, floorQuotient } from "./steps.ts";

/** A length of time, in nanoseconds. */
export type Span = bigint;

/** A unit is a fixed span, or else a number of months. */
export type Unit = Readonly<{ span: Span; months?: undefined } | { span?: undefined; months: number }>;

export const MILLISECOND: Span = 1_000_000n;
export const SECOND: Span = 1000n * MILLISECOND;
export const MINUTE: Span = 60n * SECOND;
export const HOUR: Span = 60n * MINUTE;
export const DAY: Span = 24n * HOUR;
export const WEEK: Span = 7n * DAY;

const UNITS = new Map<string, Unit>([
  ["nanosecond", { span: 1n }],
  ["microsecond", { span: 1000n }],
  ["millisecond", { span: MILLISECOND }],
  ["second", { span: SECOND }],
  ["minute", { span: MINUTE }],
  ["hour", { span: HOUR }],
  ["day", { span: DAY }],
  ["week", { span: WEEK }],
  ["month", { months: 1 }],
  ["quarter", { months: 3 }],
  ["year", { months: 12 }],
  ["decade", { months: 120 }],
]);

/** In any case, singular or plural, and with or without JDBC's prefix. */
export function unitNamed(name: string): Unit {
  const unit = UNITS.get(name.toLowerCase().replace(/^sql_tsi_|s$/g, ""));
  if (unit) return unit;
  throw new SoleraError(
    "validation",
    `'${name}' is not a unit of time. The units are ${[...UNITS.keys()].join(", ")}.`,
  );
}

export function spanNamed(name: string): Span {
  const { span } = unitNamed(name);
  if (span === undefined) throw new SoleraError("validation", `Use a unit of fixed length here, not '${name}'.`);
  return span;
}

/** At least 1. */
export function millisecondsIn(span: Span): number {
  return Math.max(Number(span / MILLISECOND), 1);
}

/** A count of `from` as a count of `to`. It rounds down when given a `resolver`, and else toward zero. */
export function rescale(count: Expression, from: Span, to: Span, resolver?: Resolver): Expression {
  const common = greatestCommonDivisor(from, to);
  const scaled = exact("times", count, Number(from / common));
  const divisor = Number(to / common);
  return resolver ? floorQuotient(scaled, divisor, resolver) : exact("divide", scaled, divisor);
}
