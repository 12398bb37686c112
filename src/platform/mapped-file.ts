// A file's bytes, mapped into memory.
import { readFileSync, statSync } from "node:fs";
import { type Deno, deno } from "./deno.ts";
import { discardPages } from "./memory-advice.ts";

type Libc = Readonly<{
  open(path: Uint8Array, flags: number): number;
  close(descriptor: number): number;
  mmap(at: bigint, length: bigint, protection: number, flags: number, descriptor: number, offset: bigint): bigint;
  munmap(at: bigint, length: bigint): number;
}>;

const O_RDONLY_CLOEXEC = 0o2000000;
const PROT_READ_WRITE = 3;
const MAP_PRIVATE_NORESERVE = 0x4002;
const MAP_FAILED = -1n;

/** The mapping is private, so a stray write can never reach the file. It ends when the array is collected. */
export const mapFile: (path: string) => Uint8Array = deno
  ? mapperOf(deno)
  : (path) => Bun.mmap(path, { shared: false });

/** For what `mapFile` gave. Its pages are read from the file again when they are next touched. */
export function releaseMapped(file: Uint8Array): void {
  // On Linux alone is there any advice, and there a file is always mapped.
  discardPages(file);
}

/** Deno has no call for this, so on Linux it asks the C library. Elsewhere it reads the file. */
function mapperOf({ dlopen, UnsafePointer, UnsafePointerView }: Deno): typeof mapFile {
  if (process.platform !== "linux") return (path) => new Uint8Array(readFileSync(path));
  const libc = dlopen<Libc>("libc.so.6", {
    open: { parameters: ["buffer", "i32"], result: "i32" },
    close: { parameters: ["i32"], result: "i32" },
    mmap: { parameters: ["i64", "u64", "i32", "i32", "i32", "i64"], result: "i64" },
    munmap: { parameters: ["i64", "u64"], result: "i32" },
  }).symbols;
  const mappings = new FinalizationRegistry<[bigint, bigint]>((mapping) => libc.munmap(...mapping));
  return (path) => {
    const { size } = statSync(path);
    const descriptor = libc.open(Buffer.from(`${path}\0`), O_RDONLY_CLOEXEC);
    const address = libc.mmap(0n, BigInt(size), PROT_READ_WRITE, MAP_PRIVATE_NORESERVE, descriptor, 0n);
    libc.close(descriptor);
    if (address === MAP_FAILED) throw Object.assign(new Error(`${path} cannot be mapped.`), { code: "mmap failed" });
    const buffer = UnsafePointerView.getArrayBuffer(UnsafePointer.create(address), size);
    mappings.register(buffer, [address, BigInt(size)]);
    return new Uint8Array(buffer);
  };
}
