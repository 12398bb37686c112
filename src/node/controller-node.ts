// A controller as a process of its own.
import { requireSecretWithUsers } from "../access/users.ts";
import { Catalog } from "../catalog/catalog.ts";
import { instanceId } from "../catalog/members.ts";
import { PostgresDatabase } from "../catalog/postgres.ts";
import { openSegmentStore } from "../catalog/segment-store.ts";
import { claimedStore } from "../catalog/store-claim.ts";
import { catalogServiceRoutes } from "../controller/catalog-service.ts";
import { ClusterConfig } from "../controller/cluster-config.ts";
import { Coordinator } from "../controller/coordinator.ts";
import { ClusterDistributor } from "../controller/distributor.ts";
import { Instances } from "../controller/instances.ts";
import { relayRoutes } from "../controller/relay.ts";
import { controllerRoutes } from "../controller/routes.ts";
import { startRetention } from "../ingest/retention.ts";
import { readStartupSettings } from "../settings/settings.ts";
import { Streams } from "../streams/streams.ts";
import type { RoleNode } from "./member.ts";
import { Oversight } from "./oversight.ts";
import { openPort, warn } from "./ports.ts";

export async function startControllerNode(config: readonly (readonly [string, string])[]): Promise<RoleNode> {
  const settings = readStartupSettings(config);
  requireSecretWithUsers("controller", settings);
  const { dataFolder, catalogUrl, storeLocation, s3Endpoint } = settings;
  await using parts = new AsyncDisposableStack();
  const http = parts.use(await openPort("controller", settings));
  const database = catalogUrl ? new PostgresDatabase(catalogUrl) : undefined;
  // Opened first, so that the catalog never records a store that cannot be used.
  const given = storeLocation ? await openSegmentStore(storeLocation, s3Endpoint) : undefined;
  const catalog = Catalog.open(dataFolder, { database, storeLocation: given?.location });
  parts.defer(() => catalog.close());
  const store = given ?? (await openSegmentStore(claimedStore(catalog) ?? catalog.files.segments, s3Endpoint));
  const coordinator = parts.adopt(new Coordinator(catalog, settings, warn), (watch) => watch.close());
  catalog.distributor = new ClusterDistributor(coordinator, store, warn);
  parts.defer(startRetention(catalog, settings));
  const streams = parts.use(new Streams(catalog, settings));

  const instances = Instances.ofCluster(catalog, http);
  const cluster = { coordinator, service: catalogServiceRoutes(coordinator, store, settings) };
  const queries = relayRoutes(instances, settings);
  const controller = { catalog, queries, config: new ClusterConfig(catalog, config), instances, streams, cluster };
  http.serve(
    new Oversight(catalog, controller.config).controller(controllerRoutes(controller, settings), streams).fetch,
  );
  parts.defer(http.refuse);

  const running = parts.move();
  return { id: instanceId("Controller", http.host, http.port), url: http.url, close: () => running.disposeAsync() };
}
