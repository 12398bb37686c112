// Pinot's `/queryWorkloadConfigs`: the budgets of named workloads, kept in the catalog for brokers to read.
import { Hono } from "hono";
import { budgetsOf, type Cost, WORKLOAD_KIND, type WorkloadConfig } from "../admission/workloads.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { isObject, parseObject } from "../pinot/http.ts";
import { instanceIn } from "./discovery.ts";
import type { Instances } from "./instances.ts";
import { json } from "./replies.ts";

export function workloadRoutes(catalog: Catalog, instances: Instances): Hono {
  const all = () => [...catalog.documents<WorkloadConfig>(WORKLOAD_KIND).values()];
  const named = (name: string) => {
    const config = catalog.document<WorkloadConfig>(WORKLOAD_KIND, name);
    if (!config) throw new SoleraError("notFound", `Workload config not found for workload: ${name}`);
    return config;
  };
  return new Hono()
    .basePath("/queryWorkloadConfigs")
    .get("/", () => json(all()))
    .post("/", async (context) => {
      const config = readWorkload(parseObject(await context.req.text(), "The body"));
      catalog.putDocument(WORKLOAD_KIND, config.queryWorkloadName, config);
      return context.text(`Query Workload config updated successfully for workload: ${config.queryWorkloadName}`);
    })
    .post("/refresh", (context) => context.text("Brokers follow every change, so there is nothing to refresh."))
    .get("/instance/:id", ({ req }) => {
      const { role } = instanceIn(instances, req);
      const peerCount = instances.all().filter((instance) => instance.role === role).length;
      const shares = all().flatMap((config) => {
        const budget = role === "controller" ? undefined : budgetsOf(config)[`${role}Node`];
        return budget ? [[config.queryWorkloadName, shareOf(budget, peerCount)]] : [];
      });
      return json(Object.fromEntries(shares));
    })
    .get("/:name", ({ req }) => json(named(req.param("name"))))
    .delete("/:name", (context) => {
      const name = named(context.req.param("name")).queryWorkloadName;
      catalog.putDocument(WORKLOAD_KIND, name, undefined);
      return context.text(`Query Workload config deleted successfully for workload: ${name}`);
    });
}

function shareOf({ cpuCostNs, memoryCostBytes }: Cost, count: number): Cost {
  return { cpuCostNs: Math.floor(cpuCostNs / count), memoryCostBytes: Math.floor(memoryCostBytes / count) };
}

function readWorkload({ queryWorkloadName, nodeConfigs }: Readonly<Record<string, unknown>>): WorkloadConfig {
  if (typeof queryWorkloadName !== "string" || queryWorkloadName === "") throw invalid("queryWorkloadName is missing");
  if (!Array.isArray(nodeConfigs) || nodeConfigs.length === 0) throw invalid("nodeConfigs cannot be null or empty");
  const read = nodeConfigs.map(readNodeConfig);
  if (new Set(read.map(({ nodeType }) => nodeType)).size < read.length) throw invalid("a nodeType is there twice");
  return { queryWorkloadName, nodeConfigs: read };
}

function readNodeConfig(given: unknown): WorkloadConfig["nodeConfigs"][number] {
  const { nodeType, enforcementProfile, propagationScheme: scheme } = isObject(given) ? given : {};
  if (nodeType !== "brokerNode" && nodeType !== "serverNode")
    throw invalid("nodeType must be brokerNode or serverNode");
  const { cpuCostNs, memoryCostBytes } = isObject(enforcementProfile) ? enforcementProfile : {};
  if (!isPositive(cpuCostNs) || !isPositive(memoryCostBytes)) {
    throw invalid("an enforcementProfile needs a positive cpuCostNs and memoryCostBytes");
  }
  const config = { nodeType, enforcementProfile: { cpuCostNs, memoryCostBytes } } as const;
  if (!isObject(scheme)) return config;
  const propagationType = String(scheme.propagationType).toLowerCase();
  if (!["table", "tenant"].includes(propagationType)) throw invalid("propagationType must be TABLE or TENANT");
  const entities = [scheme.propagationEntities ?? []].flat();
  const asksForOtherCosts = (entity: unknown) =>
    isObject(entity) && Object.entries(config.enforcementProfile).some(([key, cost]) => (entity[key] ?? cost) !== cost);
  if (entities.length > 1 || entities.some(asksForOtherCosts)) {
    throw invalid("a budget is for the whole cluster, and cannot be shared out among propagationEntities");
  }
  return Object.assign(config, { propagationScheme: { ...scheme, propagationType } });
}

function isPositive(value: unknown): value is number {
  return typeof value === "number" && value > 0 && Number.isFinite(value);
}

function invalid(reason: string): SoleraError {
  return new SoleraError("badInput", `Invalid query workload config: ${reason}.`);
}
