// The registry of settings, and how config files and query options change them.
import { readSetting, type Setting } from "./define.ts";
import { engineSettings } from "./engine.ts";
import { mailboxSettings } from "./mailbox.ts";
import { brokerSettings, startupSettings } from "./node.ts";
import { sqlSettings } from "./sql.ts";

export const declarations = { ...sqlSettings, ...engineSettings, ...mailboxSettings, ...brokerSettings };

/** What one query runs with. */
export type Settings = ValuesOf<typeof declarations>;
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

/** Unknown options are ignored, because Pinot's clients send some that mean nothing. */
export function withOptions(settings: Settings, options: Pairs): Settings {
  return changed(settings, options, byOption);
}

export function withConfig(settings: Settings, config: Pairs): Settings {
  return changed(settings, config, byConfigKey);
}

export function readStartupSettings(config: Pairs): StartupSettings {
  return changed(defaultsOf(startupSettings), config, byStartupKey);
}

export function isConfigKey(key: string): boolean {
  return byConfigKey.has(key.toLowerCase()) || isStartupKey(key);
}

export function isStartupKey(key: string): boolean {
  return byStartupKey.has(key.toLowerCase());
}

function changed<Values extends object>(values: Values, pairs: Pairs, index: Index): Values {
  const result = { ...values } as Record<string, unknown>;
  for (const [spelling, text] of pairs) {
    const entry = index.get(spelling.toLowerCase());
    if (entry) result[entry[0]] = readSetting(entry[1], spelling, text);
  }
  return result as Values;
}

function defaultsOf<Rows extends Declarations>(rows: Rows): ValuesOf<Rows> {
  return Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row.default])) as ValuesOf<Rows>;
}

function indexBy(rows: Declarations, source: "config" | "option"): Index {
  return new Map(Object.entries(rows).map((entry) => [entry[1][source]?.toLowerCase(), entry]));
}
