// The date and time functions against Temporal.
import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { arrayOf, INT, LONG, STRING, TIMESTAMP } from "../../../src/columns/types.ts";
import { resultOf, rowsOf } from "./evaluate.ts";
import { expectLike } from "./property.ts";

const between = (first, last) => fc.noBias(fc.bigInt(BigInt(Date.parse(first)), BigInt(Date.parse(last))));
const aroundClockChanges = fc.oneof(between("2024-03-09", "2024-03-11"), between("2024-11-03", "2024-11-04"));
const t = [
  TIMESTAMP,
  fc.oneof(between("1890-01-01", "2110-01-01"), between("-009000-01-01", "9000-01-01"), aroundClockChanges),
];
const modern = [TIMESTAMP, fc.oneof(between("1973-01-01", "2060-01-01"), aroundClockChanges)];
const ZONES = ["UTC", "America/New_York", "Asia/Kathmandu", "America/Sao_Paulo"];

const at = (time, zone = "UTC") => new Temporal.ZonedDateTime(time * 1_000_000n, zone);
const epochMs = (zoned) => BigInt(zoned.epochMilliseconds);

describe.each(ZONES)("in %s", (zone) => {
  test.each([
    "year",
    "month",
    "weekOfYear",
    "yearOfWeek",
    "dayOfYear",
    "day",
    "dayOfWeek",
    "hour",
    "minute",
    "second",
    "millisecond",
  ])("%s", (field) => expectLike(`${field}(t, '${zone}')`, { t }, (time) => BigInt(at(time, zone)[field]), 500));

  const firstDays = {
    day: (date) => date,
    week: (date) => date.subtract({ days: date.dayOfWeek - 1 }),
    month: (date) => date.with({ day: 1 }),
    quarter: (date) => date.with({ day: 1, month: date.month - ((date.month - 1) % 3) }),
    year: (date) => date.with({ day: 1, month: 1 }),
  };
  test.each(Object.keys(firstDays))("dateTrunc to the %s", (unit) => {
    const reference = (time) => epochMs(firstDays[unit](at(time, zone).toPlainDate()).toZonedDateTime(zone));
    return expectLike(`dateTrunc('${unit}', t, 'MILLISECONDS', '${zone}')`, { t }, reference, 500);
  });

  test("dateTrunc keeps apart the two hours of one name", () =>
    expectLike(`dateTrunc('hour', t, 'MILLISECONDS', '${zone}')`, { t: modern }, (time) =>
      epochMs(at(time, zone).round({ smallestUnit: "hour", roundingMode: "floor" })),
    ));

  test("toDateTime writes ISO 8601", () =>
    expectLike(`toDateTime(t, 'yyyy-MM-dd''T''HH:mm:ss.SSSZZ', '${zone}')`, { t: modern }, (time) =>
      at(time, zone).toString({ fractionalSecondDigits: 3, timeZoneName: "never" }),
    ));

  test.each([
    "yyyyMMddHHmmssSSSZ",
    "EEEE, d MMMM yy h:mm:ss.SSS a ZZ",
    "xxxx-''W''ww-e kk m s SSS Z",
    "yyyy DDD HH mm ss SSSSSS Z",
  ])("fromDateTime reads back %s", (pattern) =>
    expectLike(
      `fromDateTime(toDateTime(t, '${pattern}', '${zone}'), '${pattern}')`,
      { t: modern },
      (time) => time,
      500,
    ),
  );

  test("a clock time that is skipped moves on, and one that is repeated is the earlier", () =>
    expectLike(`fromDateTime(toDateTime(t, 'y-M-d H:m:s.SSS'), 'y-M-d H:m:s.SSS', '${zone}')`, { t }, (time) =>
      epochMs(at(time).toPlainDateTime().toZonedDateTime(zone)),
    ));
});

test("times of a fixed layout are read in their zone", () =>
  expectLike(
    "fromDateTime(toDateTime(t, 'dd/MM/yyyy HH:mm:ss.SSS'), 'dd/MM/yyyy HH:mm:ss.SSS', 'America/New_York')",
    { t: modern },
    (time) => epochMs(at(time).toPlainDateTime().toZonedDateTime("America/New_York")),
  ));

test("the pattern may vary by row", () => {
  const columns = { p: [STRING, ["G C YY K k h S SS", null, "z, zzzz, ZZZ", "'o''clock' ''"]] };
  expect(rowsOf("toDateTime(TIMESTAMP '2024-07-04 04:00:00.25', p, 'America/New_York')", columns)).toEqual([
    "AD 20 24 0 24 12 2 25",
    null,
    "EDT, Eastern Daylight Time, America/New_York",
    "o'clock '",
  ]);
});

