// Times to and from text.

import { SoleraError } from "../../errors/errors.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { type Call, type Expression, long, textLiteral } from "../../plan/expression.ts";
import { parseTimestamp } from "../casts/text.ts";
import { constantOf, type Evaluate, type Functions, internal, type ScalarFunction, scalar } from "../declare.ts";
import { compiledLoop, preparedLoop, type Reader, writeWithFallback } from "../loops.ts";
import { TIME_RESULT } from "./arithmetic.ts";
import { utcDateOf } from "./calendar.ts";
import { layoutReader } from "./layouts.ts";
import { finestUnitMs, tokensOf } from "./pattern.ts";
import { compileParser } from "./reading.ts";
import { floorQuotient, localTime, shifter } from "./steps.ts";
import { compileWriter, Input } from "./writing.ts";
import { zoneNamed } from "./zones.ts";

export const timeText: Functions = {
  toDateTime: scalar({
    summary: "Writes a time by a Joda-Time pattern.",
    parameters: { time: "TIMESTAMP", pattern: "STRING", zone: "STRING?" },
    defaults: { zone: "UTC" },
    returns: "STRING",
    example: ["toDateTime(0, 'EEE d MMM yyyy, HH:mm ZZ', 'Asia/Tokyo')", "Thu 1 Jan 1970, 09:00 +09:00"],
    expand([time, given, zone], resolver) {
      const pattern = resolver.fold(given);
      const tokens = pattern.kind === "literal" ? tokensOf(String(pattern.value ?? "")) : undefined;
      const namesZone = tokens?.some(({ letter }) => letter === "z") ?? true;
      const names = ["short", "long"].map((style) =>
        namesZone ? resolver.apply("zoneName", time, zone, textLiteral(style)) : textLiteral(""),
      );
      const local = localTime(time, zone, resolver);
      const unitMs = tokens ? finestUnitMs(tokens) : 1;
      if (unitMs === 1) return resolver.apply("writeTime", pattern, local, time, zone, ...names);
      // The text is then a function of the day or hour, which has few enough values for each to be written once.
      const start = resolver.apply("timeInUnit", floorQuotient(local, unitMs, resolver), long(unitMs));
      return resolver.apply("writeTime", pattern, start, start, textLiteral(""), ...names);
    },
  }),
  fromDateTime: scalar({
    summary: "Reads a time by a Joda-Time pattern. Text that does not fit gives `otherwise`, or else an error.",
    example: ["fromDateTime('2/1/2024 3 PM', 'd/M/yyyy h a')", "2024-01-02 15:00:00.0"],
    overloads: [
      {
        parameters: { text: "STRING", pattern: "STRING", zone: "STRING?" },
        defaults: { zone: "UTC" },
        returns: TIME_RESULT,
        check: checkConstants,
        canFail: true,
        kernel: preparedLoop((call, constants) => {
          const [read, parse] = [usualFormReader(call, constants), parser()];
          return (rows) => writeWithFallback(rows, call, (pending) => read(rows, pending), parse);
        }),
      },
      {
        parameters: { text: "STRING", pattern: "STRING", zone: "STRING", otherwise: "LONG" },
        returns: TIME_RESULT,
        check: checkConstants,
        handlesNulls: true,
        specialize: parser,
      },
    ],
  }),
  toIso8601: scalar({
    summary: "Writes a time as ISO 8601, in UTC.",
    parameters: { time: "TIMESTAMP" },
    returns: "STRING",
    example: ["toIso8601(1000)", "1970-01-01T00:00:01Z"],
    evaluate: (time: bigint) => utcDateOf(Number(time)).toISOString().replace(".000Z", "Z"),
  }),
  fromIso8601: scalar({
    summary: "Reads ISO 8601 text as epoch milliseconds. With no offset, it is in UTC.",
    parameters: { text: "STRING" },
    returns: "LONG",
    example: ["fromIso8601('1970-01-01T01:00:01+01:00')", 1000],
    evaluate(text: string) {
      const time = parseTimestamp(text);
      if (time === undefined) throw new SoleraError("execution", `'${text}' is not an ISO 8601 time.`);
      return time;
    },
  }),
  dayName: named("The weekday in English.", "EEEE", ["dayName(0)", "Thursday"]),
  monthName: named("The month in English.", "MMMM", ["monthName(0)", "January"]),

  writeTime: internal({
    parameters: { pattern: "STRING", local: "LONG", time: "TIMESTAMP", zone: "...STRING" },
    returns: "STRING",
    canFail: ({ inputs: [pattern] }) => pattern.kind !== "literal",
    kernel: compiledLoop([Input.pattern], compileWriter),
  }),
  zoneName: internal({
    parameters: { time: "TIMESTAMP", zone: "STRING", style: "literal STRING" },
    returns: "STRING",
    specialize({ inputs }) {
      const timeZoneName = constantOf<"short" | "long">(inputs[2]);
      const formatOf = rememberLast(
        (zone) => new Intl.DateTimeFormat("en-US", { timeZone: zoneNamed(zone).id, timeZoneName }),
      );
      return (time: bigint, zone: string) =>
        formatOf(zone)
          .formatToParts(Number(time))
          .find(({ type }) => type === "timeZoneName")?.value ?? zone;
    },
  }),
};

function parser(): Evaluate {
  const [parserOf, zoneOf] = [rememberLast(compileParser), rememberLast(zoneNamed)];
  return (text: string | null, pattern: string | null, zone: string | null, otherwise?: bigint | null) => {
    if (text === null || pattern === null || zone === null) return null;
    const time = parserOf(pattern)(text, zoneOf(zone)) ?? otherwise;
    if (time === undefined) throw new SoleraError("execution", `'${text}' is not a time of the form ${pattern}.`);
    return time;
  };
}

/** It reads nothing unless the pattern and zone are constants. */
function usualFormReader({ inputs }: Call, constants: Scratch): Reader {
  const [pattern, zone] = inputs.slice(1).map(constantText);
  if (pattern === undefined || zone === undefined) return () => {};
  const read = layoutReader([pattern], constants);
  const shift = shifter(zoneNamed(zone).toUtc, constants);
  return (rows, pending) => {
    read(rows, pending);
    shift(rows, rows.result);
  };
}

function constantText(input: Expression): string | undefined {
  return input.kind === "literal" && typeof input.value === "string" ? input.value : undefined;
}

function named(summary: string, pattern: string, example: [string, string]): ScalarFunction {
  return scalar({
    summary,
    example,
    parameters: { time: "TIMESTAMP", zone: "STRING?" },
    returns: "STRING",
    expand: ([time, ...zone], { apply }) => apply("toDateTime", time, textLiteral(pattern), ...zone),
  });
}

function checkConstants({ inputs: [, pattern, zone] }: Call): void {
  tokensOf(constantText(pattern) ?? "");
  zoneNamed(constantText(zone) ?? "UTC");
}

/** For an argument that is nearly always the same in every row. */
function rememberLast<Result>(compute: (text: string) => Result): (text: string) => Result {
  let last: { text: string; result: Result } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, result: compute(text) };
    return last.result;
  };
}
