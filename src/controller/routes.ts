// The controller's HTTP endpoints.
import { Hono } from "hono";
import manifest from "../../package.json" with { type: "json" };
import { callerOf } from "../access/caller.ts";
import { apiRoutes } from "../api/routes.ts";
import type { Broker } from "../broker/broker.ts";
import { answerQuery, cancelQuery, toResponse } from "../broker/routes.ts";
import { validationRoutes } from "../broker/validation.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { SoleraError } from "../errors/errors.ts";
import { createRoutes, limitBody } from "../pinot/http.ts";
import type { StartupSettings } from "../settings/settings.ts";
import type { Streams } from "../streams/streams.ts";
import { type ClusterConfig, clusterConfigRoutes } from "./cluster-config.ts";
import { type Cluster, clusterRoutes } from "./cluster-routes.ts";
import { consoleRoutes } from "./console.ts";
import { discoveryRoutes } from "./discovery.ts";
import { gaugeRoutes } from "./gauges.ts";
import { ingestionRoutes } from "./ingestion.ts";
import type { Instances } from "./instances.ts";
import { logicalTableRoutes } from "./logical-tables.ts";
import { quotaRoutes } from "./quotas.ts";
import { json } from "./replies.ts";
import { schemaRoutes } from "./schemas.ts";
import { segmentRoutes } from "./segments.ts";
import { streamRoutes } from "./streams.ts";
import { tableConfigsRoutes } from "./table-configs.ts";
import { tableRoutes } from "./tables.ts";
import { workloadRoutes } from "./workloads.ts";

export type Controller = Readonly<{
  catalog: Catalog;
  /** `queryRoutes` of a broker in this process, or a relay to a cluster's. */
  queries: Hono;
  config: ClusterConfig;
  instances: Instances;
  streams: Streams;
  cluster?: Cluster;
}>;

export function controllerRoutes(controller: Controller, limits: StartupSettings): Hono {
  const { catalog, queries, config, instances, streams, cluster } = controller;
  return (
    createRoutes("controller")
      .route("/", cluster ? clusterRoutes(cluster, instances) : new Hono())
      // Early, because uploads have a limit of their own.
      .route("/", ingestionRoutes(catalog, limits))
      .route("/", streamRoutes(catalog, streams, limits.uploadBytesMax))
      .on(["POST", "PUT"], "*", limitBody(limits.bodyBytesMax))
      .route("/", queries)
      // Before the tables, so that /tables/livebrokers is not taken for one.
      .route("/", discoveryRoutes(catalog, instances))
      .route("/", gaugeRoutes(instances, cluster !== undefined, limits))
      .route("/", schemaRoutes(catalog))
      .route("/", tableRoutes(catalog, streams))
      .route("/", tableConfigsRoutes(catalog))
      .route("/", segmentRoutes(catalog, instances))
      .route("/", logicalTableRoutes(catalog))
      .route("/", workloadRoutes(catalog, instances))
      .route("/", clusterConfigRoutes(catalog, config))
      .route(
        "/",
        quotaRoutes(catalog, () => config.settings),
      )
      .route("/", consoleRoutes())
      .get("/health", (context) => context.text("OK"))
      .get("/pinot-controller/admin", (context) => context.text("GOOD"))
      .get("/version", () => json({ [manifest.name]: manifest.version }))
      .get("/cluster/info", () => json({ clusterName: manifest.name }))
  );
}

export function queryRoutes(broker: Broker): Hono {
  return new Hono()
    .route("/", apiRoutes(broker))
    .route("/", validationRoutes(broker))
    .on(["GET", "POST"], "/sql", (context) =>
      // Unlike the broker, the controller reports an unreadable request as a failed query.
      answerQuery(broker, context, false).catch((error) => toResponse(broker.refuse(error), context.req)),
    )
    .get("/queries", ({ req }) => json({ [broker.id]: broker.listQueries(callerOf(req.raw)) }))
    .delete("/clientQuery/:id", (context) => cancelQuery(broker, context, context.req.param("id"), true))
    .delete("/:kind{query|clientQuery}/:broker/:id", (context) => {
      const { kind, broker: brokerId, id } = context.req.param();
      if (brokerId !== broker.id) throw new SoleraError("notFound", `There is no broker ${brokerId}.`);
      return cancelQuery(broker, context, id, kind === "clientQuery");
    });
}
