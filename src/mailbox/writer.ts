// One worker thread's way into an outbox.
import { changeFrom } from "../memory/waiting.ts";
import { postNow, postSoon } from "./post.ts";
import { Credit, creditsFor, discard, type Letter, type OutboxAddress } from "./protocol.ts";

/** Smaller writes are gathered, since a chunk costs the main thread and the network far more than its bytes do. */
const CHUNK_BYTES_MIN = 2 ** 18;
/** The first rows do not wait for that many. */
const FIRST_CHUNK_BYTES_MIN = 2 ** 14;
/** Each writer may pass the high water mark by one chunk, so a chunk is kept to a small part of it. */
const CHUNKS_PER_HIGH_WATER_MIN = 16;

type Gathered = { pieces: Uint8Array[]; byteLength: number; rowCount: number };

export class OutboxWriter {
  letterCount = 0;
  chunkCount = 0;
  /** By receiver, with nothing for all of them. */
  private readonly gathered = new Map<number | undefined, Gathered>();

  constructor(private readonly address: OutboxAddress) {}

  /** Yields promises until there is room. The part whose turn it is can always go on, or later ones would block it. */
  *awaitCredit(part: number | undefined): Generator<Promise<unknown>, void, void> {
    const { credits } = this.address;
    const read = (field: number) => Atomics.load(credits, field);
    while (true) {
      const version = read(Credit.version);
      const isFull = read(Credit.isPaused) === 1 || 1024 * read(Credit.outstanding) >= this.address.highWaterBytes;
      if (!isFull || read(Credit.isClosed) === 1) return;
      if (read(Credit.currentPart) === part && read(Credit.sendable) === 0) return;
      yield changeFrom(credits, Credit.version, version);
    }
  }

  /** Copies `bytes`. */
  write(bytes: Uint8Array, rowCount: number, receiver: number | undefined, part: number | undefined): void {
    const gathered = this.gathered.getOrInsertComputed(receiver, () => ({ pieces: [], byteLength: 0, rowCount: 0 }));
    gathered.pieces.push(new Uint8Array(bytes));
    gathered.byteLength += bytes.length;
    gathered.rowCount += rowCount;
    const enough = this.letterCount === 0 ? FIRST_CHUNK_BYTES_MIN : CHUNK_BYTES_MIN;
    const allowed = this.address.highWaterBytes / CHUNKS_PER_HIGH_WATER_MIN;
    if (gathered.byteLength >= Math.min(enough, allowed)) this.post(part, false);
  }

  endPart(part: number): void {
    this.post(part, true);
  }

  flush(): void {
    if (this.gathered.size > 0) this.post(undefined, false);
  }

  private post(part: number | undefined, endsPart: boolean): void {
    const items = [...this.gathered].map(([receiver, gathered]) => ({
      chunk: { bytes: joined(gathered), rowCount: gathered.rowCount },
      receiver,
    }));
    this.gathered.clear();
    for (const { chunk } of items) Atomics.add(this.address.credits, Credit.outstanding, creditsFor(chunk));
    const letter: Letter = { kind: "letter", outboxId: this.address.id, items, part, endsPart };
    const isSmall = items.every(({ chunk }) => chunk.bytes.length < FIRST_CHUNK_BYTES_MIN);
    (isSmall ? postSoon : postNow)(
      letter,
      items.map(({ chunk }) => chunk.bytes.buffer as ArrayBuffer),
    );
    this.letterCount++;
    this.chunkCount += items.length;
  }
}

/** In a buffer of its own, since that is handed over whole. */
function joined({ pieces, byteLength }: Gathered): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const bytes = new Uint8Array(byteLength);
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
    discard(piece);
  }
  return bytes;
}
