// A short text that tells apart the settings under which a statement may be planned differently.
import { defaultSettings, type Settings } from "./settings.ts";

const keys = new WeakMap<Settings, string>();

/** A client's id for its query is left out: a plan that reads it is never kept. */
export function keyOfSettings(settings: Settings): string {
  return keys.getOrInsertComputed(settings, () => {
    const names = Object.keys(settings) as (keyof Settings)[];
    const changed = names.filter((name) => settings[name] !== defaultSettings[name] && name !== "clientQueryId");
    return JSON.stringify(
      changed.map((name) => [name, settings[name]]),
      (_, value) => (value instanceof Map || value instanceof Set ? [...value] : value),
    );
  });
}
