// The comparisons of two values, by the names of their calls.

/** The comparison that says the same with its sides swapped. */
export const MIRRORED: Readonly<Record<string, string>> = {
  equals: "equals",
  notEquals: "notEquals",
  less: "greater",
  lessOrEqual: "greaterOrEqual",
  greater: "less",
  greaterOrEqual: "lessOrEqual",
};

/** Whether it asks which side is greater, and not just whether the two are the same. */
export function isOrdering(name: string): boolean {
  return Object.hasOwn(MIRRORED, name) && MIRRORED[name] !== name;
}
