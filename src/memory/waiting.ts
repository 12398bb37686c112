// Waiting for another thread without blocking this one.

/** A waiter wakes this often anyway, to notice that its query has been stopped. */
const WAIT_MS_MAX = 20;

/** Resolves once `counters[index]` may no longer be `seen`. Whoever changes it calls `Atomics.notify`. */
export function changeFrom(counters: Int32Array, index: number, seen: number): Promise<unknown> {
  return Promise.resolve(Atomics.waitAsync(counters, index, seen, WAIT_MS_MAX).value);
}
