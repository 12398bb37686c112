// The kernel families. Each is the folder of that name in `asm/`, and compiles to a module of its own.
import { join } from "node:path";
import { IS_CHECKED } from "./checked.ts";

export const FAMILIES = [
  "scan",
  "filter",
  "expression",
  "rows",
  "hash",
  "join",
  "aggregate",
  "statistics",
  "sort",
  "window",
  "string",
  "time",
  "math",
  "array",
  "encode",
  "exchange",
] as const;

export type Family = (typeof FAMILIES)[number];

/** The modules share one memory, so each keeps its read-only tables in a page of its own. Page 0 stays zero. */
export const STATIC_BYTES_PER_FAMILY = 2 ** 16;
export const STATIC_BYTES = (FAMILIES.length + 1) * STATIC_BYTES_PER_FAMILY;

export const SOURCE_FOLDER = join(import.meta.dirname, "../../asm");
export const BUILD_FOLDER = join(SOURCE_FOLDER, "build");
/** Of the modules that this process loads. */
export const MODULE_FOLDER = IS_CHECKED ? join(BUILD_FOLDER, "checked") : BUILD_FOLDER;
