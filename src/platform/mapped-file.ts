// A file's bytes, mapped into memory.

/** The mapping is private, so a stray write can never reach the file. It ends when the array is collected. */
export function mapFile(path: string): Uint8Array {
  return Bun.mmap(path, { shared: false });
}
