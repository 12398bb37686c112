// A query that has to wait for its turn before it is dispatched, and gives its places back however it ends.
import { once } from "node:events";
import type { Admission } from "../admission/admission.ts";
import type { Costs } from "../admission/workloads.ts";
import { toErrorData } from "../errors/errors.ts";
import { sumOf } from "../plan/stats.ts";
import type { Settings } from "../settings/settings.ts";
import type { Dispatched, RowSupply } from "./dispatch.ts";
import type { SlotOutcome } from "./engine-api.ts";
import type { Planned } from "./messages.ts";
import { cancelled, onDeadline, timedOut } from "./stopping.ts";

export function whenAdmitted(
  planned: Planned,
  { settings, arrivalMs }: Readonly<{ settings: Settings; arrivalMs: number }>,
  admission: Admission,
  start: () => RowSupply,
): Dispatched {
  const { tables, workerCounts } = planned.summary;
  const workerCount = tables.length === 0 ? 0 : workerCounts.reduce((total, count) => total + count, 0);
  const stay = new AbortController();
  let supply: RowSupply | undefined;
  let ending: Promise<SlotOutcome> | undefined;

  const admitted = admission.admit(settings, workerCount, stay.signal).then(() => {
    stay.signal.throwIfAborted();
    supply = start();
    return supply;
  });
  admitted.catch(end);
  const callOff = onDeadline(arrivalMs + settings.timeoutMs - Date.now(), () => end(timedOut(settings.timeoutMs)));

  function end(error: unknown): Promise<SlotOutcome> {
    ending ??= settle(error);
    return ending;
  }

  async function settle(error: unknown): Promise<SlotOutcome> {
    callOff();
    const outcome = supply ? await supply.outcome(error) : { rowsScanned: 0, error: toErrorData(error) };
    stay.abort(error);
    if (supply) admission.charge(settings, costsOf(planned, outcome));
    return outcome;
  }

  return {
    ended: once(stay.signal, "abort"),
    take: async () => (await admitted).take(),
    outcome: end,
    cancel() {
      supply?.cancel();
      end(cancelled());
    },
  };
}

/** A broker's part is to plan the query and to pass on its result. */
function costsOf({ admission }: Planned, { stats = [] }: SlotOutcome): Costs {
  const cpuMs = sumOf(stats, "cpuMs");
  const allocatedBytes = sumOf(stats, "allocatedBytes");
  const resultBytes = stats.find(({ stageId }) => stageId === 1)?.operators[0].counts.bytes ?? 0;
  return {
    brokerNode: { cpuCostNs: 1e6 * (admission?.planningMs ?? 0), memoryCostBytes: resultBytes },
    serverNode: { cpuCostNs: 1e6 * cpuMs, memoryCostBytes: allocatedBytes },
  };
}
