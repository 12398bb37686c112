// The two dialects of Pinot's SQL, as one table of rules.
import type { Settings } from "../settings/settings.ts";

export type Dialect = Readonly<{
  name: "sse" | "mse";
  /** An unaliased expression is named as a canonical call, such as `sum(x)`, or by position, as `EXPR$0`. */
  columnNames: "call" | "position";
  /** A query with no LIMIT gets `settings.defaultLimit`. */
  hasImplicitLimit: boolean;
  /** Joins, subqueries, WITH, set operations, windows and VALUES. */
  allowsMultiStage: boolean;
  allowsGapfill: boolean;
  /** A predicate on an array column tests its elements, and GROUP BY counts a row once for each. */
  hasMultiValueSemantics: boolean;
  /** A string that meets BYTES is read as hexadecimal digits. */
  readsStringsAsHex: boolean;
  /** `settings.ignoresCase` can make names match exactly. */
  allowsStrictCase: boolean;
  /** Arithmetic and numeric functions give DOUBLE unless an operand is a BIG_DECIMAL, so 7 / 2 is 3.5. */
  computesInDoubles: boolean;
  /** A literal takes the type of the column that it meets, and a BOOLEAN may stand for a number. */
  convertsFreely: boolean;
}>;

export const SSE: Dialect = {
  name: "sse",
  columnNames: "call",
  hasImplicitLimit: true,
  allowsMultiStage: false,
  allowsGapfill: true,
  hasMultiValueSemantics: true,
  readsStringsAsHex: true,
  allowsStrictCase: false,
  computesInDoubles: true,
  convertsFreely: true,
};

export const MSE: Dialect = {
  name: "mse",
  columnNames: "position",
  hasImplicitLimit: false,
  allowsMultiStage: true,
  allowsGapfill: false,
  hasMultiValueSemantics: false,
  readsStringsAsHex: false,
  allowsStrictCase: true,
  computesInDoubles: false,
  convertsFreely: false,
};

export function dialectOf(settings: Settings): Dialect {
  return settings.multiStageDialect === false ? SSE : MSE;
}
