// Conversions among counts of units since 1970, and Pinot's date-time formats.

import { LONG } from "../../columns/types.ts";
import { SoleraError } from "../../errors/errors.ts";
import { type Expression, long, textLiteral } from "../../plan/expression.ts";
import { constantOf, type Functions, internal, type Resolver, scalar } from "../declare.ts";
import { mapElements } from "../elements.ts";
import { roundedInZone, startOf } from "./arithmetic.ts";
import { type Granularity, readGranularity, readTimeFormat, type TimeFormat } from "./formats.ts";
import { exact, floorTo } from "./steps.ts";
import {
  DAY,
  HOUR,
  MILLISECOND,
  MINUTE,
  millisecondsIn,
  rescale,
  SECOND,
  type Span,
  spanNamed,
  type Unit,
  unitNamed,
} from "./units.ts";

const EPOCH_UNITS = { Seconds: SECOND, Minutes: MINUTE, Hours: HOUR, Days: DAY };
const FORMATS = { time: "ANY", inFormat: "literal STRING", outFormat: "literal STRING" } as const;
const WINDOWS_MAX = 100_000;

export const unitConversions: Functions = Object.fromEntries(
  Object.entries(EPOCH_UNITS).flatMap(([unit, span]) => Object.entries(conversionsOf(unit, millisecondsIn(span)))),
);

export const epochs: Functions = {
  toTimestamp: scalar({
    summary: "Epoch **milliseconds** as a TIMESTAMP.",
    parameters: { milliseconds: "LONG" },
    returns: "TIMESTAMP",
    example: ["toTimestamp(86400000)", "1970-01-02 00:00:00.0"],
    expand: ([time]) => time,
  }),
  fromTimestamp: scalar({
    summary: "A TIMESTAMP as epoch milliseconds.",
    aliases: ["epochMs"],
    parameters: { time: "TIMESTAMP" },
    returns: "LONG",
    example: ["fromTimestamp(TIMESTAMP '1970-01-02 00:00:00')", 86_400_000],
    expand: ([time]) => time,
  }),
  ...unitConversions,
  timeConvert: scalar({
    summary: "A count of one unit as a count of another, toward zero. Months and years count from 1970.",
    parameters: { count: "LONG", fromUnit: "literal STRING", toUnit: "literal STRING" },
    returns: "LONG",
    example: ["timeConvert(150, 'MINUTES', 'HOURS')", 2],
    expand([count, fromUnit, toUnit], { apply }) {
      const from = spanNamed(constantOf(fromUnit));
      const { span } = unitNamed(constantOf(toUnit));
      return span ? rescale(count, from, span) : apply("dateDiff", toUnit, long(0), rescale(count, from, MILLISECOND));
    },
  }),
  dateTimeConvert: scalar({
    summary:
      "Reads `time` in one format, rounds it down to a bucket such as `15:MINUTES`, and writes it in another. Buckets " +
      "count from 1970; with a `zone` or a pattern to write, from the start of the next larger unit on that zone's clocks.",
    parameters: { ...FORMATS, bucket: "literal STRING", zone: "STRING?" },
    example: [
      "dateTimeConvert(90061, 'EPOCH|SECONDS', 'SIMPLE_DATE_FORMAT|yyyy-MM-dd HH:mm', '1:HOURS')",
      "1970-01-02 01:00",
    ],
    expand([value, inFormat, outFormat, bucket, bucketZone], resolver) {
      const time = read(value, readTimeFormat(constantOf(inFormat)), resolver);
      const output = readTimeFormat(constantOf(outFormat));
      const zone = bucketZone ?? (output.kind === "text" ? textLiteral(output.zone) : undefined);
      const start = zone
        ? bucketOnClocks(time, readGranularity(constantOf(bucket)), zone, resolver)
        : floorTo(time, widthMsOf(bucket), resolver);
      return write(start, output, resolver);
    },
  }),
  dateTimeConvertWindowHop: scalar({
    summary: "The starts of the windows that hold `time`, latest first, where one of `size` starts at every `step`.",
    parameters: { ...FORMATS, step: "literal STRING", size: "literal STRING" },
    example: [
      "dateTimeConvertWindowHop(50, 'EPOCH|MINUTES', 'EPOCH|MINUTES', '15:MINUTES', '1:HOURS')",
      [45, 30, 15, 0],
    ],
    expand([value, inFormat, outFormat, step, size], resolver) {
      const [stepMs, sizeMs] = [widthMsOf(step), widthMsOf(size)];
      if (sizeMs / stepMs > WINDOWS_MAX)
        throw new SoleraError("validation", `At most ${WINDOWS_MAX} windows may overlap.`);
      const time = read(value, readTimeFormat(constantOf(inFormat)), resolver);
      const starts = resolver.apply("windowStarts", time, floorTo(time, stepMs, resolver), long(stepMs), long(sizeMs));
      return mapElements([starts], 0, ([start]) => write(start, readTimeFormat(constantOf(outFormat)), resolver));
    },
  }),

  windowStarts: internal({
    parameters: { time: "LONG", latest: "LONG", step: "LONG", size: "LONG" },
    returns: "LONG ARRAY",
    evaluate(time: bigint, latest: bigint, step: bigint, size: bigint) {
      const starts: bigint[] = [];
      for (let start = latest; start + size > time; start -= step) starts.push(start);
      return starts;
    },
  }),
};

