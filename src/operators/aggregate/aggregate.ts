// An aggregation: each thread groups the rows that it sees, and the next pipeline merges the threads' groups.
import { fieldsFrom } from "../../expressions/batch.ts";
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
  portable,
  type Source,
  type Steps,
} from "../operator.ts";
import { drain } from "../pipeline.ts";
import { withColumns } from "../project.ts";
import { addressesOf, layOut, piecesOf, type RowBlock, rowCountOf, storedFields } from "../rows.ts";
import { filtersThrough } from "../runtime-filter.ts";
import { mergeDirect, placeCountOf } from "./direct.ts";
import { type CallPlan, createAccumulator, GroupReader, type GroupsPlan } from "./groups.ts";
import { mergeHashed } from "./hashed.ts";
import { aggregateSink, type PartialGroups } from "./sink.ts";

const PLACES_ALWAYS_ALLOWED = 2 ** 12;
const PLACES_MAX = 2 ** 25;
/** Clearing and merging this many places costs about as much as hashing a row. */
const PLACES_PER_ROW = 4;
const GROUPS_PER_MORSEL = 2 ** 14;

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
  const groups: GroupsPlan = { layout: layOut(keys, stateBytes), keys, calls };
  const isDirect = placeCountOf(keys) <= placesAllowed(input.estimatedRows, execution);
  const partials = yield* drain(withColumns(input, keyColumns), aggregateSink({ groups, isDirect }), execution);

  const rowsConsumed = partials.reduce((total, partial) => total + partial.rowsConsumed, 0);
  const results = calls.map(({ id, accumulator }) => ({ ...createAccumulator(accumulator).shape(rowsConsumed), id }));
  return {
    fields: fieldsFrom([...storedFields(groups.layout).values(), ...results]),
    feeds: [
      merged(
        groups,
        partials.filter((partial) => rowCountOf(partial.blocks) > 0),
      ),
    ],
    estimatedRows: rowCountOf(partials.flatMap((partial) => partial.blocks)),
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

/** Every thread has an array of four bytes a place, and together they may take a quarter of the budget. */
function placesAllowed(estimatedRows: number, { settings, threadCount }: Execution): number {
  const affordable = settings.queryMemoryBytesMax / 16 / threadCount;
  return Math.max(PLACES_ALWAYS_ALLOWED, Math.min(PLACES_PER_ROW * estimatedRows, affordable, PLACES_MAX));
}

function merged(groups: GroupsPlan, partials: readonly PartialGroups[]): Feed {
  const direct = partials.flatMap(({ index }) => (index.kind === "direct" ? [index] : []));
  const hashed = partials.flatMap(({ index }) => (index.kind === "hashed" ? [index] : []));
  if (direct.flatMap((index) => index.lanes).length > 1) return mergeDirect(groups, direct);
  if (hashed.length > 1) return mergeHashed(groups, hashed);
  const blocks = partials.flatMap((partial) =>
    partial.blocks.flatMap((block) => [...piecesOf(block, groups.layout, GROUPS_PER_MORSEL)]),
  );
  return { source: unmergedSource({ groups, blocks }), morselCount: blocks.length, operators: [] };
}

/** One thread saw every row, so its groups are the result. */
const unmergedSource = portable(
  "groups",
  (plan: { groups: GroupsPlan; blocks: readonly RowBlock[] }, thread): Source => {
    const reader = new GroupReader(plan.groups, thread.lasting("aggregation"));
    const work = thread.scratch("aggregation");
    const output = thread.scratch("aggregation");
    return (morsel) => {
      const block = plan.blocks[morsel];
      work.reset();
      return reader.batches(addressesOf(block, plan.groups.layout, work), block.rowCount, thread.batchRowsMax, output);
    };
  },
);
