// A server as a process of its own.
import { openSegmentStore } from "../catalog/segment-store.ts";
import { ClusterConfig } from "../controller/cluster-config.ts";
import { stageRoutes } from "../network/routes.ts";
import { createRoutes } from "../pinot/http.ts";
import { ClusterServer } from "../server/cluster-server.ts";
import { ReplicaFolder } from "../server/replicas.ts";
import { readStartupSettings } from "../settings/settings.ts";
import { type RoleNode, startMember } from "./member.ts";
import { Oversight } from "./oversight.ts";
import { warn } from "./ports.ts";

/** Resolves once it has joined its cluster. */
export async function startServerNode(
  config: readonly (readonly [string, string])[],
  signal: AbortSignal,
): Promise<RoleNode> {
  const settings = readStartupSettings(config);
  await using parts = new AsyncDisposableStack();
  const folder = parts.adopt(new ReplicaFolder(settings.dataFolder), (held) => held.close()).path;
  const store = settings.storeLocation
    ? await openSegmentStore(settings.storeLocation, settings.s3Endpoint)
    : undefined;
  const { id, http, controllers, membership, engine, join } = await startMember("server", settings, parts, signal);
  const clusterConfig = new ClusterConfig(membership.catalog, config);
  engine.admission.follow({ catalog: membership.catalog, settings: () => clusterConfig.settings });
  const server = new ClusterServer({ id, folder, store, controllers, membership, engine, warn });
  parts.defer(() => server.close());

  await join({ files: () => server.replicas.report() }, stageRoutes(server.stages, folder));
  await server.warmUp(signal);
  const oversight = new Oversight(membership.catalog, clusterConfig, engine);
  http.serve(oversight.server(createRoutes("server").get("/health", (context) => context.text("OK"))).fetch);

  parts.defer(() => {
    http.refuse();
    return server.drain(AbortSignal.timeout(settings.drainMs));
  });
  const running = parts.move();
  return { id, url: http.url, close: () => running.disposeAsync() };
}
