// One process with all three roles: a server, and the broker and the controller on their ports.
import { join } from "node:path";
import { Broker } from "../broker/broker.ts";
import { Cursors } from "../broker/cursors.ts";
import { routingTableRoutes } from "../broker/routing-table.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { ClusterConfig } from "../controller/cluster-config.ts";
import { Instances } from "../controller/instances.ts";
import { controllerRoutes, queryRoutes } from "../controller/routes.ts";
import { SoleraError } from "../errors/errors.ts";
import { startRetention } from "../ingest/retention.ts";
import type { Engine } from "../schedule/engine-api.ts";
import { startServer } from "../server/server.ts";
import { readStartupSettings } from "../settings/settings.ts";
import { Streams } from "../streams/streams.ts";
import { brokerPortRoutes } from "./broker-port.ts";
import { openGrpcPort } from "./grpc-port.ts";
import { Oversight } from "./oversight.ts";
import { openPort } from "./ports.ts";
import { warmUp } from "./warm-up.ts";

export type Node = Readonly<{
  brokerUrl: string;
  grpcUrl?: string;
  controllerUrl: string;
  dataFolder: string;
  engine: Engine;
  close(): Promise<void>;
}>;

/** Resolves once tables can be queried, those that `seed` adds included. Until then both ports answer 503. */
export async function startNode(
  config: readonly (readonly [string, string])[],
  seed?: (catalog: Catalog) => void,
): Promise<Node> {
  const settings = readStartupSettings(config);
  if (settings.catalogUrl || settings.storeLocation) {
    throw new SoleraError(
      "validation",
      "One process keeps all in its data folder. For another catalog or store, run a controller.",
    );
  }

  // The ports come first, so that a node which cannot have them leaves the data folder alone.
  await using starting = new AsyncDisposableStack();
  const brokerPort = starting.use(await openPort("broker", settings, "--broker-port"));
  const controllerPort = starting.use(await openPort("controller", settings, "--controller-port"));
  const { catalog, engine, close } = await startServer(
    settings.dataFolder,
    settings.threadCount,
    settings.nodeMemoryBytesMax,
  );
  starting.defer(close);
  if (settings.warmsUp) await warmUp(engine);
  seed?.(catalog);
  starting.defer(startRetention(catalog, settings));
  const streams = starting.use(new Streams(catalog, settings));

  const instances = Instances.ofOneProcess(catalog, controllerPort, brokerPort);
  const clusterConfig = new ClusterConfig(catalog, config);
  engine.admission.follow({ catalog, settings: () => clusterConfig.settings });
  const broker = new Broker(instances.brokers()[0].id, engine, () => clusterConfig.settings);
  const cursors = starting.use(new Cursors(join(catalog.folder, "cursors"), brokerPort));
  broker.cursors = cursors;
  const routingTable = routingTableRoutes(catalog, () => catalog.snapshot(), instances.servers()[0].id);
  const oversight = new Oversight(catalog, clusterConfig, engine);
  brokerPort.serve(
    oversight.broker(broker, brokerPortRoutes(broker, cursors, routingTable, settings.bodyBytesMax)).fetch,
  );
  const grpcPort = starting.use(await openGrpcPort(broker, settings, brokerPort.host));
  const controller = { catalog, queries: queryRoutes(broker), config: clusterConfig, instances, streams };
  controllerPort.serve(oversight.server(oversight.controller(controllerRoutes(controller, settings), streams)).fetch);
  starting.defer(() => {
    brokerPort.refuse();
    controllerPort.refuse();
    for (const query of broker.active.values()) query.cancel();
  });

  const running = starting.move();
  return {
    brokerUrl: brokerPort.url,
    grpcUrl: grpcPort?.url,
    controllerUrl: controllerPort.url,
    dataFolder: catalog.folder,
    engine,
    close: () => running.disposeAsync(),
  };
}
