// `solera controller`, `solera broker` and `solera server`: each runs one role of a cluster until it is told to stop.
import { once } from "node:events";
import type { Role } from "../access/users.ts";
import type { RoleNode } from "../node/member.ts";
import { startupSettings } from "../settings/node.ts";
import { asPair, type ConfigFlags, type Pair, readConfig } from "./config.ts";
import { note, print } from "./terminal.ts";

type RoleFlags = ConfigFlags &
  Readonly<{ port?: string; controller?: readonly string[]; tags?: string; catalog?: string; store?: string }>;

export async function runRole(role: Role, flags: RoleFlags, interrupted: AbortSignal): Promise<void> {
  const config = [
    ...readConfig(flags),
    ...asPair("--port", flags.port, startupSettings[`${role}Port`]),
    ...asPair("--controller", flags.controller?.join(), startupSettings.controllerUrls),
    ...asPair("--tags", flags.tags, startupSettings.tags),
    ...asPair("--catalog", flags.catalog, startupSettings.catalogUrl),
    ...asPair("--store", flags.store, startupSettings.storeLocation),
  ];
  const node = await startRole(role, config, interrupted);
  // The node is of use even if nobody reads its greeting.
  await print(`${node.id} is ready at ${node.url}\n`).catch(({ message }) => note(`solera: ${message}`));
  if (!interrupted.aborted) await once(interrupted, "abort");
  await node.close();
}

async function startRole(role: Role, config: readonly Pair[], interrupted: AbortSignal): Promise<RoleNode> {
  switch (role) {
    case "controller":
      return (await import("../node/controller-node.ts")).startControllerNode(config);
    case "broker":
      return (await import("../node/broker-node.ts")).startBrokerNode(config, interrupted);
    case "server":
      return (await import("../node/server-node.ts")).startServerNode(config, interrupted);
  }
}
