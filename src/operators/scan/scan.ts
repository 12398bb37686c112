// Plans a scan: what is known of each column, and which conditions can run on the stored blocks.
import type { SegmentSnapshot, TableSnapshot } from "../../catalog/snapshot.ts";
import { boundsOf, intersect, shapeOf, shapeOfCodes, sizeOf } from "../../columns/bounds.ts";
import { toInteger } from "../../columns/codec.ts";
import { kindOf } from "../../columns/types.ts";
import { assert } from "../../errors/errors.ts";
import { type Field, type Fields, fieldsFrom } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import { Formulas } from "../../expressions/prepare.ts";
import { type Column, type ColumnId, conjunctsOf, type Expression } from "../../plan/expression.ts";
import type { Scan } from "../../plan/plan.ts";
import { BLOCK_ROWS } from "../../storage/format.ts";
import { counting } from "../counting.ts";
import { withFilter } from "../filter.ts";
import { alsoReading, type Demand, type Execution, type Pipeline } from "../operator.ts";
import type { RuntimeFilter } from "../runtime-filter.ts";
import { mergedDictionary } from "./dictionaries.ts";
import { morselsIn, type ScanColumn, type ScanRange, scanSource } from "./source.ts";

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
  const whole = execution.catalog.tables.get(plan.table);
  assert(whole, `table ${plan.table} to be in the snapshot that the query was bound to`);
  const table = plan.segments ? withSegments(whole, plan.segments) : whole;
  const read = alsoReading([...demand.columns, ...demand.filters.map((filter) => filter.columnId)], [condition]);
  const described = plan.columns.filter(({ id }) => read.has(id)).map((column) => describe(column, table, execution));
  const fields = fieldsFrom(described.map(({ field }) => field));
  const storedIds = new Set(described.filter(({ isStored }) => isStored).map(({ field }) => field.id));

  const formulas = new Formulas(fields, execution.lasting("expression"), table.rowCount);
  const ranges: ScanRange[] = [];
  const tests: Formula[] = [];
  for (const term of condition ? conjunctsOf(condition) : []) {
    const test = formulas.valuesOf(term);
    const range = rangeOf(test, storedIds);
    if (range) addRange(ranges, range);
    else tests.push(test);
  }
  const filters = demand.filters.filter(({ columnId }) => storedIds.has(columnId));
  for (const { columnId, bounds } of filters) {
    if (bounds) addRange(ranges, { field: fields.get(columnId) as Field, bounds, negated: false });
  }

  const { segments } = table;
  const evenShare = Math.floor(table.rowCount / BLOCK_ROWS / execution.threadCount / MORSELS_PER_THREAD);
  const blocksPerMorsel = Math.min(Math.max(evenShare, BLOCKS_PER_MORSEL_MIN), BLOCKS_PER_MORSEL_MAX);
  const columns = new Map(described.map(({ field, column }) => [field.id, column]));
  const source = scanSource({ segments, blocksPerMorsel, columns, ranges });
  const morselCount = segments.reduce((total, segment) => total + morselsIn(segment, blocksPerMorsel), 0);
  const scan: Pipeline = {
    fields: narrowed(fields, ranges),
    feeds: [{ source, morselCount, operators: [] }],
    estimatedRows: table.rowCount,
  };
  const mostSelectiveFirst = filters.toSorted((left, right) => share(left, fields) - share(right, fields));
  return counting(withFilter(scan, mostSelectiveFirst, tests), execution.scannedRows);
}

function withSegments(table: TableSnapshot, segments: readonly SegmentSnapshot[]): TableSnapshot {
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
  const shape = merged ? shapeOfCodes(type, nullCount > 0, merged.dictionary) : shapeOf(type, nullCount > 0, bounds);
  return { field: { ...shape, id }, column: { name, codeMaps: merged?.codeMaps }, isStored: true };
}

function rangeOf(test: Formula, storedIds: ReadonlySet<ColumnId>): ScanRange | undefined {
  if (test.kind !== "range" || test.input.kind !== "field" || !storedIds.has(test.input.field.id)) return undefined;
  return { field: test.input.field, bounds: { min: test.min, max: test.max }, negated: test.negated };
}

/** Two bounds on one column become one test. */
function addRange(ranges: ScanRange[], range: ScanRange): void {
  const index = ranges.findIndex((other) => other.field.id === range.field.id && !other.negated && !range.negated);
  if (index < 0) ranges.push(range);
  else ranges[index] = { ...range, bounds: intersect(range.bounds, ranges[index].bounds) };
}

/** What passes a range test is not NULL and lies within the range. */
function narrowed(fields: Fields, ranges: readonly ScanRange[]): Fields {
  const result = new Map(fields);
  for (const { field, bounds, negated } of ranges) {
    const known = result.get(field.id) as Field;
    const tighter = known.kind === "integer" && !negated ? intersect(boundsOf(known), bounds) : undefined;
    result.set(field.id, {
      ...known,
      nullable: false,
      bounds: tighter && sizeOf(tighter) > 0 ? tighter : known.bounds,
    });
  }
  return result;
}

/** Roughly what part of the column's rows a filter lets through. */
function share({ columnId, keyCount }: RuntimeFilter, fields: Fields): number {
  return keyCount / sizeOf(boundsOf(fields.get(columnId) as Field));
}
