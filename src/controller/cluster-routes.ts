// What only a cluster's controller serves: the catalog's service, and changes to its nodes.
import { Hono, type HonoRequest, type MiddlewareHandler } from "hono";
import { Kind } from "../catalog/copy.ts";
import { placementsOf } from "../catalog/members.ts";
import { SoleraError } from "../errors/errors.ts";
import { assign, isInPlace } from "./assignments.ts";
import type { Coordinator } from "./coordinator.ts";
import { instanceIn } from "./discovery.ts";
import type { Instance, Instances } from "./instances.ts";
import { json, success } from "./replies.ts";
import { tableIn } from "./request.ts";

export type Cluster = Readonly<{ coordinator: Coordinator; service: Hono }>;

export function clusterRoutes({ coordinator, service }: Cluster, instances: Instances): Hono {
  const { catalog } = coordinator;

  function memberIn(request: HonoRequest): Instance {
    const instance = instanceIn(instances, request);
    if (instance.role === "controller") throw new SoleraError("badInput", `${instance.id} is not a broker or server.`);
    return instance;
  }

  return new Hono()
    .route("/", service)
    .use(keepingInStep(coordinator))
    .put("/instances/:id/updateTags", ({ req }) => {
      const { id } = memberIn(req);
      const tags = req.query("tags")?.split(",");
      if (!tags) throw new SoleraError("badInput", "The request needs the parameter tags.");
      catalog.putDocument(Kind.tags, id, [...new Set(tags.flatMap((tag) => tag.trim() || []))]);
      return success(`Updated tags: [${tags.join(", ")}] for instance: ${id}`);
    })
    .delete("/instances/:id", ({ req }) => {
      const { id, state } = memberIn(req);
      if (state !== "away") throw new SoleraError("conflict", `${id} is still live. Stop it first.`);
      coordinator.forget(id);
      catalog.putDocument(Kind.tags, id, undefined);
      return success("Successfully dropped instance");
    })
    .post("/tables/:name/rebalance", ({ req }) => {
      const table = tableIn(catalog, req);
      catalog.transaction(() => assign(catalog, catalog.table(table).config));
      const placements = [...placementsOf(catalog, table).values()];
      const movingCount = placements.filter((placement) => !isInPlace(catalog, placement)).length;
      const description = `Tables are rebalanced as servers come and go. Segments still on their way: ${movingCount}.`;
      return json({ status: movingCount > 0 ? "IN_PROGRESS" : "NO_OP", description });
    });
}

/** A request sees what any controller wrote before it, and a change is answered once every broker has it. */
function keepingInStep(coordinator: Coordinator): MiddlewareHandler {
  return async ({ req }, next) => {
    try {
      coordinator.catalog.refresh();
    } catch {
      // Without the database, reads go on from the copy and a write reports the fault itself.
    }
    await next();
    const isQuery = /^\/(sql|query|clientQuery|solera\.)/.test(req.path);
    if (req.method !== "GET" && req.method !== "HEAD" && !isQuery) await coordinator.settle();
  };
}
