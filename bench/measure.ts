// Clocks and averages.

export async function elapsedMs(action: () => unknown): Promise<number> {
  const startMs = performance.now();
  await action();
  return performance.now() - startMs;
}

export function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((left, right) => left - right);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function percentile(samples: readonly number[], share: number): number {
  return samples.toSorted((left, right) => left - right)[Math.floor(share * samples.length)];
}

export function geometricMean(ratios: readonly number[]): number {
  return Math.exp(ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length);
}

/** A line of a table that is printed as it is measured: a name, then figures. */
export function printLine(name: string, ...figures: readonly (string | number)[]): void {
  const cells = figures.map((figure) => (typeof figure === "number" ? figure.toFixed(2) : figure).padStart(14));
  console.log(name.padEnd(34) + cells.join(""));
}
