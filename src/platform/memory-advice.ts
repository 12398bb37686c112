// Tells Linux how an arena's pages are used. Other systems get no advice, and work the same but for speed.
import { deno } from "./deno.ts";

type Advise = (bytes: Uint8Array, length: number, advice: number) => number;

const MADV_DONTNEED = 4;
const MADV_HUGEPAGE = 14;

const madvise = process.platform === "linux" ? openMadvise() : undefined;

/** Hash tables are read all over, and with small pages most of a miss is spent finding the page. */
export function preferHugePages(bytes: Uint8Array): void {
  madvise?.(bytes, bytes.length, MADV_HUGEPAGE);
}

/** Gives whole pages back to the system. They read as zeros afterwards. */
export function discardPages(bytes: Uint8Array): void {
  madvise?.(bytes, bytes.length, MADV_DONTNEED);
}

function openMadvise(): Advise {
  if (deno) {
    const signature = { parameters: ["buffer", "usize", "i32"], result: "i32" };
    return deno.dlopen<{ madvise: Advise }>("libc.so.6", { madvise: signature }).symbols.madvise;
  }
  const { dlopen, ptr } = process.getBuiltinModule("bun:ffi") as typeof import("bun:ffi");
  const { symbols } = dlopen("libc.so.6", { madvise: { args: ["ptr", "u64", "i32"], returns: "i32" } });
  return (bytes, length, advice) => symbols.madvise(ptr(bytes), length, advice);
}
