// `solera start`: runs a node until it is told to stop.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { getProperties } from "properties-file";
import { startNode } from "../node/node.ts";
import { readSetting, type Setting } from "../settings/define.ts";
import { startupSettings } from "../settings/node.ts";
import { isConfigKey } from "../settings/settings.ts";
import { requireFile } from "./files.ts";
import { note, print } from "./terminal.ts";

type Pair = readonly [string, string];

export type StartFlags = Readonly<{
  dataDir?: string;
  brokerPort?: string;
  controllerPort?: string;
  threads?: string;
  config?: string;
  set?: readonly Pair[];
  demo?: boolean;
}>;

export async function start(flags: StartFlags, interrupted: AbortSignal): Promise<void> {
  const config = readConfig(flags);
  for (const [key] of config) {
    if (!isConfigKey(key)) note(`solera: ${key} is not a setting of Solera's, and has no effect.`);
  }
  const demo = flags.demo ? await import("./demo.ts") : undefined;
  const node = await startNode(config, demo?.addDemoTables);
  try {
    await print(`Solera is ready.
  broker      ${node.brokerUrl}
  controller  ${node.controllerUrl}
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

/** Later pairs win: the file, then `--set`, then the flags that stand for one setting each. */
function readConfig(flags: StartFlags): Pair[] {
  const fromFile = flags.config ? getProperties(readFileSync(requireFile(flags.config), "utf8")) : {};
  return [
    ...Object.entries(fromFile),
    ...(flags.set ?? []),
    ...asPair("--data-dir", flags.dataDir, startupSettings.dataFolder),
    ...asPair("--broker-port", flags.brokerPort, startupSettings.brokerPort),
    ...asPair("--controller-port", flags.controllerPort, startupSettings.controllerPort),
    ...asPair("--threads", flags.threads, startupSettings.threadCount),
  ];
}

function asPair(flag: string, given: string | undefined, setting: Setting<unknown>): Pair[] {
  if (given === undefined || setting.config === undefined) return [];
  // Read here too, so that a mistake is reported under the name that the user typed.
  readSetting(setting, flag, given);
  return [[setting.config, given]];
}
