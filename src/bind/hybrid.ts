// Reads a hybrid table: its offline rows up to the time boundary, and its realtime rows after it.
import type { TableSnapshot, TimeBoundary } from "../catalog/snapshot.ts";
import { type DataType, LONG } from "../columns/types.ts";
import { filter, project } from "../plan/build.ts";
import { type Column, type Expression, literal, reference, textLiteral } from "../plan/expression.ts";
import type { Branch, Hints, Plan } from "../plan/plan.ts";
import type { Binder } from "./binder.ts";
import { output } from "./plans.ts";

/** The plan gives `columns`. */
export function scanHybrid(
  table: TableSnapshot,
  boundary: TimeBoundary,
  columns: readonly Column[],
  binder: Binder,
  hints?: Hints,
): Plan {
  const branchOf = (type: "OFFLINE" | "REALTIME"): Branch => {
    const half = binder.context.catalog.tables.get(`${table.name}_${type}`) as TableSnapshot;
    // Each half's decimals have a scale of their own.
    const own = columns.map(({ name, type }, index) => binder.ids.create(name, half.columns[index]?.type ?? type));
    const timeIndex = half.columns.findIndex(({ name }) => name === boundary.column);
    const time = reference(own[timeIndex]);
    const inRange = binder.apply(type === "OFFLINE" ? "lessOrEqual" : "greater", [
      time,
      valueAt(boundary, time.type, binder),
    ]);
    // A missing time counts as now.
    const keepsNulls = type === "REALTIME" && half.columns[timeIndex].statistics.nullCount > 0;
    const condition = keepsNulls ? binder.apply("or", [inRange, binder.apply("isNull", [time])]) : inRange;
    const rows = filter({ kind: "scan", table: half.name, columns: own, hints }, [condition]);
    const outputs = columns.map(({ name, type }, index) =>
      output(name, binder.cast(reference(own[index]), type), binder),
    );
    return { input: project(rows, outputs), columnIds: outputs.map(({ column }) => column.id) };
  };
  return { kind: "union", columns, branches: [branchOf("OFFLINE"), branchOf("REALTIME")] };
}

/** The boundary as its column writes times. */
function valueAt({ epochMs, format }: TimeBoundary, type: DataType, binder: Binder): Expression {
  const instant = literal(LONG, BigInt(Math.floor(epochMs)));
  if (format === "TIMESTAMP") return binder.cast(instant, type);
  const options = ["1:MILLISECONDS:EPOCH", format, "1:MILLISECONDS"].map((text) => textLiteral(text));
  return binder.cast(binder.apply("dateTimeConvert", [instant, ...options]), type);
}
