// Leaves out the segments in which no row can pass a scan's filter, by their partitions and their ranges of values.

import type { Partitioning, SegmentSnapshot, TableSnapshot } from "../catalog/snapshot.ts";
import { isInteger } from "../columns/classes.ts";
import type { DataType } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { partitionerOf } from "../functions/partition/partitioner.ts";
import type { Column, Expression } from "../plan/expression.ts";
import type { Scan } from "../plan/plan.ts";
import type { Settings } from "../settings/settings.ts";
import { constraintsOf, type Interval, intersectionOf, overlaps, type Point, pointOf } from "./constraints.ts";

export type Segments = readonly SegmentSnapshot[];

/** Segments that may be left out together, and the range of one column over all of them. */
type Zone = Readonly<{ segments: Segments; range?: Range }>;
type Range = readonly [min: Point, max: Point];

/** `groups` finds, without visiting each segment, a superset of those that `keeps`. */
type Pruner = Readonly<{ groups: readonly Segments[]; keeps(segment: SegmentSnapshot): boolean }>;

const ZONE_SEGMENTS = 256;
/** A longer list is tested as the one interval that holds it. */
const INTERVALS_MAX = 64;

const zonesByTable = new WeakMap<TableSnapshot, Map<string, readonly Zone[]>>();
const partitionsByTable = new WeakMap<TableSnapshot, ReadonlyMap<number | undefined, Segments>>();
const positionsByTable = new WeakMap<TableSnapshot, ReadonlyMap<SegmentSnapshot, number>>();

export function prunesSegments(settings: Settings): boolean {
  const usually = settings.physicalOptimizer ? settings.physicalBrokerPruning : settings.logicalBrokerPruning;
  return settings.brokerPruning ?? usually;
}

/** In the table's order. It is the table's own list if none is left out. */
export function segmentsPassing(condition: Expression, scan: Scan, table: TableSnapshot): Segments {
  const pruners: Pruner[] = [];
  for (const [id, constraints] of Map.groupBy(constraintsOf(condition), ({ columnId }) => columnId)) {
    const column = scan.columns.find((candidate) => candidate.id === id) as Column;
    const intervals = constraints.map((constraint) => constraint.intervals);
    pruners.push(...byPartition(column, intersectionOf(constraints), table), ...byRange(column, intervals, table));
  }
  if (pruners.length === 0) return table.segments;
  const sizeOf = ({ groups }: Pruner) => groups.reduce((total, group) => total + group.length, 0);
  const narrowest = pruners.reduce((best, pruner) => (sizeOf(pruner) < sizeOf(best) ? pruner : best));
  const passes = (segment: SegmentSnapshot) => pruners.every(({ keeps }) => keeps(segment));
  const isWide = 2 * sizeOf(narrowest) > table.segments.length;
  const kept = isWide ? table.segments.filter(passes) : inOrderOf(table, narrowest.groups.flat().filter(passes));
  return kept.length === table.segments.length ? table.segments : kept;
}

/** Segments that span partitions are listed under `undefined`. */
export function segmentsByPartition(table: TableSnapshot): ReadonlyMap<number | undefined, Segments> {
  return partitionsByTable.getOrInsertComputed(table, () => Map.groupBy(table.segments, ({ partition }) => partition));
}

/** Partition functions hash text, so they serve only types whose equal values always read the same. */
export function hasOneText(type: DataType): boolean {
  return isInteger(type) || type.name === "STRING" || type.name === "BYTES";
}

function byPartition(column: Column, intervals: readonly Interval[], table: TableSnapshot): Pruner[] {
  const { partitioning } = table;
  if (partitioning?.column !== column.name || !hasOneText(column.type)) return [];
  const wanted = partitionsHolding(intervals, partitioning);
  if (!wanted) return [];
  const groups = Array.from(wanted, (partition) => segmentsByPartition(table).get(partition) ?? []);
  return [{ groups, keeps: ({ partition }) => wanted.has(partition) }];
}

function partitionsHolding(
  intervals: readonly Interval[],
  partitioning: Partitioning,
): Set<number | undefined> | undefined {
  if (intervals.some(({ only }) => only === undefined)) return undefined;
  try {
    const partitionOf = partitionerOf(partitioning);
    return new Set([undefined, ...intervals.map(({ only }) => partitionOf(only ?? null))]);
  } catch (error) {
    // A function that cannot place a value is no reason to fail a query that looks for it.
    if (error instanceof SoleraError) return undefined;
    throw error;
  }
}

/** A range must overlap an interval of each list. */
function byRange(column: Column, lists: readonly (readonly Interval[])[], table: TableSnapshot): Pruner[] {
  const zones = zonesOf(table, column);
  if (!zones.some(({ range }) => range)) return [];
  const short = lists.map((intervals) => (intervals.length > INTERVALS_MAX ? [hullOf(intervals)] : intervals));
  const fits = (range: Range | undefined) =>
    !range || short.every((intervals) => intervals.some((interval) => overlaps(interval, range[0], range[1])));
  const groups = zones.filter(({ range }) => fits(range)).map(({ segments }) => segments);
  return [{ groups, keeps: (segment) => fits(rangeOf(segment, column)) }];
}

/** Segments in the order of their least values, so that a zone of a time column spans little time. */
function zonesOf(table: TableSnapshot, column: Column): readonly Zone[] {
  const byColumn = zonesByTable.getOrInsertComputed(table, () => new Map());
  return byColumn.getOrInsertComputed(column.name, () => {
    const known: { segment: SegmentSnapshot; range: Range }[] = [];
    const unknown: SegmentSnapshot[] = [];
    for (const segment of table.segments) {
      const range = rangeOf(segment, column);
      if (range) known.push({ segment, range });
      else unknown.push(segment);
    }
    known.sort(({ range: [left] }, { range: [right] }) => (left < right ? -1 : Number(left > right)));
    const zones: Zone[] = [{ segments: unknown }];
    for (let start = 0; start < known.length; start += ZONE_SEGMENTS) {
      const members = known.slice(start, start + ZONE_SEGMENTS);
      const range = [members[0].range[0], members.map(({ range }) => range[1]).reduce(greater)] as const;
      zones.push({ segments: members.map(({ segment }) => segment), range });
    }
    return zones;
  });
}

function rangeOf({ ranges }: SegmentSnapshot, { name, type }: Column): Range | undefined {
  if (!ranges || !Object.hasOwn(ranges, name)) return undefined;
  const min = pointOf(type, ranges[name][0]);
  const max = pointOf(type, ranges[name][1]);
  return min === undefined || max === undefined ? undefined : [min, max];
}

function hullOf(intervals: readonly Interval[]): Interval {
  const outermost = (ends: readonly (Point | undefined)[], pick: typeof greater) =>
    ends.every((end) => end !== undefined) ? ends.reduce(pick) : undefined;
  const lows = intervals.map(({ low }) => low);
  const highs = intervals.map(({ high }) => high);
  return { low: outermost(lows, lesser), high: outermost(highs, greater) };
}

function greater(left: Point, right: Point): Point {
  return left > right ? left : right;
}

function lesser(left: Point, right: Point): Point {
  return left < right ? left : right;
}

function inOrderOf(table: TableSnapshot, segments: SegmentSnapshot[]): Segments {
  if (segments.length < 2) return segments;
  const positions = positionsByTable.getOrInsertComputed(
    table,
    () => new Map(table.segments.map((segment, position) => [segment, position])),
  );
  return segments.sort((left, right) => (positions.get(left) as number) - (positions.get(right) as number));
}
