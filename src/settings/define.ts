// How a setting is declared. Its type, validation, documentation and Pinot spellings all derive from one row.
import { SoleraError } from "../errors/errors.ts";

export type Declaration<T> = Readonly<{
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

export function readSetting<T>(setting: Setting<T>, spelling: string, given: string): T {
  const value = setting.read(given.trim());
  if (value === undefined)
    throw new SoleraError("validation", `${spelling} must be ${setting.allowed}, not '${given}'.`);
  return value;
}
