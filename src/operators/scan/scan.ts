// Plans a scan: what is known of each column, and which conditions can run on the stored blocks.
import type { TableSnapshot } from "../../catalog/snapshot.ts";
import { boundsOf, shapeOf, shapeOfCodes, sizeOf } from "../../columns/bounds.ts";
import { toInteger } from "../../columns/codec.ts";
import { kindOf } from "../../columns/types.ts";
import type { Dictionary } from "../../columns/vector.ts";
import { assert } from "../../errors/errors.ts";
import { type Field, type Fields, fieldOf, fieldsFrom } from "../../expressions/batch.ts";
import { Formulas } from "../../expressions/prepare.ts";
import { type Column, type ColumnId, conjunctsOf, type Expression } from "../../plan/expression.ts";
import { usableIndexes } from "../../plan/indexes.ts";
import type { Scan } from "../../plan/plan.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { withFilter } from "../filter.ts";
import { currentMeter, Reach } from "../meter.ts";
import { alsoReading, type Demand, type Execution, type Pipeline } from "../operator.ts";
import { inOneMorsel } from "../pipeline.ts";
import type { RuntimeFilter } from "../runtime-filter.ts";
import { findCandidates } from "./candidates.ts";
import { combined, conditionOf, conditionOfFilter, hasBitmap, narrowed } from "./conditions.ts";
import { mergedDictionary } from "./dictionaries.ts";
import type { ScanColumn } from "./segment-reader.ts";
import { morselCountOf, morselsIn, type ScanPlan, scanSource } from "./source.ts";
import { type Span, spansOf } from "./spans.ts";

/** Enough morsels that threads end together, and few enough that claiming them costs nothing. */
const MORSELS_PER_THREAD = 32;
const BLOCKS_PER_MORSEL_MIN = 2;
const BLOCKS_PER_MORSEL_MAX = 16;

export function openScan(
  plan: Scan,
  condition: Expression | undefined,
  demand: Demand,
  execution: Execution,
): Pipeline {
  const table = tableOf(plan, execution);
  const read = alsoReading([...demand.columns, ...demand.filters.map((filter) => filter.columnId)], [condition]);
  const described = plan.columns.filter(({ id }) => read.has(id)).map((column) => describe(column, table, execution));
  const fields = fieldsFrom(described.map(({ field }) => field));
  const storedIds = new Set(described.filter(({ isStored }) => isStored).map(({ field }) => field.id));

  const lasting = execution.lasting("expression");
  const formulas = new Formulas(fields, lasting, table.rowCount);
  const terms = (condition ? conjunctsOf(condition) : []).map((term) => {
    const test = formulas.valuesOf(term);
    const found = conditionOf(test, lasting);
    return { term, test, ...(found && storedIds.has(found.condition.field.id) ? found : {}) };
  });
  const filters = demand.filters
    .filter(({ columnId }) => storedIds.has(columnId))
    .toSorted((left, right) => share(left, fields) - share(right, fields))
    .map((filter) => ({
      filter,
      condition: conditionOfFilter(filter, fieldOf(fields, filter.columnId), table.rowCount, lasting),
    }));
  const conditions = combined([...terms, ...filters].flatMap((term) => term.condition ?? []));
  const known = new Map(fields);
  for (const passed of conditions) known.set(passed.field.id, narrowed(fieldOf(known, passed.field.id), passed));

  const { segments } = table;
  const columns = new Map(described.map(({ field, column }) => [field.id, column]));
  const otherTerms = terms.filter((term) => !term.condition).map(({ term }) => term);
  const indexes = usableIndexes(table, execution.settings);
  const candidates = findCandidates({ segments, columns, conditions }, otherTerms, indexes, lasting);
  const reading = { segments, columns, conditions, candidates };
  const spans = spansOf(reading, lasting);
  const cutField = demand.cutoff && storedIds.has(demand.cutoff.columnId) && known.get(demand.cutoff.columnId);
  const cutoff = demand.cutoff && cutField ? { ...demand.cutoff, field: cutField } : undefined;
  const scan = {
    fields: known,
    ...feedOf({ ...reading, spans, cutoff, blocksPerMorsel: morselSizeOf(spans, execution) }),
  };
  const laterFilters = filters
    .filter((term) => !term.condition || !hasBitmap(term.condition))
    .map((term) => term.filter);
  const laterTests = terms.filter((term) => !term.isWhole).map((term) => term.test);
  const given = plan.columns.filter(({ id }) => demand.columns.has(id));
  currentMeter().columns = { tested: laterFilters.length + laterTests.length, given: given.length };
  return withFilter(scan, laterFilters, laterTests);
}

