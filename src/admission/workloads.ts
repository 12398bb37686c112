// Workloads' budgets of processor time and memory, and what a broker's queries have spent of them in this window.
import { SoleraError } from "../errors/errors.ts";
import type { Settings } from "../settings/settings.ts";

export const WORKLOAD_KIND = "workload";

type NodeType = "brokerNode" | "serverNode";
export type Cost = Readonly<{ cpuCostNs: number; memoryCostBytes: number }>;
export type Costs = Readonly<Partial<Record<NodeType, Cost>>>;

/** As Pinot's `/queryWorkloadConfigs` has it. Each profile is for all the nodes of its type together. */
export type WorkloadConfig = Readonly<{
  queryWorkloadName: string;
  nodeConfigs: readonly Readonly<{ nodeType: NodeType; enforcementProfile: Cost }>[];
}>;

const NOTHING: Cost = { cpuCostNs: 0, memoryCostBytes: 0 };
const RESOURCES = { cpuCostNs: "nanoseconds of processor time", memoryCostBytes: "bytes of memory" } as const;

export function budgetsOf({ nodeConfigs }: WorkloadConfig): Costs {
  return Object.fromEntries(nodeConfigs.map(({ nodeType, enforcementProfile }) => [nodeType, enforcementProfile]));
}

export function workloadOf({ isSecondary, secondaryName, workloadName }: Settings): string {
  return isSecondary ? secondaryName : workloadName;
}

export class Spending {
  private readonly spent = new Map<string, Costs>();
  private windowStartMs = performance.now();

  /** Throws if the workload has used up `share` of any of its budgets. */
  check(name: string, budgets: Costs, share: number, windowMs: number): void {
    const elapsedMs = performance.now() - this.windowStartMs;
    if (elapsedMs >= windowMs) {
      this.spent.clear();
      this.windowStartMs += elapsedMs;
    }
    for (const [nodeType, spent] of Object.entries(this.spent.get(name) ?? {}) as [NodeType, Cost][]) {
      for (const resource of ["cpuCostNs", "memoryCostBytes"] as const) {
        const allowed = Math.floor((budgets[nodeType]?.[resource] ?? Number.POSITIVE_INFINITY) * share);
        if (spent[resource] < allowed) continue;
        const message =
          `The workload ${name} has spent its ${nodeType} budget of ${allowed} ${RESOURCES[resource]}. ` +
          `It is renewed in ${Math.ceil(windowMs - elapsedMs)} ms.`;
        throw new SoleraError("resourceLimit", message);
      }
    }
  }

  add(name: string, costs: Costs): void {
    const total = { ...this.spent.get(name) };
    for (const [nodeType, cost] of Object.entries(costs) as [NodeType, Cost][]) {
      const { cpuCostNs, memoryCostBytes } = total[nodeType] ?? NOTHING;
      total[nodeType] = {
        cpuCostNs: cpuCostNs + cost.cpuCostNs,
        memoryCostBytes: memoryCostBytes + cost.memoryCostBytes,
      };
    }
    this.spent.set(name, total);
  }
}
