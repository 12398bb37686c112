// Names of tables and schemas, with Pinot's databases and type suffixes.
import { SoleraError } from "../errors/errors.ts";

export const DEFAULT_DATABASE = "default";

/** The catalog's name for a table or schema: `name` in the default database, else `database.name`. */
export function qualifiedName(name: string, database?: string): string {
  const parts = name.split(".");
  if (parts.length > 2 || parts.includes("")) {
    throw new SoleraError("badInput", `The name '${name}' must have the form table or database.table.`);
  }
  const prefix = parts.length === 2 ? parts[0] : undefined;
  if (prefix && database && prefix !== database) {
    throw new SoleraError("badInput", `The name '${name}' is not in the request's database, '${database}'.`);
  }
  const home = prefix || database || DEFAULT_DATABASE;
  const local = parts[parts.length - 1];
  return home === DEFAULT_DATABASE ? local : `${home}.${local}`;
}

export function databaseOf(qualified: string): string {
  return qualified.includes(".") ? qualified.split(".")[0] : DEFAULT_DATABASE;
}

export function withoutTypeSuffix(name: string): string {
  return name.replace(/_(OFFLINE|REALTIME)$/, "");
}

/** The catalog lists a REALTIME table under its suffix, and an OFFLINE one without. The two share a schema. */
export function realtimeName(name: string): string {
  return `${name}_REALTIME`;
}

export function isRealtime(name: string): boolean {
  return name.endsWith("_REALTIME");
}

/** A listed table's name as Pinot writes it. */
export function typedName(name: string): string {
  return isRealtime(name) ? name : `${name}_OFFLINE`;
}

/** As `qualifiedName`, for something that is being made. */
export function checkedName(name: string, database?: string): string {
  const qualified = qualifiedName(name, database);
  if (!/^[\p{L}\p{M}\p{N}_.-]{1,200}$/u.test(qualified) || withoutTypeSuffix(qualified) !== qualified) {
    throw new SoleraError(
      "badInput",
      `The name '${name}' must be up to 200 letters, digits, '_' and '-', and may not end in _OFFLINE or _REALTIME.`,
    );
  }
  return qualified;
}
