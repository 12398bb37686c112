// Decides when a planned query may start. A broker admits whole queries, so stages never wait for each other's places.
import type { CatalogCopy } from "../catalog/copy.ts";
import { nodesOf } from "../catalog/snapshots.ts";
import { SoleraError } from "../errors/errors.ts";
import { log } from "../log/log.ts";
import type { NodeMemory } from "../memory/node-memory.ts";
import { defaultSettings, type Settings } from "../settings/settings.ts";
import { Line } from "./line.ts";
import { brokerLimitOf, serverLimitOf } from "./policy.ts";
import { budgetsOf, type Costs, Spending, WORKLOAD_KIND, type WorkloadConfig, workloadOf } from "./workloads.ts";

/** The node around an engine: its copy of the catalog, and its own settings as they are now. */
export type Host = Readonly<{ catalog: CatalogCopy; settings(): Settings; isBrokerOnly?: boolean }>;

export class Admission {
  private host: Host | undefined;
  /** Those of the last query, for an engine that has no host. */
  private lastSettings = defaultSettings;
  private readonly spending = new Spending();
  private readonly secondaries = new Line((taken) => taken < this.settings.secondaryRunningMax);
  // A query that needs more than all there is runs alone.
  private readonly throttle = new Line((taken, cost) => taken === 0 || taken + cost <= this.permits);
  private readonly memory: Line;
  private workersRunning = 0;

  constructor(
    memory: NodeMemory,
    private readonly threadCount: number,
  ) {
    this.memory = new Line(() => !memory.isUnderPressure);
  }

  /** The stage workers of the queries that the throttle has let through. */
  get workersAdmitted(): number {
    return this.throttle.taken;
  }

  follow(host: Host): void {
    this.host = host;
  }

  /** Resolves when the query may start. It keeps its places, or its turn for them, until `stay` aborts. */
  async admit(settings: Settings, workerCount: number, stay: AbortSignal): Promise<void> {
    this.lastSettings = settings;
    const budgets = this.budgetsFor(settings);
    if (budgets)
      this.spending.check(workloadOf(settings), budgets, 1 / this.countOf("broker"), settings.budgetWindowMs);
    if (settings.scheduler === "binary_workload" && settings.isSecondary) await this.admitSecondary(settings, stay);
    await this.memory.enter(0, stay);
    if (settings.multiStageDialect === false || workerCount === 0) return;
    if (settings.brokerExcess === "WAIT") return this.throttle.enter(workerCount, stay);
    this.throttle.hold(workerCount, stay);
    const { workersAdmitted, permits } = this;
    if (workersAdmitted > permits)
      log.warn({ workersAdmitted, permits }, "The broker is past its limit of stage workers.");
  }

  charge(settings: Settings, costs: Costs): void {
    if (this.budgetsFor(settings)) this.spending.add(workloadOf(settings), costs);
  }

  /** Runs a server's part of a query, or refuses at once. `run` gets the query's settings, filled out with the server's. */
  async withinServerLimit<Result>(
    settings: Settings,
    workerCount: number,
    run: (settings: Settings) => Promise<Result>,
  ): Promise<Result> {
    const own = this.host?.settings() ?? settings;
    const count = settings.multiStageDialect === false || this.host?.isBrokerOnly ? 0 : workerCount;
    const [workers, limit] = [this.workersRunning + count, serverLimitOf(own)];
    if (count > 0 && workers > limit) {
      const message = `Tasks limit exceeded. The server would run ${workers} stage workers, and its limit is ${limit}.`;
      if (own.serverExcess === "ERROR") throw new SoleraError("resourceLimit", message);
      log.warn({ workers, limit }, message);
    }
    this.workersRunning += count;
    try {
      return await run(withServerDefaults(settings, own));
    } finally {
      this.workersRunning -= count;
    }
  }

  private admitSecondary({ secondaryWaitingMax, secondaryWaitSeconds }: Settings, stay: AbortSignal): Promise<void> {
    if (!this.secondaries.wouldWait(1)) return this.secondaries.enter(1, stay);
    if (this.secondaries.waitingCount >= secondaryWaitingMax) {
      throw new SoleraError("resourceLimit", `${secondaryWaitingMax} secondary queries are waiting already.`);
    }
    const impatience = new AbortController();
    const late = new SoleraError("timeout", `The secondary query waited ${secondaryWaitSeconds} s for its turn.`);
    const timer = setTimeout(() => impatience.abort(late), 1000 * secondaryWaitSeconds);
    stay.addEventListener("abort", () => impatience.abort(stay.reason));
    return this.secondaries.enter(1, stay, impatience.signal).finally(() => clearTimeout(timer));
  }

  /** For the whole cluster. A name without any is not limited, and nothing is kept for it. */
  private budgetsFor(settings: Settings): Costs | undefined {
    if (settings.scheduler !== "workload" || !settings.enforcesBudgets) return undefined;
    const config = this.host?.catalog.document<WorkloadConfig>(WORKLOAD_KIND, workloadOf(settings));
    if (config) return budgetsOf(config);
    if (workloadOf(settings) !== settings.secondaryName || settings.secondaryCpuShare === 0) return undefined;
    const allNs = 1e6 * settings.budgetWindowMs * this.threadCount * this.countOf("server");
    return { serverNode: { cpuCostNs: settings.secondaryCpuShare * allNs, memoryCostBytes: Number.POSITIVE_INFINITY } };
  }

  private get settings(): Settings {
    return this.host?.settings() ?? this.lastSettings;
  }

  private get permits(): number {
    return Math.max(1, Math.floor((brokerLimitOf(this.settings) * this.countOf("server")) / this.countOf("broker")));
  }

  private countOf(role: "broker" | "server"): number {
    const nodes = this.host ? nodesOf(this.host.catalog) : [];
    return Math.max(nodes.filter((node) => node.role === role).length, 1);
  }
}

/** Pinot reads these on the server, so a server's own values hold where the query brings none. */
function withServerDefaults(settings: Settings, own: Settings): Settings {
  return {
    ...settings,
    joinRowsMax: settings.joinRowsMax ?? own.joinRowsMax,
    joinOverflow: settings.joinOverflow ?? own.joinOverflow,
    windowRowsMax: settings.windowRowsMax ?? own.windowRowsMax,
    windowOverflow: settings.windowOverflow ?? own.windowOverflow,
    groupsMax: settings.groupsMax ?? own.groupsMax,
    groupsWarning: settings.groupsWarning ?? own.groupsWarning,
    statsMode: own.statsMode === "ALWAYS" ? settings.statsMode : own.statsMode,
  };
}
