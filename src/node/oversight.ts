// Sets up what operators watch and limit each role with: metrics, quotas and the query log.
import type { Hono } from "hono";
import { Quotas } from "../admission/quotas.ts";
import type { Broker } from "../broker/broker.ts";
import { logQuery } from "../broker/query-log.ts";
import { quotaDebugRoutes } from "../broker/quotas.ts";
import { timeBoundaryRoutes } from "../broker/time-boundary.ts";
import type { CatalogCopy } from "../catalog/copy.ts";
import type { ClusterConfig } from "../controller/cluster-config.ts";
import { measureCatalog } from "../metrics/cluster.ts";
import { measureEngine, measureMailboxes } from "../metrics/engine.ts";
import { CONTENT_TYPE, Metrics } from "../metrics/metrics.ts";
import { measureQueries } from "../metrics/queries.ts";
import { measureStreams } from "../metrics/streams.ts";
import type { Engine } from "../schedule/engine-api.ts";
import type { Streams } from "../streams/streams.ts";

/** One for each process. Its methods add a role's endpoints to the routes that they are given. */
export class Oversight {
  readonly #metrics = new Metrics();

  constructor(
    private readonly catalog: CatalogCopy,
    private readonly config: ClusterConfig,
    private readonly engine?: Engine,
  ) {
    if (engine) measureEngine(this.#metrics, engine, () => config.settings.metricsMode);
  }

  broker(broker: Broker, routes: Hono): Hono {
    const quotas = new Quotas(this.catalog, () => this.config.settings);
    const count = measureQueries(this.#metrics);
    measureMailboxes(this.#metrics, "broker");
    this.#metrics.pinotGauge(
      "broker_estimatedMseServerThreads",
      "Stage workers that a throttle or scheduler has admitted.",
      () => this.engine?.admission.workersAdmitted ?? 0,
    );
    broker.overseer = {
      quotas,
      ended(query) {
        const outcome = query.outcome();
        count(outcome, outcome.summary?.multiStage ?? query.settings.multiStageDialect !== false);
        logQuery(query, outcome);
      },
    };
    return this.#withMetrics(routes.route("/", quotaDebugRoutes(quotas)).route("/", timeBoundaryRoutes(this.catalog)));
  }

  server(routes: Hono): Hono {
    measureMailboxes(this.#metrics, "server");
    return this.#withMetrics(routes);
  }

  controller(routes: Hono, streams: Streams): Hono {
    measureStreams(this.#metrics, streams);
    measureCatalog(this.#metrics, this.catalog);
    return this.#withMetrics(routes);
  }

  #withMetrics(routes: Hono): Hono {
    return routes.get("/metrics", async (context) =>
      context.body(await this.#metrics.text(), 200, { "Content-Type": CONTENT_TYPE }),
    );
  }
}
