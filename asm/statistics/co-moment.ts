// The sum of the products of two numbers' distances from their means.
//
// A state adds up distances from an origin, which is moved to the mean every few hundred rows. That is as stable
// as Welford's method, which moves it for every row and so pays for a division each time.
import { stateOf } from "../common/states";
import { get, isValid, put } from "../common/vector";
import { bytesOf, viewAt, writeView } from "../common/view";

// A state: pairs of f64 for the origin and for the summed distances, then an f64 of products and an i64 count.
const ORIGIN = 0;
const SUMS = 16;
const PRODUCTS = 32;
const COUNT = 40;
const STATE_BYTES = 48;

const ROWS_PER_ORIGIN: usize = 256;

export function addCoMoments(
  lefts: usize,
  rights: usize,
  validity: usize,
  rows: usize,
  offset: usize,
  count: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    if (isValid(validity, row)) addPoint(stateOf(rows, row, offset), pointAt(lefts, rights, row));
  }
}

/** Adds every row to one state, keeping the sums of a run of rows in registers. */
export function addCoMomentsToOne(lefts: usize, rights: usize, validity: usize, state: usize, count: usize): void {
  let row: usize = 0;
  for (; validity === 0 && row + ROWS_PER_ORIGIN <= count; row += ROWS_PER_ORIGIN) {
    if (load<i64>(state, COUNT) === 0) v128.store(state, pointAt(lefts, rights, row), ORIGIN);
    const leftOrigin = v128.load64_splat(state, ORIGIN);
    const rightOrigin = v128.load64_splat(state + 8, ORIGIN);
    let leftSums = f64x2.splat(0);
    let rightSums = leftSums;
    let products = leftSums;
    for (let at = row * 8; at < (row + ROWS_PER_ORIGIN) * 8; at += 16) {
      const left = f64x2.sub(v128.load(lefts + at), leftOrigin);
      const right = f64x2.sub(v128.load(rights + at), rightOrigin);
      leftSums = f64x2.add(leftSums, left);
      rightSums = f64x2.add(rightSums, right);
      products = f64x2.add(products, f64x2.mul(left, right));
    }
    add(state, f64x2(sumOfLanes(leftSums), sumOfLanes(rightSums)), sumOfLanes(products), ROWS_PER_ORIGIN);
    centre(state);
  }
  for (; row < count; row++) {
    if (isValid(validity, row)) addPoint(state, pointAt(lefts, rights, row));
  }
}

export function mergeCoMoments(rows: usize, offset: usize, count: usize, sources: usize): void {
  for (let row: usize = 0; row < count; row++) merge(stateOf(rows, row, offset), stateOf(sources, row, offset));
}

/** Writes a view of each state, for another worker's `addCoMomentParts`. */
export function coMomentsToParts(rows: usize, offset: usize, count: usize, views: usize): void {
  for (let row: usize = 0; row < count; row++) writeView(viewAt(views, row), stateOf(rows, row, offset), STATE_BYTES);
}

export function addCoMomentParts(views: usize, rows: usize, offset: usize, count: usize): void {
  for (let row: usize = 0; row < count; row++) merge(stateOf(rows, row, offset), bytesOf(viewAt(views, row)));
}

function merge(state: usize, source: usize): void {
  const sourceCount = load<i64>(source, COUNT);
  if (sourceCount === 0) return;
  // The larger part's origin is the nearer to the common mean.
  const origin = v128.load(sourceCount > load<i64>(state, COUNT) ? source : state, ORIGIN);
  if (load<i64>(state, COUNT) === 0) v128.store(state, origin, ORIGIN);
  moveOrigin(state, origin);
  const shift = f64x2.sub(origin, v128.load(source, ORIGIN));
  add(state, sumsAfter(source, shift), productsAfter(source, shift), sourceCount);
  centre(state);
}

export function finishCoMoments(rows: usize, offset: usize, count: usize, out: usize, outValidity: usize): void {
  for (let row: usize = 0; row < count; row++) {
    const state = stateOf(rows, row, offset);
    const size = <f64>load<i64>(state, COUNT);
    put<f64>(out, row, load<f64>(state, PRODUCTS) - productOfLanes(v128.load(state, SUMS)) / size);
    put<bool>(outValidity, row, size > 0);
  }
}

// @inline
function pointAt(lefts: usize, rights: usize, row: usize): v128 {
  return f64x2(get<f64>(lefts, row), get<f64>(rights, row));
}

// @inline
function addPoint(state: usize, point: v128): void {
  const count = load<i64>(state, COUNT);
  if (count === 0) v128.store(state, point, ORIGIN);
  const distances = f64x2.sub(point, v128.load(state, ORIGIN));
  add(state, distances, productOfLanes(distances), 1);
  if (<usize>(count + 1) % ROWS_PER_ORIGIN === 0) centre(state);
}

// @inline
function add(state: usize, sums: v128, products: f64, count: i64): void {
  v128.store(state, f64x2.add(v128.load(state, SUMS), sums), SUMS);
  store<f64>(state, load<f64>(state, PRODUCTS) + products, PRODUCTS);
  store<i64>(state, load<i64>(state, COUNT) + count, COUNT);
}

function centre(state: usize): void {
  moveOrigin(state, f64x2.add(v128.load(state, ORIGIN), f64x2.div(v128.load(state, SUMS), sizeOf(state))));
}

// @inline
function moveOrigin(state: usize, origin: v128): void {
  const shift = f64x2.sub(origin, v128.load(state, ORIGIN));
  store<f64>(state, productsAfter(state, shift), PRODUCTS);
  v128.store(state, sumsAfter(state, shift), SUMS);
  v128.store(state, origin, ORIGIN);
}

// @inline
function sumsAfter(state: usize, shift: v128): v128 {
  return f64x2.sub(v128.load(state, SUMS), f64x2.mul(shift, sizeOf(state)));
}

// @inline
function productsAfter(state: usize, shift: v128): f64 {
  const leftShift = f64x2.extract_lane(shift, 0);
  const rightShift = f64x2.extract_lane(shift, 1);
  const leftSumAfter = f64x2.extract_lane(sumsAfter(state, shift), 0);
  return load<f64>(state, PRODUCTS) - leftShift * load<f64>(state + 8, SUMS) - rightShift * leftSumAfter;
}

// @inline
function sizeOf(state: usize): v128 {
  return f64x2.splat(<f64>load<i64>(state, COUNT));
}

// @inline
function sumOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

// @inline
function productOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) * f64x2.extract_lane(pair, 1);
}
