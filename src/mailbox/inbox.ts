// One receiver's mailboxes from all the workers of a stage, on the main thread.
import type { MailboxAllowance } from "./allowance.ts";
import { mailboxGauges } from "./gauges.ts";
import type { Chunk, Delivery, Header, MailboxStream } from "./protocol.ts";
import { Signal } from "./signal.ts";

type Arrival = Readonly<{ sender: number; chunk: Chunk }>;

export class Inbox {
  /** Bounded by the senders' windows, since credit is granted only as chunks are taken. */
  private readonly arrivals: Arrival[] = [];
  private readonly openSenders: Set<number>;
  private readonly changed = new Signal();
  private failure: unknown;

  constructor(
    private readonly streams: readonly MailboxStream[],
    private readonly allowance: MailboxAllowance,
  ) {
    this.openSenders = new Set(streams.keys());
    for (const sender of streams.keys()) this.collect(sender);
  }

  headers(): Promise<Header[]> {
    let arrived: Header[] | undefined;
    Promise.all(this.streams.map((stream) => stream.header))
      .then(
        (headers) => {
          arrived = headers;
        },
        (error) => {
          this.failure ??= error;
        },
      )
      .then(() => this.changed.raise());
    return this.changed.until(() => {
      if (this.failure) throw this.failure;
      return arrived;
    });
  }

  /** The next chunk from `sender`, or from any. Nothing once there are no more. */
  async take(sender?: number): Promise<Delivery | undefined> {
    const { arrival } = await this.changed.until((): { arrival?: Arrival } | undefined => {
      if (this.failure) throw this.failure;
      const index = this.arrivals.findIndex((next) => sender === undefined || next.sender === sender);
      if (index >= 0) return { arrival: this.arrivals.splice(index, 1)[0] };
      return (sender === undefined ? this.openSenders.size > 0 : this.openSenders.has(sender)) ? undefined : {};
    });
    if (!arrival) return undefined;
    this.count(-arrival.chunk.bytes.length);
    if (this.openSenders.has(arrival.sender)) this.streams[arrival.sender].grant(arrival.chunk.bytes.length);
    const isLast = this.openSenders.size === 0 && this.arrivals.length === 0 && !this.failure;
    return { ...arrival.chunk, isLast };
  }

  /** Readers then get `error`. */
  fail(error: Error): void {
    this.failure ??= error;
    this.close();
  }

  /** Readers then get the end. */
  close(): void {
    for (const sender of this.openSenders) this.streams[sender].close();
    this.openSenders.clear();
    for (const { chunk } of this.arrivals.splice(0)) this.count(-chunk.bytes.length);
    this.changed.raise();
  }

  private count(byteCount: number): void {
    mailboxGauges.inboundBytes += byteCount;
    this.allowance.charge(this, byteCount);
  }

  private async collect(sender: number): Promise<void> {
    const stream = this.streams[sender];
    try {
      for (let chunk = await stream.next(); chunk && this.openSenders.has(sender); chunk = await stream.next()) {
        this.count(chunk.bytes.length);
        this.arrivals.push({ sender, chunk });
        this.changed.raise();
        this.allowance.enforce();
      }
    } catch (error) {
      if (this.openSenders.has(sender)) this.failure ??= error;
    }
    this.openSenders.delete(sender);
    this.changed.raise();
  }
}
