// Tells Linux how an arena's pages are used. Other systems get no advice, and work the same but for speed.
import { dlopen, ptr } from "bun:ffi";

const MADV_DONTNEED = 4;
const MADV_HUGEPAGE = 14;

const madvise = process.platform === "linux" ? openMadvise() : undefined;

/** Hash tables are read all over, and with small pages most of a miss is spent finding the page. */
export function preferHugePages(bytes: Uint8Array): void {
  madvise?.(ptr(bytes), bytes.length, MADV_HUGEPAGE);
}

/** Gives whole pages back to the system. They read as zeros afterwards. */
export function discardPages(bytes: Uint8Array): void {
  madvise?.(ptr(bytes), bytes.length, MADV_DONTNEED);
}

function openMadvise() {
  return dlopen("libc.so.6", { madvise: { args: ["ptr", "u64", "i32"], returns: "i32" } }).symbols.madvise;
}
