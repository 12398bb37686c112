// Tells Linux how an arena's pages are used. Other systems get no advice, and work the same but for speed.
import { libcFunction } from "./libc.ts";

type Advise = (bytes: Uint8Array, length: number, advice: number) => number;

const MADV_DONTNEED = 4;
const MADV_HUGEPAGE = 14;

const madvise = libcFunction<Advise>("madvise", ["buffer", "usize", "i32"]);

/** Hash tables are read all over, and with small pages most of a miss is spent finding the page. */
export function preferHugePages(bytes: Uint8Array): void {
  madvise?.(bytes, bytes.length, MADV_HUGEPAGE);
}

/** Gives whole pages back to the system. They read as zeros afterwards. */
export function discardPages(bytes: Uint8Array): void {
  madvise?.(bytes, bytes.length, MADV_DONTNEED);
}
