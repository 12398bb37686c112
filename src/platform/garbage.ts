// Tells the collector that something large has just been let go.

/** Bun counts a WebAssembly memory's whole size, and paces its collections by the heap that the last full one found. */
export function collectGarbage(): void {
  globalThis.Bun?.gc(true);
}
