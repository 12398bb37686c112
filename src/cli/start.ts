// `solera start`: runs a node until it is told to stop.
import { once } from "node:events";
import { resolve } from "node:path";
import { startNode } from "../node/node.ts";
import { startupSettings } from "../settings/node.ts";
import { asPair, type ConfigFlags, readConfig } from "./config.ts";
import { note, print } from "./terminal.ts";

type StartFlags = ConfigFlags & Readonly<{ brokerPort?: string; controllerPort?: string; demo?: boolean }>;

export async function start(flags: StartFlags, interrupted: AbortSignal): Promise<void> {
  const config = [
    ...readConfig(flags),
    ...asPair("--broker-port", flags.brokerPort, startupSettings.brokerPort),
    ...asPair("--controller-port", flags.controllerPort, startupSettings.controllerPort),
  ];
  const demo = flags.demo ? await import("./demo.ts") : undefined;
  const node = await startNode(config, demo?.addDemoTables);
  try {
    await print(`Solera is ready.
  broker      ${node.brokerUrl}
${node.grpcUrl ? `  gRPC        ${node.grpcUrl}\n` : ""}  controller  ${node.controllerUrl}
  data        ${resolve(node.dataFolder)}
`);
    await demo?.showDemoQuery(node.brokerUrl, interrupted);
  } catch (error) {
    // The node is of use even if nobody reads its greeting.
    note(`solera: ${(error as Error).message}`);
  }
  if (!interrupted.aborted) await once(interrupted, "abort");
  await node.close();
}
