// A quota as Pinot prints it.

/** Java gives a whole double a fraction. */
export function quotaText(queriesPerSecond: number): string {
  return Number.isInteger(queriesPerSecond) ? queriesPerSecond.toFixed(1) : String(queriesPerSecond);
}
