// Arenas: the shared WebAssembly memories in which all query state lives, and this thread's way into them.
import { IS_CHECKED } from "../kernels/checked.ts";
import { compileKernels, instantiateKernels, type KernelModules, type Kernels } from "../kernels/kernels.ts";
import { preferHugePages } from "../platform/memory-advice.ts";
import { createPageTable, PAGE_COUNT, PageTable } from "./pages.ts";
import { Shadow } from "./shadow.ts";

/** All that another thread needs in order to work in an arena. It can be posted. */
export type ArenaHandle = Readonly<{
  memory: WebAssembly.Memory;
  pageTable: SharedArrayBuffer;
  modules: KernelModules;
}>;

export type Arena = Readonly<{ kernels: Kernels; heap: Heap; pages: PageTable }>;

/** An arena's bytes, for the few values that TypeScript reads or writes itself. Index by `pointer / size`. */
type Heap = Readonly<{
  bytes: Buffer;
  words: Uint32Array;
  /** For `Atomics`. */
  counters: Int32Array;
  integers: BigInt64Array;
  doubles: Float64Array;
}>;

/** Those of the arena that this thread is working in. The scheduler switches them between tasks. */
export let kernels: Kernels;
export let heap: Heap;
export let pages: PageTable;

/** Small queries stay below this, so an arena that they alone use takes little memory. */
const SMALL_PAGED_BYTES = 2 ** 22;

/** Made at full size, since growing would invalidate every thread's views. Untouched pages cost nothing. */
export function createArena(modules: KernelModules = compileKernels()): ArenaHandle {
  const memory = new WebAssembly.Memory({ initial: PAGE_COUNT, maximum: PAGE_COUNT, shared: true });
  preferHugePages(new Uint8Array(memory.buffer, SMALL_PAGED_BYTES));
  return { memory, pageTable: createPageTable(), modules };
}

export function attachArena({ memory, pageTable, modules }: ArenaHandle): Arena {
  const { buffer } = memory;
  return {
    kernels: instantiateKernels(modules, memory),
    heap: {
      bytes: Buffer.from(buffer),
      words: new Uint32Array(buffer),
      counters: new Int32Array(buffer),
      integers: new BigInt64Array(buffer),
      doubles: new Float64Array(buffer),
    },
    pages: new PageTable(pageTable, IS_CHECKED ? new Shadow(new Uint8Array(buffer)) : undefined),
  };
}

export function enterArena(arena: Arena): void {
  kernels = arena.kernels;
  heap = arena.heap;
  pages = arena.pages;
}
