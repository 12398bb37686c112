// A broker as a process of its own.
import { resolve } from "node:path";
import { Broker } from "../broker/broker.ts";
import { Cursors } from "../broker/cursors.ts";
import { routingTableRoutes } from "../broker/routing-table.ts";
import { Snapshots } from "../catalog/snapshots.ts";
import { ClusterConfig } from "../controller/cluster-config.ts";
import { Publisher } from "../membership/publisher.ts";
import { stageRoutes } from "../network/routes.ts";
import { readStartupSettings } from "../settings/settings.ts";
import { brokerPortRoutes } from "./broker-port.ts";
import { openGrpcPort } from "./grpc-port.ts";
import { type RoleNode, startMember } from "./member.ts";
import { Oversight } from "./oversight.ts";

/** Resolves once it has joined its cluster. */
export async function startBrokerNode(
  config: readonly (readonly [string, string])[],
  signal: AbortSignal,
): Promise<RoleNode> {
  const settings = readStartupSettings(config);
  await using parts = new AsyncDisposableStack();
  const { id, http, membership, engine, join } = await startMember("broker", settings, parts, signal);
  const { catalog } = membership;
  const snapshots = new Snapshots(catalog);
  const publisher = new Publisher(membership, engine, () => snapshots.current());
  const clusterConfig = new ClusterConfig(catalog, config);
  engine.admission.follow({ catalog, settings: () => clusterConfig.settings, isBrokerOnly: true });
  const broker = new Broker(id, engine, () => clusterConfig.settings);
  const cursors = parts.use(new Cursors(resolve(settings.dataFolder, "cursors", id), http));
  broker.cursors = cursors;

  const stages = clusterConfig.settings.brokerIsWorker ? stageRoutes(engine) : undefined;
  await join({ progress: () => publisher.progress() }, stages);
  const routingTable = routingTableRoutes(catalog, () => snapshots.current());
  const oversight = new Oversight(catalog, clusterConfig, engine);
  http.serve(oversight.broker(broker, brokerPortRoutes(broker, cursors, routingTable, settings.bodyBytesMax)).fetch);
  parts.use(await openGrpcPort(broker, settings, http.host));

  parts.defer(async () => {
    const deadline = AbortSignal.timeout(settings.drainMs);
    await membership.announce("draining", deadline);
    http.refuse();
    await membership.news.until(() => broker.active.size === 0, deadline);
    for (const query of broker.active.values()) query.cancel();
    await membership.leave(deadline);
  });
  const running = parts.move();
  return { id, url: http.url, close: () => running.disposeAsync() };
}
