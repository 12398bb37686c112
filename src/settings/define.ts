// How a setting is declared. Its type, validation, documentation and Pinot spellings all derive from one row.
import { SoleraError } from "../errors/errors.ts";

type Declaration<T> = Readonly<{
  summary: string;
  default: T;
  /** Its key in a config file or `--set`. */
  config?: string;
  /** Its name as a query option, in any letter case. */
  option?: string;
}>;

export type Setting<T> = Declaration<T> &
  Readonly<{
    /** The values that it takes, in words. */
    allowed: string;
    /** Nothing if `text` is not allowed. */
    read(text: string): T | undefined;
    /** For a key with `<name>` in it: `values` with one name's replaced. Nothing if `text` is not allowed. */
    readFor?(name: string, text: string, values: T): T | undefined;
  }>;

export function flag<T extends boolean | undefined = boolean>(
  declaration: Declaration<T | boolean>,
): Setting<T | boolean> {
  const values = new Map([
    ["true", true],
    ["false", false],
  ]);
  return { ...declaration, allowed: "true or false", read: (text) => values.get(text.toLowerCase()) };
}

export function integer(declaration: Declaration<number> & { min: number; max?: number }): Setting<number> {
  const { min, max = Number.MAX_SAFE_INTEGER } = declaration;
  return {
    ...declaration,
    allowed: declaration.max === undefined ? `a whole number from ${min}` : `a whole number from ${min} to ${max}`,
    read(text) {
      const value = /^-?\d+$/.test(text) ? Math.min(Number(text), Number.MAX_SAFE_INTEGER) : Number.NaN;
      return value >= min && value <= max ? value : undefined;
    },
  };
}

export function text(declaration: Declaration<string>): Setting<string> {
  return { ...declaration, allowed: "text", read: (value) => value };
}

export function choice<const T extends string>(declaration: Declaration<T> & { of: readonly T[] }): Setting<T> {
  return {
    ...declaration,
    allowed: declaration.of.join(" or "),
    read: (value) => declaration.of.find((name) => name.toLowerCase() === value.toLowerCase()),
  };
}

/** A number of things a second. Pinot writes -1 for no limit. */
export function rate(declaration: Omit<Declaration<number>, "default">): Setting<number | undefined> {
  return {
    ...declaration,
    default: undefined,
    allowed: "a number above 0, or -1 for no limit",
    read(text) {
      const value = Number(text);
      return value === -1 || (value > 0 && Number.isFinite(value)) ? value : undefined;
    },
  };
}

const PERIOD_UNITS_MS = [86_400_000, 3_600_000, 60_000, 1000];

/** Of a text such as `2h30m`, and NaN of any other. */
export function periodMs(text: string): number {
  const counts = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s)?$/i.exec(text)?.slice(1);
  return counts?.reduce((total, count, unit) => total + Number(count ?? 0) * PERIOD_UNITS_MS[unit], 0) ?? Number.NaN;
}

/** Milliseconds, which Pinot writes as `1h30m`. */
export function period(declaration: Declaration<number>): Setting<number> {
  return {
    ...declaration,
    allowed: "a time such as 1d, 2h30m or 45s, or milliseconds",
    read(text) {
      const ms = /^\d+$/.test(text) ? Number(text) : periodMs(text);
      return ms > 0 && Number.isSafeInteger(ms) ? ms : undefined;
    },
  };
}

export function list<const T extends string = string>(
  declaration: Omit<Declaration<never>, "default"> & { of?: readonly T[] },
): Setting<readonly T[]> {
  const { of } = declaration;
  return {
    ...declaration,
    default: [],
    allowed: `${of ? `any of ${of.join(", ")}` : "a list"}, with commas between`,
    read(text) {
      const written = text.split(",").flatMap((item) => item.trim() || []);
      const items = written.map((item) => (of ? of.find((name) => name.toLowerCase() === item.toLowerCase()) : item));
      return items.includes(undefined) ? undefined : (items as T[]);
    },
  };
}

/** A value for each name that stands for `<name>` in the key. The names are kept in lower case. */
export function perName<T>(setting: Setting<T>): Setting<ReadonlyMap<string, T>> {
  return {
    ...setting,
    default: new Map(),
    read: () => undefined,
    readFor(name, text, values) {
      const value = setting.read(text);
      return value === undefined ? undefined : new Map(values).set(name, value);
    },
  };
}

export function readSetting<T>(setting: Setting<T>, spelling: string, given: string): T {
  return requireAllowed(setting.read(given.trim()), setting, spelling, given);
}

export function requireAllowed<T>(value: T | undefined, setting: Setting<T>, spelling: string, given: string): T {
  if (value === undefined)
    throw new SoleraError("validation", `${spelling} must be ${setting.allowed}, not '${given}'.`);
  return value;
}
