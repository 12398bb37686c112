// A node's configuration, from its file and its flags.
import { readFileSync } from "node:fs";
import { getProperties } from "properties-file";
import { readSetting, type Setting } from "../settings/define.ts";
import { startupSettings } from "../settings/node.ts";
import { operationsSettings } from "../settings/operations.ts";
import { isConfigKey } from "../settings/settings.ts";
import { requireFile } from "./files.ts";
import { note } from "./terminal.ts";

export type Pair = readonly [string, string];

/** The flags of every command that runs a node. */
export type ConfigFlags = Readonly<{
  dataDir?: string;
  host?: string;
  defaults?: string;
  threads?: string;
  config?: string;
  set?: readonly Pair[];
}>;

/** Later pairs win: the file, then `--set`, then the flags that stand for one setting each. */
export function readConfig(flags: ConfigFlags): Pair[] {
  const fromFile = flags.config ? getProperties(readFileSync(requireFile(flags.config), "utf8")) : {};
  const given = [...Object.entries(fromFile), ...(flags.set ?? [])];
  for (const [key] of given) {
    if (!isConfigKey(key)) note(`solera: ${key} is not a setting of Solera's, and has no effect.`);
  }
  return [
    ...given,
    ...asPair("--data-dir", flags.dataDir, startupSettings.dataFolder),
    ...asPair("--defaults", flags.defaults, operationsSettings.preset),
    ...asPair("--host", flags.host, startupSettings.host),
    ...asPair("--threads", flags.threads, startupSettings.threadCount),
  ];
}

export function asPair(flag: string, given: string | undefined, setting: Setting<unknown>): Pair[] {
  if (given === undefined || setting.config === undefined) return [];
  // Read here too, so that a mistake is reported under the name that the user typed.
  readSetting(setting, flag, given);
  return [[setting.config, given]];
}
