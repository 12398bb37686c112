// The receiving end of a mailbox, on the main thread.
import { type Chunk, Credit, creditsFor, type Letter, type MailboxAddress } from "./protocol.ts";

type Part = { chunks: Chunk[]; hasEnded: boolean };

export class MailboxReceiver {
  readonly address: MailboxAddress;
  private readonly readable: Chunk[] = [];
  /** Parts that have begun to arrive before their turn. */
  private readonly early = new Map<number, Part>();
  private currentPart = 0;

  constructor(id: number) {
    this.address = { id, credits: new Int32Array(new SharedArrayBuffer(4 * Credit.count)) };
  }

  /** How many parts have arrived whole, counting from the first. */
  get partsEnded(): number {
    return this.currentPart;
  }

  accept({ part: number, chunk, endsPart }: Letter): void {
    const part = this.early.getOrInsertComputed(number, () => ({ chunks: [], hasEnded: false }));
    if (chunk) part.chunks.push(chunk);
    part.hasEnded = endsPart;
    for (let next = this.early.get(this.currentPart); next; next = this.early.get(this.currentPart)) {
      for (const ready of next.chunks) {
        this.readable.push(ready);
        Atomics.add(this.address.credits, Credit.readable, creditsFor(ready));
      }
      this.early.delete(this.currentPart);
      if (next.hasEnded) this.currentPart++;
    }
    Atomics.store(this.address.credits, Credit.currentPart, this.currentPart);
    this.wakeSenders();
  }

  /** The next chunk in order, if it has arrived. Taking it gives its credits back. */
  take(): Chunk | undefined {
    const chunk = this.readable.shift();
    if (!chunk) return undefined;
    Atomics.sub(this.address.credits, Credit.readable, creditsFor(chunk));
    Atomics.sub(this.address.credits, Credit.outstanding, creditsFor(chunk));
    this.wakeSenders();
    return chunk;
  }

  private wakeSenders(): void {
    Atomics.add(this.address.credits, Credit.version, 1);
    Atomics.notify(this.address.credits, Credit.version);
  }
}
