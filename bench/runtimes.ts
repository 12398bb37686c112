// The start of a command line that runs a file, on each runtime.
import { globSync } from "node:fs";
import { join } from "node:path";

/** The program itself: the `deno` package's launcher needs Node, and does not pass signals on. */
const [DENO_PATH] = globSync(join(import.meta.dirname, "../node_modules/@deno/*/deno")).sort();

export const BUN = [process.execPath];
export const DENO = [DENO_PATH, "run", "-A"];
export const RUNTIMES = { Bun: BUN, Deno: DENO };
