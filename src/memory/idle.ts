// Gives an arena's free pages back to the system once nothing has used it for a while.
import { discardPages } from "../platform/memory-advice.ts";
import type { Arena } from "./arena.ts";
import { PAGE_BYTES } from "./pages.ts";

/** Touching a page anew is several times slower than reusing one, so a pause between queries should not lose them. */
const IDLE_MS = 5000;

const watched = new Set<Arena>();

/** Call it when the arena is about to be used. It watches until the arena is idle, and then costs nothing. */
export function discardWhenIdle(arena: Arena): void {
  if (watched.has(arena)) return;
  watched.add(arena);
  const { pages } = arena;
  let last: readonly number[] = [];
  const timer = setInterval(() => {
    const now = [pages.activity, pages.bytesUsed];
    const isIdle = now.every((number, index) => number === last[index]);
    last = now;
    if (!isIdle) return;
    clearInterval(timer);
    watched.delete(arena);
    discardFreePages(arena);
  }, IDLE_MS);
}

export function discardFreePages({ pages, heap }: Arena): void {
  pages.discardFree((first, count) =>
    discardPages(heap.bytes.subarray(first * PAGE_BYTES, (first + count) * PAGE_BYTES)),
  );
}
