// Lite Mode's bound on what a leaf worker sends.
import { SoleraError } from "../errors/errors.ts";
import type { Plan } from "../plan/plan.ts";
import { ownInputsOf } from "../plan/rewrite.ts";
import type { Stage } from "../plan/stage.ts";
import type { Settings } from "../settings/settings.ts";
import { type Fragment, rowsOf, scansIn } from "./fragment.ts";

export function withLeafLimit(leaf: Fragment, { liteLeafRowsMax, liteStageRowsMax }: Settings): Fragment {
  const { plan, slots } = leaf;
  if (plan.kind === "aggregate" && plan.keys.length === 0) return leaf;
  const limit = liteStageRowsMax > 0 ? Math.max(Math.floor(liteStageRowsMax / slots.length), 1) : liteLeafRowsMax;
  const ownLimit = plan.kind === "limit" || plan.kind === "sort" ? plan.limit : undefined;
  const allowed = Math.max(limit, liteLeafRowsMax);
  if (ownLimit !== undefined && ownLimit <= allowed) return leaf;
  if (ownLimit !== undefined && scansIn(plan).some((scan) => rowsOf(scan) > allowed)) {
    // Pinot reports this as a parsing error, and its clients look for that code.
    const advice = "Lower it, or raise liteModeLeafStageLimit.";
    throw new SoleraError("syntax", `A LIMIT of ${ownLimit} exceeds Lite Mode's leaf limit of ${allowed}. ${advice}`);
  }
  // One more row than the limit shows that it has cut some.
  const input: Plan = plan.kind === "sort" ? { ...plan, limit: limit + 1 } : plan;
  const estimatedRows = Math.min(rowsOf(plan), limit * slots.length);
  return {
    ...leaf,
    plan: { kind: "limit", input, offset: 0, limit, marksPartial: true, note: "Lite Mode's leaf limit", estimatedRows },
  };
}

/** The least limit that `withLeafLimit` has added, if any. */
export function leafLimitIn(stages: readonly Stage[]): number | undefined {
  const limitsIn = (plan: Plan): number[] =>
    plan.kind === "limit" && plan.marksPartial ? [plan.limit as number] : ownInputsOf(plan).flatMap(limitsIn);
  const limits = stages.flatMap(({ workers }) => limitsIn(workers[0].plan));
  return limits.length > 0 ? Math.min(...limits) : undefined;
}
