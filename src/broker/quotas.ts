// Quotas at the broker: ends a query that is over one as soon as its tables are known, and shows this broker's shares.
import { Hono } from "hono";
import type { Quotas } from "../admission/quotas.ts";
import { qualifiedName, withoutTypeSuffix } from "../catalog/names.ts";
import { toErrorData } from "../errors/errors.ts";
import { quotaText } from "../pinot/quota-text.ts";
import type { QueryEvent, RunningQuery } from "../schedule/engine-api.ts";
import { NOTHING_DONE } from "../schedule/running-query.ts";

export function withinQuotas(running: RunningQuery, quotas: Quotas): RunningQuery {
  let isCharged = false;

  async function first(): Promise<QueryEvent> {
    isCharged = true;
    const event = await running.next();
    if (event.kind !== "columns") return event;
    try {
      quotas.charge(event.settings.applicationName, event.tables);
      return event;
    } catch (error) {
      running.cancel();
      const multiStage = event.settings.multiStageDialect !== false;
      return {
        kind: "end",
        summary: { ...NOTHING_DONE, multiStage, stats: [], tables: event.tables },
        error: toErrorData(error),
      };
    }
  }

  return { next: () => (isCharged ? running.next() : first()), cancel: () => running.cancel() };
}

export function quotaDebugRoutes(quotas: Quotas): Hono {
  const show = (share: number | undefined) => quotaText(share ?? 0);
  return new Hono({ strict: false })
    .get("/debug/tables/queryQuota/:name", (context) => {
      const table = qualifiedName(withoutTypeSuffix(context.req.param("name")), context.req.header("database"));
      return context.text(show(quotas.shareOf("table", table)));
    })
    .get("/debug/databases/queryQuota/:name", (context) =>
      context.text(show(quotas.shareOf("database", context.req.param("name")))),
    )
    .get("/debug/applicationQuotas/:name", (context) =>
      context.text(show(quotas.shareOf("application", context.req.param("name")))),
    );
}
