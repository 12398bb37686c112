// The registry of settings, and how config files and query options change them.
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { cursorSettings } from "./cursors.ts";
import { readSetting, requireAllowed, type Setting } from "./define.ts";
import { distributionSettings } from "./distribution.ts";
import { engineSettings } from "./engine.ts";
import { guardSettings } from "./guards.ts";
import { indexSettings } from "./loading.ts";
import { mailboxSettings } from "./mailbox.ts";
import { brokerSettings, startupSettings } from "./node.ts";
import { operationsSettings } from "./operations.ts";
import { pinotOptions } from "./pinot-options.ts";
import { presets } from "./presets.ts";
import { type ResultFormat, resultSettings } from "./results.ts";
import { sqlSettings } from "./sql.ts";

export const declarations = {
  ...sqlSettings,
  ...engineSettings,
  ...indexSettings,
  ...guardSettings,
  ...distributionSettings,
  ...mailboxSettings,
  ...brokerSettings,
  ...resultSettings,
  ...cursorSettings,
  ...operationsSettings,
};

/** What one query runs with. */
export type Settings = ValuesOf<typeof declarations> & Readonly<{ resultFormat?: ResultFormat }>;
export type StartupSettings = ValuesOf<typeof startupSettings>;

/** Names and values as a user wrote them. Later pairs win. */
export type Pairs = Iterable<readonly [string, string]>;

type Declarations = Readonly<Record<string, Setting<unknown>>>;
type ValuesOf<Rows extends Declarations> = { readonly [Name in keyof Rows]: Rows[Name]["default"] };
type Index = ReadonlyMap<string | undefined, [name: string, setting: Setting<unknown>]>;

export const defaultSettings: Settings = defaultsOf(declarations);

const byOption = indexBy(declarations, "option");
const byConfigKey = indexBy(declarations, "config");
const byStartupKey = indexBy(startupSettings, "config");

/** An unknown key is only reported, unless its author would believe that it protects the node. */
export const PROTECTIVE_KEY = /\.access\.(control|protocols)|\.tls\.|\.nettytls\./i;

export function withOptions(settings: Settings, options: Pairs): Settings {
  const pairs = [...options];
  for (const [name, text] of pairs) {
    if (!byOption.has(name.toLowerCase()) && settings.unknownOptions === "REJECT") checkOtherOption(name, text);
  }
  return changed(settings, pairs, byOption);
}

/** An option that did nothing would leave its author believing that it is followed. */
function checkOtherOption(name: string, text: string): void {
  const known = pinotOptions.find(({ names }) => names.some((other) => other.toLowerCase() === name.toLowerCase()));
  if (!known) {
    const options = Array.from(byOption.values(), ([, { option }]) => option ?? "");
    const nearest = nearestName(name, options);
    const advice = nearest ? `Did you mean ${nearest}?` : "Leave it out.";
    throw new SoleraError("validation", `Solera has no query option ${name}. ${advice}`);
  }
  if (known.accepts && !known.accepts.includes(text.trim().toLowerCase())) {
    throw new SoleraError("validation", `The query option ${name}=${text} is not supported. ${known.reason}`);
  }
}

export function withConfig(settings: Settings, config: Pairs): Settings {
  const pairs = [...config];
  const { preset } = changed(settings, pairs, byConfigKey);
  const presetPairs = preset === settings.preset ? [] : Object.entries(presets[preset]);
  return changed(settings, [...presetPairs, ...pairs], byConfigKey);
}

export function readStartupSettings(config: Pairs): StartupSettings {
  const values: Record<string, unknown> = defaultsOf(startupSettings);
  const pairs = [...config];
  for (const [key, text] of pairs) {
    const named = findPerName(key);
    if (named) {
      const { field, setting, name } = named;
      values[field] = requireAllowed(setting.readFor?.(name, text.trim(), values[field]), setting, key, text);
    } else if (PROTECTIVE_KEY.test(key) && !isConfigKey(key)) {
      throw new SoleraError("validation", `${key} is not a setting of Solera's, so it would protect nothing.`);
    }
  }
  return changed(values as StartupSettings, pairs, byStartupKey);
}

export function isConfigKey(key: string): boolean {
  return byConfigKey.has(key.toLowerCase()) || isStartupKey(key);
}

export function isStartupKey(key: string): boolean {
  return byStartupKey.has(key.toLowerCase()) || findPerName(key) !== undefined;
}

function findPerName(key: string): Readonly<{ field: string; setting: Setting<unknown>; name: string }> | undefined {
  const lowerKey = key.toLowerCase();
  for (const [pattern = "", [field, setting]] of byStartupKey) {
    const [before, after] = pattern.split("<name>");
    if (after === undefined || !lowerKey.startsWith(before) || !lowerKey.endsWith(after)) continue;
    return { field, setting, name: lowerKey.slice(before.length, -after.length) };
  }
  return undefined;
}

function changed<Values extends object>(values: Values, pairs: Pairs, index: Index): Values {
  let result = values;
  for (const [spelling, text] of pairs) {
    const entry = index.get(spelling.toLowerCase());
    if (entry) result = { ...result, [entry[0]]: readSetting(entry[1], spelling, text) };
  }
  return result;
}

function defaultsOf<Rows extends Declarations>(rows: Rows): ValuesOf<Rows> {
  return Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row.default])) as ValuesOf<Rows>;
}

function indexBy(rows: Declarations, source: "config" | "option"): Index {
  return new Map(Object.entries(rows).map((entry) => [entry[1][source]?.toLowerCase(), entry]));
}
