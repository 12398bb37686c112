// Window functions.
import { SoleraError } from "../../errors/errors.ts";
import type { Window } from "../../plan/plan.ts";
import type { Demand, Execution, Pipeline, Steps } from "../operator.ts";

export function* openWindow(
  _plan: Window,
  _demand: Demand,
  _execution: Execution,
  _rankLimit?: number,
): Steps<Pipeline> {
  yield;
  throw new SoleraError("unsupported", "Window functions are not supported.");
}
