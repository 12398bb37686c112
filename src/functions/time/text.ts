// Times to and from text.
import { STRING } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Call, literal } from "../../plan/expression.ts";
import { parseTimestamp } from "../casts/text.ts";
import { type Functions, type ScalarFunction, scalar } from "../declare.ts";
import { TIME_RESULT } from "./arithmetic.ts";
import { utcDateOf } from "./calendar.ts";
import { compilePattern } from "./joda.ts";
import { zoneNamed } from "./zones.ts";

export const timeText: Functions = {
  toDateTime: scalar({
    summary: "Writes a time by a Joda-Time pattern.",
    parameters: { time: "TIMESTAMP", pattern: "STRING", zone: "STRING?" },
    defaults: { zone: "UTC" },
    returns: "STRING",
    example: ["toDateTime(0, 'EEE d MMM yyyy, HH:mm ZZ', 'Asia/Tokyo')", "Thu 1 Jan 1970, 09:00 +09:00"],
    check: checkConstants,
    specialize() {
      const [patternOf, zoneOf] = [rememberLast(compilePattern), rememberLast(zoneNamed)];
      return (time: bigint, pattern: string, zone: string) => patternOf(pattern).format(Number(time), zoneOf(zone));
    },
  }),
  fromDateTime: scalar({
    summary: "Reads a time by a Joda-Time pattern. Text that does not fit gives `otherwise`, or else an error.",
    parameters: { text: "STRING", pattern: "STRING", zone: "STRING?", otherwise: "LONG?" },
    defaults: { zone: "UTC" },
    returns: TIME_RESULT,
    handlesNulls: true,
    example: ["fromDateTime('2/1/2024 3 PM', 'd/M/yyyy h a')", "2024-01-02 15:00:00.0"],
    check: checkConstants,
    specialize() {
      const [patternOf, zoneOf] = [rememberLast(compilePattern), rememberLast(zoneNamed)];
      return (text: string | null, pattern: string | null, zone: string | null, otherwise?: bigint | null) => {
        if (text === null || pattern === null || zone === null) return null;
        const time = patternOf(pattern).parse(text, zoneOf(zone)) ?? otherwise;
        if (time === undefined) throw new SoleraError("execution", `'${text}' is not a time of the form ${pattern}.`);
        return time;
      };
    },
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
};

function named(summary: string, pattern: string, example: [string, string]): ScalarFunction {
  return scalar({
    summary,
    example,
    parameters: { time: "TIMESTAMP", zone: "STRING?" },
    returns: "STRING",
    expand: ([time, ...zone], { apply }) => apply("toDateTime", time, literal(STRING, pattern), ...zone),
  });
}

function checkConstants({ inputs: [, pattern, zone] }: Call): void {
  if (pattern.kind === "literal" && pattern.value !== null) compilePattern(pattern.value as string);
  if (zone.kind === "literal" && zone.value !== null) zoneNamed(zone.value as string);
}

/** For an argument that is nearly always the same in every row. */
function rememberLast<Result>(compute: (text: string) => Result): (text: string) => Result {
  let last: { text: string; result: Result } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, result: compute(text) };
    return last.result;
  };
}
