// What a query's settings make of its limits and its rank.
import type { Settings } from "../settings/settings.ts";

/** Stage workers for each server that brokers may have under way. It is infinite when the throttle is off. */
export function brokerLimitOf({ brokerWorkersMax, clusterWorkersMax }: Settings): number {
  return [brokerWorkersMax, clusterWorkersMax].find((limit) => limit > 0) ?? Number.POSITIVE_INFINITY;
}

export function serverLimitOf({ serverWorkersMax, clusterWorkersMax, serverWorkersFactor }: Settings): number {
  if (serverWorkersMax > 0) return serverWorkersMax;
  const isDerived = clusterWorkersMax > 0 && serverWorkersFactor > 0;
  return isDerived ? clusterWorkersMax * serverWorkersFactor : Number.POSITIVE_INFINITY;
}

export function givesWay({ scheduler, isSecondary }: Settings): boolean {
  return isSecondary && scheduler !== "fcfs";
}

/** If not, the thread that planned the query need not ask the main thread before it runs it. */
export function needsAdmission(settings: Settings): boolean {
  const isLimited = Number.isFinite(Math.min(brokerLimitOf(settings), serverLimitOf(settings)));
  return isLimited || settings.scheduler === "workload" || givesWay(settings);
}
