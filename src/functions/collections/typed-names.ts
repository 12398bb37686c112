// Pinot names most array functions once for each element type.

export const TYPE_SUFFIXES = { Int: "INT", Long: "LONG", Float: "FLOAT", Double: "DOUBLE", String: "STRING" } as const;

/** `arraySortInt`, `arraySortLong` and so on, as aliases of a function that takes any array. */
export function typedNames(name: string): string[] {
  return Object.keys(TYPE_SUFFIXES).map((suffix) => name + suffix);
}
