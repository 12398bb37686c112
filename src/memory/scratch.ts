// Small allocations for one thread, carved from a budget's pages and given back all at once.
import type { Pointer } from "../columns/vector.ts";
import { IS_CHECKED } from "../kernels/checked.ts";
import { heap } from "./arena.ts";
import type { Budget } from "./budget.ts";
import { PAGE_BYTES } from "./pages.ts";
import { GUARD_BYTES } from "./shadow.ts";

/** Lets kernels work in whole SIMD registers, with no loop for the last few rows. */
const SLACK_BYTES = 64;
const ALIGNMENT = 64;
const CHUNK_BYTES_MAX = 16 * PAGE_BYTES;
/** From this size, what does not fit gets pages of its own, so as not to strand much of the chunk in use. */
const OWN_CHUNK_BYTES_MIN = CHUNK_BYTES_MAX / 4;

type Chunk = Readonly<{ start: Pointer; byteLength: number }>;

export class Scratch {
  bytesHeld = 0;
  private chunks: Chunk[] = [];
  private next: Pointer = 0;
  private end: Pointer = 0;

  constructor(readonly budget: Budget) {}

  /** Not zeroed. The 64 bytes after it may be read and overwritten. */
  allocate(byteLength: number): Pointer {
    const padded = GUARD_BYTES + Math.ceil((byteLength + SLACK_BYTES) / ALIGNMENT) * ALIGNMENT;
    const pointer = this.carve(padded) + GUARD_BYTES;
    if (IS_CHECKED) this.budget.pages.shadow?.open(pointer, byteLength + SLACK_BYTES);
    return pointer;
  }

  filled(byteLength: number, byte: number): Pointer {
    const pointer = this.allocate(byteLength);
    heap.bytes.fill(byte, pointer, pointer + byteLength);
    return pointer;
  }

  copyOf(bytes: Uint8Array): Pointer {
    const pointer = this.allocate(bytes.length);
    heap.bytes.set(bytes, pointer);
    return pointer;
  }

  /** Ends every allocation, and keeps room for as much again in one piece, so a steady pipeline takes no locks. */
  reset(): void {
    if (this.chunks.length > (IS_CHECKED ? 0 : 1)) {
      const { bytesHeld } = this;
      this.release();
      this.addChunk(bytesHeld);
    }
    if (this.chunks.length > 0) this.use(this.chunks[0]);
  }

  /** Ends every allocation and frees the pages. The scratch can be used again. */
  release(): void {
    for (const { start, byteLength } of this.chunks) this.budget.free(start, byteLength);
    this.chunks = [];
    this.next = 0;
    this.end = 0;
    this.bytesHeld = 0;
  }

  private carve(byteLength: number): Pointer {
    if (this.next + byteLength > this.end) {
      if (byteLength >= OWN_CHUNK_BYTES_MIN) return this.addChunk(byteLength).start;
      this.use(this.addChunk(Math.max(byteLength, Math.min(this.bytesHeld, CHUNK_BYTES_MAX))));
    }
    const start = this.next;
    this.next += byteLength;
    return start;
  }

  private addChunk(bytesWanted: number): Chunk {
    const byteLength = Math.ceil(bytesWanted / PAGE_BYTES) * PAGE_BYTES;
    const chunk = { start: this.budget.allocate(byteLength), byteLength };
    this.chunks.push(chunk);
    this.bytesHeld += byteLength;
    return chunk;
  }

  private use({ start, byteLength }: Chunk): void {
    this.next = start;
    this.end = start + byteLength;
  }
}
