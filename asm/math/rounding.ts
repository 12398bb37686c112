// Rounding of doubles.
import { get, put } from "../common/vector";

/** From here on, a double has no fraction. */
const WHOLE_FROM: f64 = 4503599627370496;
const PLACES_MAX: i64 = 308;

export function floorDoubles(rowCount: usize, result: usize, values: usize): void {
  for (let offset: usize = 0; offset < rowCount * 8; offset += 16) {
    v128.store(result + offset, f64x2.floor(v128.load(values + offset)));
  }
}

/** Adding zero turns -0 into 0, here and below. */
export function ceilDoubles(rowCount: usize, result: usize, values: usize): void {
  for (let offset: usize = 0; offset < rowCount * 8; offset += 16) {
    v128.store(result + offset, f64x2.add(f64x2.ceil(v128.load(values + offset)), f64x2.splat(0)));
  }
}

/** Halves go away from zero. Doubling the fraction is exact, whereas adding a half is not. */
export function roundHalfUp(rowCount: usize, result: usize, values: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const value = get<f64>(values, row);
    const whole = trunc(value);
    put<f64>(result, row, isFinite(value) ? whole + trunc(2 * (value - whole)) + 0.0 : value);
  }
}

export function roundHalfCeiling(rowCount: usize, result: usize, values: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const value = get<f64>(values, row);
    const whole = floor(value);
    put<f64>(result, row, whole + f64(value - whole >= 0.5));
  }
}

export function sign(rowCount: usize, result: usize, values: usize): void {
  for (let row: usize = 0; row < rowCount; row++) {
    const value = get<f64>(values, row);
    put<f64>(result, row, isNaN(value) ? value : <f64>(i32(value > 0) - i32(value < 0)));
  }
}

export function roundToPlaces(rowCount: usize, result: usize, values: usize, places: usize): void {
  toPlaces(rowCount, result, values, places, 0.5);
}

export function truncateToPlaces(rowCount: usize, result: usize, values: usize, places: usize): void {
  toPlaces(rowCount, result, values, places, 1);
}

/**
 * Rounds the number that people see, so 1.005 goes up although its double is a little less. To that end a value is
 * compared with the double nearest to the point where rounding changes, `threshold` of a step past a whole one.
 */
function toPlaces(rowCount: usize, result: usize, values: usize, placeCounts: usize, threshold: f64): void {
  let places: i64 = 0;
  let up: f64 = 1;
  let down: f64 = 1;
  for (let row: usize = 0; row < rowCount; row++) {
    if (get<i64>(placeCounts, row) !== places) {
      places = get<i64>(placeCounts, row);
      up = powerOfTen(places);
      down = powerOfTen(-places);
    }
    const value = get<f64>(values, row);
    const magnitude = abs(value);
    const scaled = places >= 0 ? magnitude * up : magnitude / down;
    // Scaling may have crossed a whole number, so start from the nearest one that can be too low.
    const below = nearest(scaled - threshold);
    const edge = places >= 0 ? (below + threshold) / up : (below + threshold) * down;
    const steps = below + f64(magnitude >= edge);
    const rounded = places >= 0 ? steps / up : steps * down;
    put<f64>(result, row, scaled < WHOLE_FROM ? copysign(rounded, value) + 0.0 : value);
  }
}

/** Exact up to 22, and 1 for a negative exponent. */
function powerOfTen(exponent: i64): f64 {
  let power: f64 = 1;
  for (let count: i64 = 0; count < min(exponent, PLACES_MAX); count++) power *= 10;
  return power;
}
