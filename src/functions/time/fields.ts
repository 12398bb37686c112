// The fields of a time: its year, month, hour and so on, by the ISO calendar.

import { SoleraError } from "../../errors/errors.ts";
import type { Expression } from "../../plan/expression.ts";
import { long } from "../../plan/expression.ts";
import { canonicalName, constantOf, type Functions, type Resolver, scalar } from "../declare.ts";
import { FIRST_MONDAY_MS, MS_PER_DAY, MS_PER_HOUR, MS_PER_MINUTE, MS_PER_SECOND, MS_PER_WEEK } from "./calendar.ts";
import { exact, fieldOfDay, floorQuotient, floorTo, localTime, steps } from "./steps.ts";

type Field = Readonly<{
  summary: string;
  aliases?: readonly string[];
  /** Its value at `EXAMPLE_TIME`. */
  example: number;
  of: (time: Expression, resolver: Resolver) => Expression;
}>;

const EXAMPLE_TIME = "TIMESTAMP '2024-12-30 13:45:10.25'";
const FIELD_TYPE = { sse: "INT", mse: "LONG" } as const;

export const FIELDS: Readonly<Record<string, Field>> = {
  year: { summary: "The year.", example: 2024, of: (time, resolver) => fieldOfDay("year", time, resolver) },
  quarter: {
    summary: "The quarter, from 1 to 4.",
    example: 4,
    of: (time, resolver) => groupNumber(fieldOfDay("month", time, resolver), 3),
  },
  month: {
    summary: "The month, from 1 to 12.",
    aliases: ["monthOfYear"],
    example: 12,
    of: (time, resolver) => fieldOfDay("month", time, resolver),
  },
  week: {
    summary: "The ISO week, from 1 to 53.",
    aliases: ["weekOfYear"],
    example: 1,
    of: (time, resolver) => groupNumber(fieldOfDay("dayOfYear", thursdayOf(time, resolver), resolver), 7),
  },
  yearOfWeek: {
    summary: "The year to which the ISO week belongs.",
    aliases: ["yow", "isoYear"],
    example: 2025,
    of: (time, resolver) => fieldOfDay("year", thursdayOf(time, resolver), resolver),
  },
  dayOfYear: {
    summary: "The day of the year, from 1.",
    aliases: ["doy"],
    example: 365,
    of: (time, resolver) => fieldOfDay("dayOfYear", time, resolver),
  },
  dayOfMonth: {
    summary: "The day of the month, from 1.",
    aliases: ["day"],
    example: 30,
    of: (time, resolver) => fieldOfDay("dayOfMonth", time, resolver),
  },
  dayOfWeek: {
    summary: "From 1 for Monday to 7 for Sunday.",
    aliases: ["dow", "isoDow"],
    example: 1,
    of: (time, resolver) => exact("plus", cycle(MS_PER_DAY, 7)(exact("minus", time, FIRST_MONDAY_MS), resolver), 1),
  },
  hour: { summary: "The hour, from 0 to 23.", example: 13, of: cycle(MS_PER_HOUR, 24) },
  minute: { summary: "The minute of the hour.", example: 45, of: cycle(MS_PER_MINUTE, 60) },
  second: { summary: "The second of the minute.", example: 10, of: cycle(MS_PER_SECOND, 60) },
  millisecond: { summary: "The millisecond of the second.", example: 250, of: cycle(1, 1000) },
};

/** Fields that only `extract` has. */
const EXTRA_FIELDS: Readonly<Record<string, Field["of"]>> = {
  epoch: (time, resolver) => floorQuotient(time, MS_PER_SECOND, resolver),
  decade: (time, resolver) => floorQuotient(fieldOfDay("year", time, resolver), 10, resolver),
  century: (time, resolver) => groupNumber(fieldOfDay("year", time, resolver), 100),
  millennium: (time, resolver) => groupNumber(fieldOfDay("year", time, resolver), 1000),
};

const fieldsByName = new Map([
  ...Object.entries(FIELDS).flatMap(([name, { aliases = [], of }]) =>
    [name, ...aliases].map((spelling) => [canonicalName(spelling), of] as const),
  ),
  ...Object.entries(EXTRA_FIELDS),
]);

export const fields: Functions = {
  ...steps,
  ...Object.fromEntries(
    Object.entries(FIELDS).map(([name, { summary, aliases, example, of }]) => [
      name,
      scalar({
        summary,
        aliases,
        parameters: { time: "TIMESTAMP", zone: "STRING?" },
        returns: FIELD_TYPE,
        example: [`${name}(${EXAMPLE_TIME})`, example],
        expand: ([time, zone], resolver) => of(localTime(time, zone, resolver), resolver),
      }),
    ]),
  ),
  extract: scalar({
    summary: "`EXTRACT(field FROM time)`: any field above, or EPOCH (whole seconds), DECADE, CENTURY or MILLENNIUM.",
    aliases: ["datePart"],
    parameters: { field: "literal STRING", time: "TIMESTAMP" },
    returns: ([field], { dialect }) => {
      const isEpoch = canonicalName(constantOf(field)) === "epoch";
      return { name: isEpoch ? "LONG" : FIELD_TYPE[dialect.name] };
    },
    example: [`EXTRACT(DOY FROM ${EXAMPLE_TIME})`, 365],
    expand([field, time], resolver) {
      const name = constantOf<string>(field);
      const of = fieldsByName.get(canonicalName(name).replace(/s$/, ""));
      if (of) return of(localTime(time, undefined, resolver), resolver);
      const known = [...Object.keys(FIELDS), ...Object.keys(EXTRA_FIELDS)].join(", ");
      throw new SoleraError("validation", `A time has no field ${name}. Its fields are ${known}.`);
    },
  }),
};

function cycle(unitMs: number, count: number): Field["of"] {
  return (time, { apply }) => apply("positionInCycle", time, long(unitMs), long(count));
}

/** Which group of `size` a number is in, where both count from 1. */
function groupNumber(number: Expression, size: number): Expression {
  return exact("divide", exact("plus", number, size - 1), size);
}

/** An ISO week belongs to the year of its Thursday. */
function thursdayOf(time: Expression, resolver: Resolver): Expression {
  return exact("plus", floorTo(time, MS_PER_WEEK, resolver, FIRST_MONDAY_MS), 3 * MS_PER_DAY);
}
