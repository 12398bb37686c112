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