function morselSizeOf(spans: readonly Span[], { threadCount }: Execution): number {
  const blockCount = spans.reduce((total, { first, end }) => total + end - first, 0);
  const evenShare = Math.floor(blockCount / threadCount / MORSELS_PER_THREAD);
  return Math.min(Math.max(evenShare, BLOCKS_PER_MORSEL_MIN), BLOCKS_PER_MORSEL_MAX);
}

/** A lookup of few rows is one morsel, which wakes no other thread. */
function feedOf(plan: ScanPlan): Omit<Pipeline, "fields"> {
  const { segments, spans, candidates } = plan;
  const morselCount = morselCountOf(plan);
  const estimatedRows = segments.reduce(
    (total, { rowCount }, index) =>
      total + (candidates?.[index]?.count ?? Math.min(rowCount, BLOCK_ROWS * (spans[index].end - spans[index].first))),
    0,
  );
  const pipeline = {
    fields: new Map(),
    feeds: [{ source: scanSource(plan), morselCount, operators: [] }],
    estimatedRows,
  };
  for (const index of segments.keys()) {
    if (candidates?.[index]) currentMeter().add("segmentsIndexed", 1);
    if (morselsIn(plan, index) === 0) currentMeter().reach(index, Reach.visited);
  }
  const { feeds } = candidates && estimatedRows <= BLOCK_ROWS ? inOneMorsel(pipeline) : pipeline;
  return { feeds, estimatedRows };
}

/** The dictionary in which a scan will give a column, if it will give codes. */
export function dictionaryOfScan(plan: Scan, id: ColumnId, execution: Execution): Dictionary | undefined {
  const column = plan.columns.find((candidate) => candidate.id === id);
  return column && describe(column, tableOf(plan, execution), execution).field.dictionary;
}

/** The table, with just the segments that this scan reads. */
function tableOf({ table: name, segments }: Scan, execution: Execution): TableSnapshot {
  const table = execution.catalog.tables.get(name);
  assert(table, `table ${name} to be in the snapshot that the query was bound to`);
  if (!segments) return table;
  return { ...table, segments, rowCount: segments.reduce((total, segment) => total + segment.rowCount, 0) };
}

type Described = Readonly<{ field: Field; column: ScanColumn; isStored: boolean }>;

function describe({ id, name, type }: Column, table: TableSnapshot, execution: Execution): Described {
  const stored = table.columns.find((column) => column.name === name);
  if (!stored) return { field: { ...shapeOf(type, false), id }, column: { name }, isStored: false };
  const { nullCount, min, max } = stored.statistics;
  const merged = kindOf(type) === "bytes" ? mergedDictionary(table, stored, execution) : undefined;
  const hasBounds = kindOf(type) === "integer" && min != null && max != null;
  const bounds = hasBounds ? { min: toInteger(type, min), max: toInteger(type, max) } : undefined;
  const plain = shapeOf(type, nullCount > 0, bounds);
  const shape = merged ? shapeOfCodes(type, nullCount > 0, merged.dictionary) : plain;
  return { field: { ...shape, id }, column: { name, stored: plain, codeMaps: merged?.codeMaps }, isStored: true };
}

/** Roughly what part of the column's rows a filter lets through. */
function share({ columnId, keyCount }: RuntimeFilter, fields: Fields): number {
  return keyCount / sizeOf(boundsOf(fieldOf(fields, columnId)));
}
