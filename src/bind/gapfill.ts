// Lowers GAPFILL: adds a row for each series and bucket that lacks one, and fills it with a window.

import { BOOLEAN, type DataType, LONG, type Value } from "../columns/types.ts";
import { extend, filter, join, project } from "../plan/build.ts";
import { call, type Expression, FALSE, literal, long, reference, TRUE } from "../plan/expression.ts";
import type { Plan, WindowCall } from "../plan/plan.ts";
import type { CallTerm, Select } from "../sql/syntax.ts";
import { type Binder, invalid, located } from "./binder.ts";
import { hasAggregate } from "./calls.ts";
import { type GapfillRequest, readGapfill } from "./gapfill-request.ts";
import { ascending, distinctRows, fieldsOf, joinAlike, output, ROWS_SO_FAR, share, stack } from "./plans.ts";
import { nameOf } from "./result-names.ts";
import type { Relation, Scope } from "./scope.ts";
import { bindSelect } from "./select.ts";

export function findGapfill({ items }: Select): CallTerm | undefined {
  return items.map(({ term }) => term).find((term): term is CallTerm => term.kind === "call" && term.key === "gapfill");
}

export function bindGapfill(select: Select, gapfill: CallTerm, scope: Scope): Relation {
  const { binder } = scope;
  const { span, inputs } = gapfill;
  if (!binder.dialect.allowsGapfill) {
    throw invalid(
      'GAPFILL needs the single-stage dialect, so put "SET useMultistageEngine = false;" before the query.',
      span,
    );
  }
  if (select.groupBy || select.items.some(({ term }) => hasAggregate(term) || term.kind === "star")) {
    throw invalid("GAPFILL cannot share a SELECT with *, GROUP BY or an aggregate, so put those in a subquery.", span);
  }
  if (inputs.length < 6)
    throw invalid("GAPFILL takes a time, its format, a start, an end, a bucket and TIMESERIESON.", span);
  const timePosition = select.items.findIndex(({ term }) => term === gapfill);
  const alias = select.items[timePosition].alias ?? { text: nameOf(gapfill, timePosition, scope), span };
  const rows = bindSelect({ ...select, items: select.items.with(timePosition, { term: inputs[0], alias }) }, [], scope);
  return located(span, () => {
    const request = readGapfill(gapfill, rows.fields, timePosition, scope);
    return fill(withMissingRows(rows, request, binder), request, binder);
  });
}

/** Gives the selected columns, then the time in milliseconds, then whether the row was there. */
function withMissingRows(rows: Relation, request: GapfillRequest, binder: Binder): Plan & { kind: "union" } {
  const { startMs, endMs, bucketMs, seriesPositions, timePosition } = request;
  const timeType = rows.fields[timePosition].column.type;
  const time = output("milliseconds", request.toMilliseconds(reference(rows.fields[timePosition].column)), binder);
  const bucket = output("bucket", roundedDown(reference(time.column), startMs, bucketMs), binder);
  const beforeEnd = filter(extend(rows.plan, [time]), [call("less", BOOLEAN, [reference(time.column), long(endMs)])]);
  const timed = {
    plan: extend(beforeEnd, [bucket]),
    fields: [...rows.fields, ...fieldsOf([time.column, bucket.column])],
  };
  const sharedId = binder.nextSharedId();
  const [present, seen, occupied] = [0, 1, 2].map(() => share(timed, sharedId, binder));

  const series = distinctRows({ plan: seen.plan, fields: seriesPositions.map((position) => seen.fields[position]) });
  const start = binder.ids.create("bucket", LONG);
  const starts = Array.from({ length: (endMs - startMs) / bucketMs }, (_, index) => [
    BigInt(startMs + index * bucketMs),
  ]);
  const grid = join("inner", series.plan, { kind: "values", columns: [start], rows: starts }, []);
  const width = rows.fields.length;
  const pairs = seriesPositions.map((position) => [seen.fields[position].column, occupied.fields[position].column]);
  const gaps = joinAlike("anti", grid, occupied.plan, [...pairs, [start, occupied.fields[width + 1].column]]);

  const gapValues = rows.fields.map(({ column }, position) => {
    if (position === timePosition) return request.fromMilliseconds(reference(start), timeType);
    return seriesPositions.includes(position) ? reference(seen.fields[position].column) : defaultOf(column.type);
  });
  const presentValues = present.fields.slice(0, width + 1).map(({ column }) => reference(column));
  const branches = [
    { plan: present.plan, values: [...presentValues, TRUE] },
    { plan: gaps, values: [...gapValues, reference(start), FALSE] },
  ];
  return stack([...rows.fields.map(({ name }) => name), "milliseconds", "isPresent"], branches, binder);
}

function fill(rows: Plan & { kind: "union" }, request: GapfillRequest, binder: Binder): Relation {
  const { startMs, postBucketMs, timePosition } = request;
  const columns = rows.columns.slice(0, -2);
  const [time, isPresent] = rows.columns.slice(-2).map(reference);
  const calls: WindowCall[] = [];
  const outputs = columns.map((column, position) => {
    let value: Expression = reference(column);
    if (position === timePosition && postBucketMs) {
      value = request.fromMilliseconds(roundedDown(time, startMs, postBucketMs), column.type);
    } else if (request.repeatedPositions.includes(position)) {
      const previous = binder.copyOf(column);
      calls.push({ column: previous, name: "lastValue", inputs: [value], frame: ROWS_SO_FAR, filter: isPresent });
      value = call("case", column.type, [
        isPresent,
        value,
        call("coalesce", column.type, [reference(previous), value]),
      ]);
    }
    return output(column.name, value, binder);
  });
  const series = request.seriesPositions.map((position) => columns[position]);
  const window = {
    kind: "window",
    input: rows,
    partitionBy: series.map(reference),
    orderBy: [ascending(time)],
    calls,
  } as const;
  // Rows before the start only supply previous values.
  const input = filter(calls.length > 0 ? window : rows, [call("greaterOrEqual", BOOLEAN, [time, long(startMs)])]);
  const keys = [ascending(time), { ...ascending(isPresent), descending: true }, ...series.map(ascending)];
  return {
    plan: project({ kind: "sort", input, keys, offset: 0 }, outputs),
    fields: fieldsOf(outputs.map(({ column }) => column)),
  };
}

/** Right for times from `originMs` on. Earlier ones stay earlier, or would fill the first bucket. */
function roundedDown(time: Expression, originMs: number, stepMs: number): Expression {
  const origin = long(originMs);
  const excess = call("mod", LONG, [call("minus", LONG, [time, origin]), long(stepMs)]);
  return call("case", LONG, [call("less", BOOLEAN, [time, origin]), time, call("minus", LONG, [time, excess])]);
}

function defaultOf(type: DataType): Expression {
  const defaults: Partial<Record<DataType["name"], Value>> = {
    BOOLEAN: false,
    INT: 0,
    LONG: 0n,
    TIMESTAMP: 0n,
    FLOAT: 0,
    DOUBLE: 0,
    BIG_DECIMAL: "0",
    STRING: "",
    JSON: "",
    BYTES: new Uint8Array(),
    ARRAY: [],
  };
  return literal(type, defaults[type.name] ?? null);
}
