// The registry of settings, and how config files and query options change them.
import { readSetting, type Setting } from "./define.ts";
import { engineSettings } from "./engine.ts";
import { sqlSettings } from "./sql.ts";

export const declarations = { ...sqlSettings, ...engineSettings };

export type Settings = { readonly [Name in keyof typeof declarations]: (typeof declarations)[Name]["default"] };

/** Names and values as a user wrote them. Later pairs win. */
export type Pairs = Iterable<readonly [string, string]>;

const entries: [string, Setting<unknown>][] = Object.entries(declarations);

export const defaultSettings = Object.fromEntries(entries.map(([name, row]) => [name, row.default])) as Settings;

const bySpelling = {
  config: indexBy("config"),
  option: indexBy("option"),
};

/** Unknown options are ignored, because Pinot's clients send some that mean nothing. */
export function withOptions(settings: Settings, options: Pairs): Settings {
  return changed(settings, options, "option");
}

export function withConfig(settings: Settings, config: Pairs): Settings {
  return changed(settings, config, "config");
}

export function isConfigKey(key: string): boolean {
  return bySpelling.config.has(key.toLowerCase());
}

function changed(settings: Settings, pairs: Pairs, source: keyof typeof bySpelling): Settings {
  const result: Record<string, unknown> = { ...settings };
  for (const [spelling, text] of pairs) {
    const entry = bySpelling[source].get(spelling.toLowerCase());
    if (entry) result[entry[0]] = readSetting(entry[1], spelling, text);
  }
  return result as Settings;
}

function indexBy(source: "config" | "option"): Map<string | undefined, [string, Setting<unknown>]> {
  return new Map(entries.map((entry) => [entry[1][source]?.toLowerCase(), entry]));
}
