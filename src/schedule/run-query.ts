// One query from text to rows, on its lead worker. Each step of `answer` is a folder of `src`.

import { asDenial, readableCatalog } from "../access/caller.ts";
import { needsAdmission } from "../admission/policy.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import { distribute } from "../distribute/stages.ts";
import { describeError } from "../errors/describe.ts";
import { type ErrorData, toErrorData } from "../errors/errors.ts";
import { evaluateConstant } from "../expressions/evaluate-rows.ts";
import type { Steps } from "../operators/operator.ts";
import { ColumnIds } from "../plan/expression.ts";
import type { PlanningContext } from "../plan/query.ts";
import { FIRST_LOCAL_SLOT, stageOf } from "../plan/stage.ts";
import { keyOf, settingsWith } from "../settings/changes.ts";
import { type Settings, withOptions } from "../settings/settings.ts";
import { SlotExecution, type Surroundings } from "./execution.ts";
import { explain } from "./explain.ts";
import { type QueryAssignment, report } from "./messages.ts";
import { Planner } from "./plan-cache.ts";
import { describePlanned } from "./planned.ts";
import { hasCompany } from "./run-queue.ts";

export class QueryRun {
  private settings: Settings;
  private execution: SlotExecution | undefined;

  constructor(
    private readonly assignment: QueryAssignment,
    private readonly surroundings: Surroundings,
  ) {
    this.settings = settingsWith(assignment.changes);
  }

  /** Never throws: however the query ends, its memory is freed and the main thread is told. */
  *run(): Steps {
    let error: ErrorData | undefined;
    try {
      yield* this.answer();
    } catch (thrown) {
      error = describeError(asDenial(toErrorData(thrown), this.assignment.request.caller), this.assignment.request.sql);
    }
    const outcome = { rowsScanned: 0, ...this.execution?.end(), error };
    const multiStage = this.settings.multiStageDialect !== false;
    report({ kind: "ended", runId: this.assignment.runId, outcome, multiStage });
  }

  private *answer(): Steps {
    const { request, runId, changes } = this.assignment;
    const startMs = performance.now();
    const held = request.sample ?? this.surroundings.held;
    const catalog = without(request.excludedNodes ?? [], readableCatalog(request.caller, held));
    const planner = new Planner(request, keyOf(changes), catalog);
    this.settings = withOptions(this.settings, planner.options);
    const { context, execution } = this.prepare(catalog);

    // Parses, binds and optimizes, unless it has a plan for a statement like this one.
    const optimized = planner.plan(context);
    const isDescribed = optimized.explain === "analyze" ? request.analysis : optimized.explain;
    const query = isDescribed ? explain(optimized, request, context) : optimized;
    const stages = distribute(query, context);
    execution.throwIfStopped();
    const mustWait = !isDescribed && (needsAdmission(this.settings) || this.surroundings.memory.isUnderPressure);
    const admission = mustWait ? { planningMs: performance.now() - startMs } : undefined;
    const planned = describePlanned(query, stages, context, { options: planner.options, admission });
    report({ kind: "planned", runId, planned });

    // Otherwise the main thread dispatches the stages to their slots.
    if (planned.dispatch) return;
    if (hasCompany()) yield;
    execution.stages = stages;
    yield* execution.runStage(stageOf(stages, 1));
  }

  private prepare(catalog: CatalogSnapshot): { context: PlanningContext; execution: SlotExecution } {
    const { settings, surroundings, assignment } = this;
    const { arrivalMs, request } = assignment;
    const execution = new SlotExecution(
      assignment,
      { catalog, settings, slot: FIRST_LOCAL_SLOT, arrivalMs },
      surroundings,
    );
    this.execution = execution;
    const context: PlanningContext = {
      catalog,
      settings,
      ids: new ColumnIds(),
      nowMs: arrivalMs,
      identity: request.identity,
      throwIfStopped: execution.throwIfStopped,
      evaluateConstant: (expression) => evaluateConstant(expression, execution.budget.for("expression")),
    };
    return { context, execution };
  }
}

function without(nodeIds: readonly string[], catalog: CatalogSnapshot): CatalogSnapshot {
  return nodeIds.length === 0
    ? catalog
    : { ...catalog, nodes: catalog.nodes?.filter(({ id }) => !nodeIds.includes(id)) };
}
