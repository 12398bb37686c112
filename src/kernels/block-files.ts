// The scan kernels' way to segment files, which lie outside their memory. See `asm/scan/files.ts`.

type BlockSource = Readonly<{ block(index: number): Uint8Array }>;

const NO_SOURCES: readonly BlockSource[] = [];

let sources = NO_SOURCES;
/** The words of the file that is being fetched from. Unlike a `DataView`, they are quick before any compiling. */
let file: Int32Array | undefined;

/** Runs a kernel that knows columns by their places in `readable`. */
export function readingFrom<Result>(readable: readonly BlockSource[], callKernel: () => Result): Result {
  sources = readable;
  try {
    return callKernel();
  } finally {
    // Holding on to these would keep a deleted file's space.
    sources = NO_SOURCES;
    file = undefined;
  }
}

export function fileImports({ buffer }: WebAssembly.Memory) {
  const bytes = new Uint8Array(buffer);
  const words = new Int32Array(buffer);
  return {
    copyBlock(source: number, index: number, byteCount: number, target: number): void {
      const block = sources[source].block(index);
      bytes.set(byteCount < block.length ? block.subarray(0, byteCount) : block, target >>> 0);
    },
    fetchWords(source: number, index: number, list: number, count: number): void {
      const block = sources[source].block(index);
      file ??= new Int32Array(block.buffer, 0, block.buffer.byteLength >>> 2);
      const stored = file;
      const start = block.byteOffset >>> 2;
      for (let word = list >>> 2, end = word + count; word < end; word++) words[word] = stored[start + words[word]];
    },
  };
}
