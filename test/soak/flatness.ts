// The rule by which a soak passes.

export const ROUND_COUNT = 12;

/** How far each measure may rise: by `plus`, after it has been multiplied by `times`. */
export const ALLOWANCES = {
  "heap MiB": { plus: 2 },
  "resident MiB": { plus: 32, times: 1.2 },
  descriptors: { plus: 8 },
  threads: { plus: 4 },
  "mapped files": { plus: 32 },
  "files on disk": { plus: 32 },
  "latency ms": { plus: 1, times: 2 },
};

/**
 * Compares the lowest of the last three rounds with the lowest of rounds four to six, half a run earlier.
 * The first three warm up caches and compilers. Noise and garbage only add, but a leak raises the floor.
 */
export function isFlat(measure, values) {
  const { plus, times = 1 } = ALLOWANCES[measure];
  return Math.min(...values.slice(-3)) <= times * Math.min(...values.slice(3, 6)) + plus;
}
