// Fractions from the SplitMix64 generator.
import { get, put } from "../common/vector";

const STEP: u64 = 0x9e3779b97f4a7c15;

// @inline
function fractionAfter(seed: u64): f64 {
  let state = seed + STEP;
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return <f64>((state ^ (state >> 31)) >> 11) / <f64>((<u64>1) << 53);
}

export function fractionsOfSeeds(rowCount: usize, result: usize, seeds: usize): void {
  for (let row: usize = 0; row < rowCount; row++) put<f64>(result, row, fractionAfter(get<u64>(seeds, row)));
}

export function fractionsFrom(rowCount: usize, result: usize, seed: u64): void {
  for (let row: usize = 0; row < rowCount; row++) put<f64>(result, row, fractionAfter(seed + STEP * <u64>row));
}
