// Settings as their difference from the defaults, which is little to post to a thread, and tells kept plans apart.
import { defaultSettings, type Settings } from "./settings.ts";

export type Changes = Partial<Settings>;

const known = new WeakMap<Settings, Changes>();

export function changesIn(settings: Settings): Changes {
  return known.getOrInsertComputed(settings, () =>
    Object.fromEntries(
      Object.entries(settings).filter(([name, value]) => value !== defaultSettings[name as keyof Settings]),
    ),
  );
}

export function settingsWith(changes: Changes): Settings {
  return { ...defaultSettings, ...changes };
}

/** A client's id for its query is left out: a plan that reads it is never kept. */
export function keyOf(changes: Changes): string {
  return JSON.stringify(changes, (name, value) => {
    if (name === "clientQueryId") return undefined;
    return value instanceof Map || value instanceof Set ? [...value] : value;
  });
}
