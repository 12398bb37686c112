// One process with all three roles: a server, and the broker and the controller on their ports.
import { Broker } from "../broker/broker.ts";
import { brokerRoutes } from "../broker/routes.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { ClusterConfig } from "../controller/cluster-config.ts";
import { localInstances } from "../controller/discovery.ts";
import { controllerRoutes } from "../controller/routes.ts";
import { SoleraError } from "../errors/errors.ts";
import { startLog } from "../log/log.ts";
import { failure } from "../pinot/http.ts";
import { type Handler, type HttpServer, listenOnLoopback } from "../platform/http-server.ts";
import { startServer } from "../server/server.ts";
import { readStartupSettings } from "../settings/settings.ts";
import { gate } from "./gate.ts";

export type Node = Readonly<{ brokerUrl: string; controllerUrl: string; dataFolder: string; close(): Promise<void> }>;

type Role = "broker" | "controller";

const notReady: Handler = () => failure(503, "Solera is starting.");

/** Resolves once tables can be queried, those that `seed` adds included. Until then both ports answer 503. */
export async function startNode(
  config: readonly (readonly [string, string])[],
  seed?: (catalog: Catalog) => void,
): Promise<Node> {
  const settings = readStartupSettings(config);
  await startLog(settings);
  const handlers: Record<Role, Handler> = { broker: notReady, controller: notReady };
  const listen = (role: Role) => {
    const handler = gate(role, settings, { listenHost: "127.0.0.1", advertisedHost: "localhost" }, (request) =>
      handlers[role](request),
    );
    return listenAs(role, settings[`${role}Port`], handler);
  };

  // The ports come first, so that a node which cannot have them leaves the data folder alone.
  await using starting = new AsyncDisposableStack();
  const brokerPort = starting.adopt(listen("broker"), (http) => http.close()).port;
  const controllerPort = starting.adopt(listen("controller"), (http) => http.close()).port;
  const { catalog, engine, close } = await startServer(settings.dataFolder, settings.threadCount);
  starting.defer(close);
  seed?.(catalog);

  const instances = localInstances(brokerPort, controllerPort);
  const clusterConfig = new ClusterConfig(catalog, config);
  const broker = new Broker(instances.Broker.id, engine, () => clusterConfig.settings);
  handlers.broker = brokerRoutes(broker, settings.bodyBytesMax).fetch;
  handlers.controller = controllerRoutes({ catalog, broker, config: clusterConfig, instances }, settings).fetch;
  starting.defer(() => {
    handlers.broker = handlers.controller = () => failure(503, "Solera is stopping.");
    for (const query of broker.active.values()) query.cancel();
  });

  const running = starting.move();
  return {
    brokerUrl: `http://localhost:${brokerPort}`,
    controllerUrl: `http://localhost:${controllerPort}`,
    dataFolder: catalog.folder,
    close: () => running.disposeAsync(),
  };
}

function listenAs(role: Role, port: number, handler: Handler): HttpServer {
  try {
    return listenOnLoopback(port, handler);
  } catch (error) {
    if (!(error instanceof SoleraError)) throw error;
    throw new SoleraError(error.code, `${error.message} Give the ${role} another with --${role}-port.`);
  }
}