/** The five functions of one unit, such as `toEpochHours` and `fromEpochHoursBucket`. */
function conversionsOf(unit: string, unitMs: number): Functions {
  const units = unit.toLowerCase();
  const toUnits = (time: Expression) => exact("divide", time, unitMs);
  const toBuckets = (time: Expression, size: Expression) => exact("divide", toUnits(time), size);
  return {
    [`toEpoch${unit}`]: scalar({
      summary: `Whole ${units} since 1970.`,
      parameters: { time: "TIMESTAMP" },
      returns: "LONG",
      example: [`toEpoch${unit}(${7 * unitMs + 1})`, 7],
      expand: ([time]) => toUnits(time),
    }),
    [`toEpoch${unit}Rounded`]: scalar({
      summary: `Whole ${units} since 1970, down to a multiple of \`size\`.`,
      parameters: { time: "TIMESTAMP", size: "LONG" },
      returns: "LONG",
      example: [`toEpoch${unit}Rounded(${7 * unitMs}, 3)`, 6],
      expand: ([time, size]) => exact("times", toBuckets(time, size), size),
    }),
    [`toEpoch${unit}Bucket`]: scalar({
      summary: `Whole buckets of \`size\` ${units} since 1970.`,
      parameters: { time: "TIMESTAMP", size: "LONG" },
      returns: "LONG",
      example: [`toEpoch${unit}Bucket(${7 * unitMs}, 3)`, 2],
      expand: ([time, size]) => toBuckets(time, size),
    }),
    [`fromEpoch${unit}`]: scalar({
      summary: `${unit} as milliseconds.`,
      parameters: { count: "LONG" },
      returns: "LONG",
      example: [`fromEpoch${unit}(2)`, 2 * unitMs],
      expand: ([count]) => exact("times", count, unitMs),
    }),
    [`fromEpoch${unit}Bucket`]: scalar({
      summary: `Buckets of \`size\` ${units} as milliseconds.`,
      parameters: { count: "LONG", size: "LONG" },
      returns: "LONG",
      example: [`fromEpoch${unit}Bucket(2, 3)`, 6 * unitMs],
      expand: ([count, size]) => exact("times", exact("times", count, size), unitMs),
    }),
  };
}

function widthMsOf(granularity: Expression): number {
  const { size, unit } = readGranularity(constantOf(granularity));
  return millisecondsIn(size * unit);
}

function read(value: Expression, format: TimeFormat, resolver: Resolver): Expression {
  const { apply, cast } = resolver;
  if (format.kind === "epoch") return rescale(cast(value, LONG), format.span, MILLISECOND, resolver);
  if (format.pattern === undefined) return apply("fromIso8601", value);
  return cast(apply("fromDateTime", value, textLiteral(format.pattern), textLiteral(format.zone)), LONG);
}

function write(time: Expression, format: TimeFormat, resolver: Resolver): Expression {
  if (format.kind === "epoch") return rescale(time, MILLISECOND, format.span, resolver);
  if (format.pattern === undefined) return resolver.apply("toIso8601", time);
  return resolver.apply("toDateTime", time, textLiteral(format.pattern), textLiteral(format.zone));
}

function bucketOnClocks(
  time: Expression,
  { size, unit }: Granularity,
  zone: Expression,
  resolver: Resolver,
): Expression {
  const width: Span = size * unit;
  const largerSpan = [SECOND, MINUTE, HOUR, DAY].find((span) => span > unit);
  const larger: Unit = largerSpan ? { span: largerSpan } : { months: 1 };
  const fitsEvenly = size === 1n || (largerSpan !== undefined && largerSpan % width === 0n);
  return roundedInZone(time, zone, width <= HOUR, resolver, (local) =>
    floorTo(local, millisecondsIn(width), resolver, fitsEvenly ? 0 : startOf(local, larger, resolver)),
  );
}
