// Tells the collector that something large has just been let go.

/** Bun counts a WebAssembly memory's whole size, and paces its collections by the heap that the last full one found. */
export function collectGarbage(): void {
  globalThis.Bun?.gc(true);
}

/** For a thread that has an arena. Bun would let a few hundred megabytes of short-lived objects pile up first. */
export function collectYoungGarbage(): void {
  if (globalThis.Bun) (process.getBuiltinModule("bun:jsc") as typeof import("bun:jsc")).edenGC();
}
