// One node's part of a dispatched query, on its lead worker: each of the slot's stage workers is a task.
import { type ErrorData, toErrorData } from "../errors/errors.ts";
import type { Steps } from "../operators/operator.ts";
import { type Stage, workerIn } from "../plan/stage.ts";
import type { SlotOutcome } from "./engine-api.ts";
import { SlotExecution, type Surroundings } from "./execution.ts";
import { report, type SlotAssignment } from "./messages.ts";
import { causeOf, requestStop } from "./stopping.ts";

/** Never throws. `spawn` starts a task beside this one, and resolves when it has ended. */
export function* runSlot(
  assignment: SlotAssignment,
  surroundings: Surroundings,
  spawn: (steps: Steps) => Promise<void>,
): Steps {
  const { runId, stop, work } = assignment;
  const { catalog, settings, slot, stages } = work;
  const errors: ErrorData[] = [];
  let done: SlotOutcome = { rowsScanned: 0 };

  function* guarded(steps: Steps): Steps {
    try {
      yield* steps;
    } catch (error) {
      errors.push(toErrorData(error));
      requestStop(stop);
    }
  }

  function* runWorkers(): Steps {
    const arrivalMs = Date.now() + work.timeLeftMs - settings.timeoutMs;
    const execution = new SlotExecution(assignment, { catalog, settings, slot, arrivalMs }, surroundings);
    execution.stages = stages;
    const sends = (stage: Stage) => stage.output.kind !== "spool" && workerIn(stage, slot) >= 0;
    yield Promise.all(stages.filter(sends).map((stage) => spawn(guarded(execution.runStage(stage)))));
    done = execution.end();
  }

  yield* guarded(runWorkers());
  report({ kind: "ended", runId, outcome: { ...done, error: causeOf(errors) }, multiStage: true });
}
