// A whole statement after binding, and what planning needs from outside.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { DataType, Value } from "../columns/types.ts";
import type { Settings } from "../settings/settings.ts";
import type { ColumnId, ColumnIds, Expression } from "./expression.ts";
import type { Plan } from "./plan.ts";

/** One column of the reply. Two may show the same column of the plan. */
export type ResultColumn = Readonly<{ name: string; type: DataType; id: ColumnId }>;

export type Parameter = Readonly<{ type: DataType; value: Value }>;

export type Query = Readonly<{
  plan: Plan;
  columns: readonly ResultColumn[];
  /** Those that the text reads, even if the optimizer finds no need to scan them. */
  tables?: readonly string[];
  explain?: "plan" | "implementation" | "analyze";
}>;

export type Identity = Readonly<{ requestId: string; brokerId: string }>;

export type PlanningContext = Readonly<{
  catalog: CatalogSnapshot;
  settings: Settings;
  ids: ColumnIds;
  /** When the query arrived, so that every `now()` in it agrees. */
  nowMs: number;
  /** Of a query that a broker has taken. */
  identity?: Identity;
  /** Runs an expression that reads no column, on the kernels that would run it for rows. Throws as they would. */
  evaluateConstant(expression: Expression): Value;
  /** For long planning to call, so that a deadline or a cancellation ends it. */
  throwIfStopped?(): void;
}>;
