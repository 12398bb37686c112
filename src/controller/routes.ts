// The controller's HTTP endpoints.
import { Hono } from "hono";
import manifest from "../../package.json" with { type: "json" };
import type { Broker } from "../broker/broker.ts";
import { answerQuery, cancelQuery, toResponse } from "../broker/routes.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { createRoutes, limitBody } from "../pinot/http.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { type ClusterConfig, clusterConfigRoutes } from "./cluster-config.ts";
import { discoveryRoutes, type Instances } from "./discovery.ts";
import { ingestionRoutes } from "./ingestion.ts";
import { json } from "./replies.ts";
import { schemaRoutes } from "./schemas.ts";
import { segmentRoutes } from "./segments.ts";
import { tableConfigsRoutes } from "./table-configs.ts";
import { tableRoutes } from "./tables.ts";

export type Controller = Readonly<{ catalog: Catalog; broker: Broker; config: ClusterConfig; instances: Instances }>;

export function controllerRoutes({ catalog, broker, config, instances }: Controller, limits: StartupSettings): Hono {
  return (
    createRoutes("controller")
      // First, because uploads have a limit of their own.
      .route("/", ingestionRoutes(catalog, limits.uploadBytesMax))
      .on(["POST", "PUT"], "*", limitBody(limits.bodyBytesMax))
      .route("/", queryRoutes(broker))
      // Before the tables, so that /tables/livebrokers is not taken for one.
      .route("/", discoveryRoutes(catalog, instances))
      .route("/", schemaRoutes(catalog))
      .route("/", tableRoutes(catalog))
      .route("/", tableConfigsRoutes(catalog))
      .route("/", segmentRoutes(catalog, instances.Server.id))
      .route("/", clusterConfigRoutes(config))
      .get("/health", (context) => context.text("OK"))
      .get("/pinot-controller/admin", (context) => context.text("GOOD"))
      .get("/version", () => json({ [manifest.name]: manifest.version }))
      .get("/cluster/info", () => json({ clusterName: manifest.name }))
  );
}

function queryRoutes(broker: Broker): Hono {
  return new Hono()
    .on(["GET", "POST"], "/sql", ({ req }) =>
      // Unlike the broker, the controller reports an unreadable request as a failed query.
      answerQuery(broker, req, false).catch((error) => toResponse(broker.refuse(error), req)),
    )
    .get("/queries", () => json({ [broker.id]: broker.listQueries() }))
    .delete("/clientQuery/:id", (context) => cancelQuery(broker, context, context.req.param("id"), true))
    .delete("/:kind{query|clientQuery}/:broker/:id", (context) => {
      const { kind, broker: brokerId, id } = context.req.param();
      if (brokerId !== broker.id) throw new SoleraError("notFound", `There is no broker ${brokerId}.`);
      return cancelQuery(broker, context, id, kind === "clientQuery");
    });
}
