// What a broker and a server have in common as processes of their own: a port, a copy of the catalog, and an engine
// that reaches the other nodes.
import { availableParallelism } from "node:os";
import { requireSecretWithUsers } from "../access/users.ts";
import { DEFAULT_TENANT } from "../catalog/layout.ts";
import { instanceId } from "../catalog/members.ts";
import { nodesOf } from "../catalog/snapshots.ts";
import { Controllers } from "../membership/controllers.ts";
import { type Duties, Membership } from "../membership/membership.ts";
import { createNetwork } from "../network/network.ts";
import { type Routes, startRpcServer } from "../rpc/server.ts";
import { startEngine } from "../schedule/engine.ts";
import type { Engine } from "../schedule/engine-api.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { openPort, type Port, warn } from "./ports.ts";
import { warmUp } from "./warm-up.ts";

/** A process that runs one role. `close` first hands over its work. */
export type RoleNode = Readonly<{ id: string; url: string; close(): Promise<void> }>;

type ClusterMember = Readonly<{
  id: string;
  http: Port;
  controllers: Controllers;
  membership: Membership;
  engine: Engine;
  /** With `stages` to serve, it is a worker. */
  join(duties: Duties, stages: Routes | undefined): Promise<void>;
}>;

const ROLES = {
  broker: { title: "Broker", defaultTags: [`${DEFAULT_TENANT}_BROKER`] },
  server: { title: "Server", defaultTags: [`${DEFAULT_TENANT}_OFFLINE`, `${DEFAULT_TENANT}_REALTIME`] },
} as const;

/** Resolves once it has the catalog, for which it waits until `signal` aborts. What it starts goes on `parts`. */
export async function startMember(
  role: keyof typeof ROLES,
  settings: StartupSettings,
  parts: AsyncDisposableStack,
  signal: AbortSignal,
): Promise<ClusterMember> {
  requireSecretWithUsers(role, settings);
  const http = parts.use(await openPort(role, settings));
  const { host, port } = http;
  const id = instanceId(ROLES[role].title, host, port);
  const controllers = new Controllers(settings);
  const membership = parts.adopt(new Membership(controllers, warn), (member) => member.close());

  let nodes = nodesOf(membership.catalog);
  membership.catalog.onChange(() => {
    nodes = nodesOf(membership.catalog);
  });
  const network = parts.adopt(createNetwork({ selfId: id, nodes: () => nodes, settings }), (links) => links.close());
  const engine = await startEngine({
    threadCount: settings.threadCount || availableParallelism(),
    memoryBytesMax: settings.nodeMemoryBytesMax,
    network,
  });
  parts.defer(() => engine.close());
  if (settings.warmsUp) await warmUp(engine);
  await membership.follow(signal);

  async function join(duties: Duties, stages: Routes | undefined): Promise<void> {
    const rpc = stages && (await startRpcServer({ host: settings.host, settings, routes: stages }));
    parts.defer(() => rpc?.close());
    const rpcUrl = rpc ? rpc.url.replace(/\/\/(0\.0\.0\.0|\[::\]):/, `//${host}:`) : "";
    const given = settings.tags.split(",").flatMap((tag) => tag.trim() || []);
    const tags = given.length > 0 ? given : ROLES[role].defaultTags;
    await membership.join({ id, role, host, port, rpcUrl, tags, isWorker: rpc !== undefined }, duties, signal);
  }

  return { id, http, controllers, membership, engine, join };
}
