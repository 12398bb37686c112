// Loads the compiled kernels, and binds them to an arena's memory.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type * as aggregateBuild from "../../asm/build/aggregate.js";
import type * as arrayBuild from "../../asm/build/array.js";
import type * as encodeBuild from "../../asm/build/encode.js";
import type * as exchangeBuild from "../../asm/build/exchange.js";
import type * as expressionBuild from "../../asm/build/expression.js";
import type * as filterBuild from "../../asm/build/filter.js";
import type * as hashBuild from "../../asm/build/hash.js";
import type * as joinBuild from "../../asm/build/join.js";
import type * as mathBuild from "../../asm/build/math.js";
import type * as rowsBuild from "../../asm/build/rows.js";
import type * as scanBuild from "../../asm/build/scan.js";
import type * as sortBuild from "../../asm/build/sort.js";
import type * as statisticsBuild from "../../asm/build/statistics.js";
import type * as stringBuild from "../../asm/build/string.js";
import type * as timeBuild from "../../asm/build/time.js";
import type * as windowBuild from "../../asm/build/window.js";
import { fileImports } from "./block-files.ts";
import { refuseAccess } from "./checked.ts";
import { FAMILIES, type Family, MODULE_FOLDER } from "./families.ts";

type Exports<Build extends { instantiate: (...parameters: never[]) => unknown }> = Awaited<
  ReturnType<Build["instantiate"]>
>;

/** A pointer that a kernel returns is negative above 2 GiB: pass it through `>>> 0`. A `bool` comes back as 0 or 1. */
export type Kernels = Readonly<{
  scan: Exports<typeof scanBuild>;
  filter: Exports<typeof filterBuild>;
  expression: Exports<typeof expressionBuild>;
  rows: Exports<typeof rowsBuild>;
  hash: Exports<typeof hashBuild>;
  join: Exports<typeof joinBuild>;
  aggregate: Exports<typeof aggregateBuild>;
  statistics: Exports<typeof statisticsBuild>;
  sort: Exports<typeof sortBuild>;
  window: Exports<typeof windowBuild>;
  string: Exports<typeof stringBuild>;
  time: Exports<typeof timeBuild>;
  math: Exports<typeof mathBuild>;
  array: Exports<typeof arrayBuild>;
  encode: Exports<typeof encodeBuild>;
  exchange: Exports<typeof exchangeBuild>;
}>;

export type KernelModules = Readonly<Record<Family, WebAssembly.Module>>;

export function compileKernels(): KernelModules {
  const compile = (family: Family) => new WebAssembly.Module(readFileSync(join(MODULE_FOLDER, `${family}.wasm`)));
  return Object.fromEntries(FAMILIES.map((family) => [family, compile(family)])) as KernelModules;
}

export function instantiateKernels(modules: KernelModules, memory: WebAssembly.Memory): Kernels {
  const files = fileImports(memory);
  const instantiate = (family: Family) =>
    new WebAssembly.Instance(modules[family], { env: { memory, refuseAccess }, files }).exports;
  return Object.fromEntries(FAMILIES.map((family) => [family, { ...instantiate(family) }])) as Kernels;
}