test("the calendar holds at the ends of a LONG", () => {
  const ends = { t: [TIMESTAMP, [-(2n ** 63n), 2n ** 63n - 1n]] };
  expect(rowsOf("toDateTime(t, 'y-MM-dd HH:mm:ss.SSS')", ends)).toEqual([
    "-292275055-05-16 16:47:04.192",
    "292278994-08-17 07:12:55.807",
  ]);
});

test("the zone may vary by row", () =>
  expectLike(
    "hour(t, z)",
    { t, z: [STRING, fc.constantFrom(...ZONES)] },
    (time, zone) => BigInt(at(time, zone).hour),
    300,
  ));

test.each(["month", "year", "week", "hour"])("timestampAdd of %ss", (unit) =>
  expectLike(`timestampAdd(${unit}, n, t)`, { n: [INT, fc.integer({ min: -500, max: 500 })], t }, (count, time) =>
    epochMs(at(time).add({ [`${unit}s`]: count })),
  ),
);

test("timestampDiff counts the months that can be added", () => {
  const near = [TIMESTAMP, between("2023-12-01", "2024-05-01")];
  const months = (start, end) => {
    let count = 0n;
    while (epochMs(at(start).add({ months: Number(count) + 1 })) <= end) count++;
    return count;
  };
  return expectLike("dateDiff('month', a, b)", { a: near, b: near }, (a, b) => (a <= b ? months(a, b) : -months(b, a)));
});

test("a timestamp's text reads back", () => expectLike("CAST(CAST(t AS VARCHAR) AS TIMESTAMP)", { t }, (time) => time));

test.each([
  ["dateTimeConvert(-1, 'EPOCH|SECONDS', 'EPOCH|HOURS', '1:DAYS')", -24n],
  ["dateTimeConvert(1999999, 'EPOCH|MICROSECONDS', '1:NANOSECONDS:EPOCH', 'SECONDS|1')", 1_000_000_000n],
  [
    "dateTimeConvert(20240310, '1:DAYS:SIMPLE_DATE_FORMAT:yyyyMMdd', '1:DAYS:SIMPLE_DATE_FORMAT:MM-dd HH:mm', '7:DAYS')",
    "03-08 00:00",
  ],
  ["dateTimeConvert(0, 'TIMESTAMP', '1:HOURS:SIMPLE_DATE_FORMAT:HH:mm tz(Asia/Kolkata)', '2:HOURS')", "04:00"],
  ["timeConvert(400, 'DAYS', 'MONTHS')", 13n],
  ["EXTRACT(EPOCH FROM TIMESTAMP '1969-12-31 23:59:59.5')", -1n],
  ["fromDateTime('2023-02-29', 'yyyy-MM-dd', 'UTC', 7)", 7n],
])("%s", (sql, expected) => expect(resultOf(sql)).toEqual(expected));

test("an MV form maps over each array, with other columns held", () => {
  const columns = { times: [arrayOf(LONG), [[0n, 86_400_000n], null, [], [null, 7_200_000n]]], n: [INT, [1, 2, 3, 4]] };
  expect(rowsOf("dayOfWeekMV(times)", columns)).toEqual([[4, 5], null, [], [null, 4]]);
  expect(rowsOf("timestampAddMV('SECOND', n, times)", columns)).toEqual([
    [1000n, 86_401_000n],
    null,
    [],
    [null, 7_204_000n],
  ]);
});

test.each([
  ["year(0, 'Mars/Olympus')", "no time zone 'Mars/Olympus'"],
  ["dateTrunc('fortnight', 0)", "not a unit of time"],
  ["toDateTime(0, 'yyyy-MM-ddTHH')", "'T' means nothing"],
  ["fromDateTime('2024-13-01', 'yyyy-MM-dd')", "not a time of the form"],
  ["CAST('2023-02-29' AS TIMESTAMP)", "Cannot cast '2023-02-29' to TIMESTAMP"],
  ["timestampAdd(MONTH, 9000000000000, 0)", "overflow"],
  ["dateTimeConvert(0, 'EPOCH', 'EPOCH', '0:DAYS')", "not a positive number"],
])("%s is an error", (sql, message) => expect(() => resultOf(sql)).toThrow(message));
