// The receiver's end of a mailbox whose sender is on another node.
import type { Chunk, Header, MailboxStream } from "../mailbox/protocol.ts";
import { Signal } from "../mailbox/signal.ts";

/** The way back to the sender. */
type Sender = Pick<MailboxStream, "grant" | "close">;

export class RemoteMailbox implements MailboxStream {
  readonly header: Promise<Header>;
  /** Bounded by the window, so the link never has to wait for this mailbox's reader. */
  private readonly chunks: Chunk[] = [];
  private readonly changed = new Signal();
  private readonly starting = Promise.withResolvers<Header>();
  private hasEnded = false;
  private failure: Error | undefined;

  constructor(private readonly sender: Sender) {
    this.header = this.starting.promise;
    // A reader that has given up never looks at the header.
    this.header.catch(() => {});
  }

  async next(): Promise<Chunk | undefined> {
    await this.changed.until(() => this.failure ?? (this.hasEnded || this.chunks.length > 0 || undefined));
    if (this.failure) throw this.failure;
    return this.chunks.shift();
  }

  grant(byteCount: number): void {
    if (!this.hasEnded) this.sender.grant(byteCount);
  }

  close(): void {
    if (!this.hasEnded) this.sender.close();
    this.chunks.length = 0;
    this.end();
  }

  start(header: Header): void {
    this.starting.resolve(header);
  }

  deliver(chunk: Chunk): void {
    this.chunks.push(chunk);
    this.changed.raise();
  }

  end(failure?: Error): void {
    this.hasEnded = true;
    this.failure = failure;
    if (failure) this.starting.reject(failure);
    this.changed.raise();
  }
}
