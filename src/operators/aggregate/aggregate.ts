// An aggregation: each thread groups the rows that it sees, and the next pipeline merges the threads' groups.
import { type Field, fieldsFrom } from "../../expressions/batch.ts";
import type { Formulas } from "../../expressions/prepare.ts";
import type { Aggregate, AggregateCall } from "../../plan/plan.ts";
import { accumulators } from "../accumulators/index.ts";
import {
  alsoReading,
  type Demand,
  type Execution,
  type Feed,
  formulasFor,
  type Pipeline,
  type Steps,
} from "../operator.ts";
import { drain } from "../pipeline.ts";
import { withColumns } from "../project.ts";
import { layOut, rowCountOf, storedFields } from "../rows.ts";
import { filtersThrough } from "../runtime-filter.ts";
import { placeCountOf } from "./digits.ts";
import { type DirectGroups, mergeDirect } from "./direct.ts";
import { type CallPlan, createAccumulator, type GroupsPlan } from "./groups.ts";
import type { HashedGroups } from "./hashed.ts";
import { type InlineGroups, inlineLayoutOf, mergeInline } from "./inline.ts";
import { mergeHashed } from "./merge-runs.ts";
import { afterFilters, chooseMethod, type Method } from "./method.ts";
import { aggregateSink, type GroupsPart } from "./sink.ts";

/** A pipeline knows the most rows that it can have. The optimizer guesses, and is often out by this much. */
const ESTIMATE_MARGIN = 4;

export function* openAggregate(plan: Aggregate, demand: Demand, execution: Execution): Steps<Pipeline> {
  const wanted = plan.calls.filter(({ column }) => demand.columns.has(column.id));
  const expressions = [
    ...plan.keys.map((key) => key.expression),
    ...wanted.flatMap((call) => [...call.inputs, call.filter]),
  ];
  const filters = filtersThrough(demand.filters, plan.keys);
  const input = yield* execution.open(plan.input, { columns: alsoReading([], expressions), filters });

  const formulas = formulasFor(input, execution);
  const keyColumns = plan.keys.map(({ column, expression }) => ({
    id: column.id,
    formula: formulas.of(expression),
    isEager: true,
  }));
  const keys = keyColumns.map(({ id, formula }) => ({ ...formula.shape, id }));
  let stateBytes = 0;
  const calls = wanted.map((call): CallPlan => {
    const planned = planCall(call, keys.length > 0, stateBytes, formulas);
    stateBytes += createAccumulator(planned.accumulator).stateBytes;
    return planned;
  });
  const isSelfContained = calls.every(({ accumulator }) => createAccumulator(accumulator).isSelfContained);
  const rowCount = Math.min(input.estimatedRows, ESTIMATE_MARGIN * (plan.input.estimatedRows ?? input.estimatedRows));
  const inlineBytes = isSelfContained ? inlineLayoutOf(calls, stateBytes).placeBytes : Number.POSITIVE_INFINITY;
  const bytesEach = execution.settings.queryMemoryBytesMax / execution.threadCount;
  const expected = afterFilters({ rowCount, groupCount: plan.estimatedRows ?? rowCount }, keys, demand.filters);
  const method = chooseMethod(keys, inlineBytes, expected, bytesEach);
  const layout = layOut(keys, stateBytes + (method === "hashed" ? 4 : 0));
  const groups: GroupsPlan = { layout, stateBytes, isSelfContained, keys, calls };
  const outcomes = yield* drain(withColumns(input, keyColumns), aggregateSink({ groups, method }), execution);

  const parts = outcomes.map(({ part }) => part);
  const rowsConsumed = outcomes.reduce((total, outcome) => total + outcome.rowsConsumed, 0);
  const results = calls.map(({ id, accumulator }) => ({ ...createAccumulator(accumulator).shape(rowsConsumed), id }));
  const groupCount = parts.reduce((total, part) => total + groupCountOf(part, keys), 0);
  return {
    fields: fieldsFrom([...storedFields(layout).values(), ...results]),
    feeds: [yield* merged(groups, method, parts, execution)],
    estimatedRows: Math.min(groupCount, placeCountOf(keys), Math.max(rowsConsumed, 1)),
  };
}

function planCall(call: AggregateCall, hasKeys: boolean, offset: number, formulas: Formulas): CallPlan {
  const { takesCodes } = accumulators[call.name];
  const inputs = call.inputs.map((input) => (takesCodes ? formulas.of(input) : formulas.valuesOf(input)));
  const accumulator = {
    name: call.name,
    type: call.column.type,
    step: call.step,
    expressions: call.inputs,
    inputs: inputs.map((input) => input.shape),
    mayBeEmpty: !hasKeys || call.filter !== undefined,
  };
  return { id: call.column.id, accumulator, inputs, filter: call.filter && formulas.valuesOf(call.filter), offset };
}

function* merged(groups: GroupsPlan, method: Method, parts: readonly GroupsPart[], execution: Execution): Steps<Feed> {
  switch (method) {
    case "inline":
      return mergeInline(groups, parts as InlineGroups[]);
    case "direct":
      return mergeDirect(groups, parts as DirectGroups[]);
    case "hashed":
      return yield* mergeHashed(groups, parts as HashedGroups[], execution);
  }
}

/** At most. */
function groupCountOf(part: GroupsPart, keys: readonly Field[]): number {
  if (part.kind === "inline") return placeCountOf(keys);
  return rowCountOf(part.blocks) + (part.kind === "hashed" ? rowCountOf(part.runs) : 0);
}
