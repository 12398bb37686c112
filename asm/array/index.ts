// Kernels over nested values: JSON text, and ARRAYs, whose layout `src/columns/codec.ts` gives.
// `kind` is that of the elements, as numbered in `src/functions/collections/kernels.ts`.
import { extreme, find, item } from "./access";
import { assemble } from "./assemble";
import { gatherElements } from "./expand";
import { readAtPath } from "./json";
import { atRanks } from "./ranks";
import { overlap, retain } from "./sets";
import { sortWithin } from "./sort";
import { totals } from "./sums";

export { arrayLengths, presentCounts } from "./access";
export { joinElements, spread } from "./assemble";
export { countInBins } from "./bins";
export { flatten, listPositions, longestArray, positionValidity, raiseLengths, totalBytes } from "./expand";
export { overlay } from "./json";
export { listJsonItems } from "./json-items";
export { tableBytes } from "./sets";
export { shapes } from "./sums";

const BOOLEAN = 0;
const INTEGER = 1;
const DOUBLE = 2;
const TEXT = 4;

export function items(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  positions: usize,
  out: usize,
  outValidity: usize,
): void {
  if (kind === BOOLEAN) item<u8>(views, validity, rowCount, positions, out, outValidity);
  else if (kind === INTEGER) item<i64>(views, validity, rowCount, positions, out, outValidity);
  else if (kind === DOUBLE) item<f64>(views, validity, rowCount, positions, out, outValidity);
  else item<u32>(views, validity, rowCount, positions, out, outValidity);
}

export function findElements(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  values: usize,
  orders: i32,
  ceilings: usize,
  out: usize,
): void {
  if (kind === BOOLEAN) find<u8>(views, validity, rowCount, values, orders, ceilings, out);
  else if (kind === INTEGER) find<i64>(views, validity, rowCount, values, orders, ceilings, out);
  else if (kind === DOUBLE) find<f64>(views, validity, rowCount, values, orders, ceilings, out);
  else if (kind === TEXT) find<i32>(views, validity, rowCount, values, orders, ceilings, out);
  else find<u32>(views, validity, rowCount, values, orders, ceilings, out);
}

export function extremes(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  direction: i32,
  out: usize,
  outValidity: usize,
): void {
  if (kind === BOOLEAN) extreme<u8>(views, validity, rowCount, direction, out, outValidity);
  else if (kind === INTEGER) extreme<i64>(views, validity, rowCount, direction, out, outValidity);
  else if (kind === DOUBLE) extreme<f64>(views, validity, rowCount, direction, out, outValidity);
  else if (kind === TEXT) extreme<i32>(views, validity, rowCount, direction, out, outValidity);
  else extreme<u32>(views, validity, rowCount, direction, out, outValidity);
}

export function retainElements(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  rule: i32,
  others: usize,
  table: usize,
  marks: usize,
  target: usize,
  out: usize,
): void {
  if (kind === BOOLEAN) retain<u8>(views, validity, rowCount, rule, others, table, marks, target, out);
  else if (kind === INTEGER) retain<i64>(views, validity, rowCount, rule, others, table, marks, target, out);
  else if (kind === DOUBLE) retain<f64>(views, validity, rowCount, rule, others, table, marks, target, out);
  else retain<u32>(views, validity, rowCount, rule, others, table, marks, target, out);
}

export function overlaps(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  others: usize,
  table: usize,
  marks: usize,
  out: usize,
): void {
  if (kind === BOOLEAN) overlap<u8>(views, validity, rowCount, others, table, marks, out);
  else if (kind === INTEGER) overlap<i64>(views, validity, rowCount, others, table, marks, out);
  else if (kind === DOUBLE) overlap<f64>(views, validity, rowCount, others, table, marks, out);
  else overlap<u32>(views, validity, rowCount, others, table, marks, out);
}

export function expandElements(
  kind: i32,
  views: usize,
  validity: usize,
  rows: usize,
  positions: usize,
  count: usize,
  element: usize,
  out: usize,
  outValidity: usize,
): usize {
  if (kind === BOOLEAN) return gatherElements<u8>(views, validity, rows, positions, count, element, out, outValidity);
  if (kind === INTEGER) return gatherElements<i64>(views, validity, rows, positions, count, element, out, outValidity);
  if (kind === DOUBLE) return gatherElements<f64>(views, validity, rows, positions, count, element, out, outValidity);
  return gatherElements<u32>(views, validity, rows, positions, count, element, out, outValidity);
}

export function assembleArrays(
  kind: i32,
  rowCount: usize,
  counts: usize,
  elements: usize,
  validity: usize,
  target: usize,
  out: usize,
): void {
  if (kind === BOOLEAN) assemble<u8>(rowCount, counts, elements, validity, target, out);
  else if (kind === INTEGER || kind === DOUBLE) assemble<i64>(rowCount, counts, elements, validity, target, out);
  else assemble<u32>(rowCount, counts, elements, validity, target, out);
}

export function sortElements(
  kind: i32,
  rowCount: usize,
  counts: usize,
  keys: usize,
  validity: usize,
  descends: bool,
  nullsFirst: bool,
  places: usize,
  spare: usize,
): void {
  if (kind === BOOLEAN) sortWithin<u8>(rowCount, counts, keys, validity, descends, nullsFirst, places, spare);
  else if (kind === INTEGER) sortWithin<i64>(rowCount, counts, keys, validity, descends, nullsFirst, places, spare);
  else if (kind === DOUBLE) sortWithin<f64>(rowCount, counts, keys, validity, descends, nullsFirst, places, spare);
  else sortWithin<v128>(rowCount, counts, keys, validity, descends, nullsFirst, places, spare);
}

export function arrayTotals(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  out: usize,
  outValidity: usize,
): bool {
  if (kind === INTEGER) return totals<i64>(views, validity, rowCount, out, outValidity);
  return totals<f64>(views, validity, rowCount, out, outValidity);
}

export function numbersAtRanks(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  ranks: usize,
  interpolates: bool,
  keys: usize,
  out: usize,
  outValidity: usize,
): void {
  if (kind === INTEGER) atRanks<i64>(views, validity, rowCount, ranks, interpolates, keys, out, outValidity);
  else atRanks<f64>(views, validity, rowCount, ranks, interpolates, keys, out, outValidity);
}

/** `kind` is that of the result, which is not a boolean. */
export function readJson(
  kind: i32,
  views: usize,
  validity: usize,
  rowCount: usize,
  path: usize,
  stepCount: usize,
  rareKey: usize,
  out: usize,
  outValidity: usize,
  left: usize,
  leftViews: usize,
): usize {
  if (kind === INTEGER)
    return readAtPath<i64>(views, validity, rowCount, path, stepCount, rareKey, out, outValidity, left, leftViews);
  if (kind === DOUBLE)
    return readAtPath<f64>(views, validity, rowCount, path, stepCount, rareKey, out, outValidity, left, leftViews);
  return readAtPath<u32>(views, validity, rowCount, path, stepCount, rareKey, out, outValidity, left, leftViews);
}
