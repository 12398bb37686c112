// Segments lie outside the kernels' memory, so `src/kernels/block-files.ts` brings in what a kernel asks for.

/** Copies the first `byteCount` bytes of a block. */
export declare function copyBlock(source: u32, block: u32, byteCount: u32, target: usize): void;

/** Replaces each of `count` numbers of a block's u32 words with that word. */
export declare function fetchWords(source: u32, block: u32, words: usize, count: u32): void;
