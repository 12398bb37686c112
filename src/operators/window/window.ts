// Window functions: sorts the rows by partition and order in cache-sized pieces, and computes calls as they are read.
import { type Field, fieldOf, fieldsFrom } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import type { Expression } from "../../plan/expression.ts";
import type { Window, WindowCall } from "../../plan/plan.ts";
import { alsoReading, type Demand, type Execution, formulasFor, type Pipeline, type Steps } from "../operator.ts";
import { type ComputedColumn, unplannedId, withColumns } from "../project.ts";
import { rowCountOf, storedFields } from "../rows.ts";
import { gatherRows, type Leading } from "../sort/gather.ts";
import { type Ordering, type OrderKey, planOrdering } from "../sort/keys.ts";
import { cutIntoPieces } from "../sort/pieces.ts";
import { readsPeers, type StoredCall, shapeOfCall, storeCall } from "./calls.ts";
import { PURPOSE, type WindowPlan } from "./compute.ts";
import { feedOf } from "./feed.ts";
import { needsKey } from "./frames.ts";

/** With `rankLimit`, rows whose one rank or row number is greater may be left out. */
export function* openWindow(plan: Window, demand: Demand, execution: Execution, rankLimit?: number): Steps<Pipeline> {
  const wanted = plan.calls.filter(({ column }) => demand.columns.has(column.id));
  const carried = demand.columns.difference(new Set(wanted.map(({ column }) => column.id)));
  // Dropping a whole partition changes no other row's results.
  const filters = demand.filters.filter(({ columnId }) =>
    plan.partitionBy.some((key) => key.kind === "column" && key.id === columnId),
  );
  if (wanted.length === 0) return yield* execution.open(plan.input, { columns: carried, filters });
  const read = [
    ...plan.partitionBy,
    ...plan.orderBy.map((key) => key.expression),
    ...wanted.flatMap((call) => [...call.inputs, call.filter]),
  ];
  const input = yield* execution.open(plan.input, { columns: alsoReading(carried, read), filters });

  const formulas = formulasFor(input, execution);
  const computed = new Map<Formula, ComputedColumn>();
  const store = (formula: Formula): Field => {
    if (formula.kind === "field") return formula.field;
    const { id } = computed.getOrInsertComputed(formula, () => ({ id: unplannedId(), formula, isEager: true }));
    return { ...formula.shape, id };
  };
  const storeKey = (expression: Expression) => store(formulas.of(expression));
  const groups = plan.partitionBy.map(storeKey);
  const keys = plan.orderBy.map(({ expression, ...direction }) => ({ ...direction, field: storeKey(expression) }));
  const calls = wanted.map((call) => storeCall(call, formulas, store));
  const columns = columnsRead(calls, keys);
  const defaults = wanted.map((call, index) => calls[index].otherwise && call.inputs[2]);
  const passed = Array.from(alsoReading(carried, defaults), (id) => fieldOf(input.fields, id));
  const ordering = planOrdering(groups, keys, [...passed, ...columns], execution.lasting(PURPOSE));

  const gathering = { ordering, purpose: PURPOSE, leading: leadingOf(wanted, rankLimit) };
  const blocks = yield* gatherRows(withColumns(input, [...computed.values()]), gathering, execution);
  const rowCount = rowCountOf(blocks);
  const window = planWindow(calls, keys, ordering, rowCount);
  const pieces = yield* cutIntoPieces(blocks, ordering, PURPOSE, execution);
  return {
    fields: fieldsFrom([...storedFields(ordering.layout).values(), ...window.calls.map((call) => call.field)]),
    feeds: [yield* feedOf(window, pieces, execution)],
    estimatedRows: rowCount,
  };
}

/** The fields that are read from other rows than the current one. */
function columnsRead(calls: readonly StoredCall[], keys: readonly OrderKey[]): Field[] {
  const fields = calls.flatMap(({ inputs, sight, frame }) => [
    ...inputs,
    ...(sight.filter ? [sight.filter] : []),
    ...(needsKey(frame) ? [keys[0].field] : []),
  ]);
  return [...fieldsFrom(fields).values()];
}

function leadingOf(calls: readonly WindowCall[], rankLimit: number | undefined): Leading | undefined {
  const [{ name }] = calls;
  if (rankLimit === undefined || calls.length > 1 || (name !== "rowNumber" && name !== "rank")) return undefined;
  return { limit: Math.max(rankLimit, 1), keepsTies: name === "rank" };
}

function planWindow(
  calls: readonly StoredCall[],
  keys: readonly OrderKey[],
  ordering: Ordering,
  rowCount: number,
): WindowPlan {
  const sightKeys = calls.map(({ sight: { filter, present, distinct } }) => {
    return [filter?.id, present?.id, distinct?.map((field) => field.id)].join("/");
  });
  const frameKeys = calls.map(({ frame: { unit, start, end, exclude } }) => {
    return [unit, Object.values(start), Object.values(end), exclude].join("/");
  });
  return {
    needs: { ordering, columns: columnsRead(calls, keys), peers: calls.some(readsPeers) },
    key: keys[0],
    sights: calls.map((call) => call.sight),
    calls: calls.map((call, index) => ({
      ...call,
      // Stored strings last, and the accumulators need not copy them.
      inputs: call.inputs.map((field) => ({ ...field, lasting: true })),
      field: { ...shapeOfCall(call, rowCount), id: call.column.id },
      sightIndex: sightKeys.indexOf(sightKeys[index]),
      frameIndex: frameKeys.indexOf(frameKeys[index]),
    })),
  };
}
