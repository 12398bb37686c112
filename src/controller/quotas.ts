// Endpoints for the quotas of applications and databases.
import { Hono, type HonoRequest } from "hono";
import type { Catalog } from "../catalog/catalog.ts";
import { ownQuota, QUOTA_KINDS } from "../catalog/quotas.ts";
import { SoleraError } from "../errors/errors.ts";
import { quotaText } from "../pinot/quota-text.ts";
import { readSetting } from "../settings/define.ts";
import { declarations, type Settings } from "../settings/settings.ts";
import { json, success } from "./replies.ts";
import { listedDatabase } from "./request.ts";

export function quotaRoutes(catalog: Catalog, configured: () => Settings): Hono {
  /** Without the parameter, the cluster's default applies again. */
  function store(level: "application" | "database", name: string, request: HonoRequest): void {
    const given = request.query("maxQueriesPerSecond");
    const quota = given ? readSetting(declarations[`${level}Quota`], "maxQueriesPerSecond", given) : undefined;
    catalog.putDocument(QUOTA_KINDS[level], name, quota?.toString());
  }

  return new Hono()
    .get("/applicationQuotas", () => {
      const quotas = [...catalog.documents<string>(QUOTA_KINDS.application)];
      return json(Object.fromEntries(quotas.map(([name, text]) => [name, Number(text)])));
    })
    .get("/applicationQuotas/:application", (context) => {
      const quota = ownQuota(catalog, "application", context.req.param("application")) ?? configured().applicationQuota;
      if (quota === undefined) return context.body(null, 204);
      return context.body(quotaText(quota), 200, { "Content-Type": "application/json" });
    })
    .post("/applicationQuotas/:application", ({ req }) => {
      store("application", req.param("application"), req);
      return success(`Query quota for application ${req.param("application")} successfully updated`);
    })
    .get("/databases/:database/quotas", ({ req }) => {
      const quota = ownQuota(catalog, "database", confirmedDatabase(req)) ?? configured().databaseQuota;
      return json({ maxQueriesPerSecond: quota === undefined ? null : quotaText(quota) });
    })
    .post("/databases/:database/quotas", ({ req }) => {
      store("database", confirmedDatabase(req), req);
      return success(`Database quotas for database config ${req.param("database")} successfully updated`);
    });
}

function confirmedDatabase(request: HonoRequest): string {
  const database = listedDatabase(request);
  if (database === request.param("database")) return database;
  throw new SoleraError(
    "badInput",
    "Database config name and request context does not match. Send the header database.",
  );
}
