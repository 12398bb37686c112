// What one stage worker has written, on the main thread, until each receiver has credit for it.
import type { MailboxAllowance } from "./allowance.ts";
import { mailboxGauges } from "./gauges.ts";
import {
  type Chunk,
  Credit,
  creditsFor,
  type Header,
  type KeyFilter,
  type Letter,
  type MailboxStream,
  type OutboxAddress,
} from "./protocol.ts";
import { Signal } from "./signal.ts";

type WaterMarks = Readonly<{ highWaterBytes: number; lowWaterBytes: number }>;

/** A chunk, and how many receivers have yet to take it. */
type Parcel = { readonly chunk: Chunk; waiting: number };
type Receiver = { readonly queue: Parcel[]; creditBytes: number; isClosed: boolean; filters?: readonly KeyFilter[] };

export class Outbox {
  readonly address: OutboxAddress;
  private readonly receivers: readonly Receiver[];
  /** Letters of parts whose turn has not come. */
  private readonly early = new Map<number, Letter[]>();
  private readonly changed = new Signal();
  private header: Header | undefined;
  private currentPart = 0;
  private lettersArrived = 0;
  private letterCount = Number.POSITIVE_INFINITY;
  private failure: Error | undefined;

  constructor(
    id: number,
    receiverCount: number,
    private readonly marks: WaterMarks,
    private readonly allowance: MailboxAllowance,
  ) {
    const credits = new Int32Array(new SharedArrayBuffer(4 * Credit.count));
    this.address = { id, credits, highWaterBytes: marks.highWaterBytes };
    this.receivers = Array.from({ length: receiverCount }, () => ({ queue: [], creditBytes: 0, isClosed: false }));
  }

  /** Each receiver's filters, once all have opened their mailboxes. */
  filters(): Promise<(readonly KeyFilter[])[]> {
    return this.when(() => {
      const all = this.receivers.flatMap(({ filters }) => (filters ? [filters] : []));
      return all.length === this.receivers.length ? all : undefined;
    });
  }

  start(header: Header): void {
    this.header = header;
    this.changed.raise();
  }

  accept(letter: Letter): void {
    if (this.failure) return;
    this.lettersArrived++;
    this.count(bytesIn(letter));
    mailboxGauges.reorderingBytes += bytesIn(letter);
    if (letter.part === undefined) this.deliver(letter);
    else this.early.getOrInsert(letter.part, []).push(letter);
    for (let due = this.early.get(this.currentPart); due; due = this.early.get(this.currentPart)) {
      this.early.delete(this.currentPart);
      for (const next of due) this.deliver(next);
      if (due[due.length - 1].endsPart) this.currentPart++;
    }
    this.publish();
    this.allowance.enforce();
  }

  /** Letters from other threads may still be on their way, so the end is told by their number. */
  end(letterCount: number): void {
    this.letterCount = letterCount;
    this.changed.raise();
  }

  /** Drops all that it holds. Receivers that still read get `error`. */
  fail(error: Error): void {
    this.failure ??= error;
    for (const letters of this.early.values()) for (const letter of letters) this.deliver(letter);
    this.early.clear();
    for (const receiver of this.receivers) this.close(receiver);
  }

  /** Resolves once every receiver has opened its mailbox and taken all that it wants. */
  async drained(): Promise<void> {
    await this.when(() =>
      this.hasEnded && this.receivers.every(({ queue, filters }) => filters && queue.length === 0) ? true : undefined,
    );
  }

  open(index: number, filters: readonly KeyFilter[], windowBytes: number): MailboxStream {
    const receiver = this.receivers[index];
    receiver.filters = filters;
    receiver.creditBytes = windowBytes;
    this.changed.raise();
    const header = this.when(() => this.header);
    // A reader that gives up never looks at the header, and hears of a failure in other ways.
    header.catch(() => {});
    return {
      header,
      next: async () => (await this.when(() => this.take(receiver))).chunk,
      grant: (byteCount) => {
        receiver.creditBytes += byteCount;
        this.changed.raise();
      },
      close: () => this.close(receiver),
    };
  }

  private get hasEnded(): boolean {
    return this.lettersArrived >= this.letterCount;
  }

  private when<T>(ready: () => T | undefined): Promise<T> {
    return this.changed.until(() => {
      if (this.failure) throw this.failure;
      return ready();
    });
  }

  private take(receiver: Receiver): { chunk?: Chunk } | undefined {
    const parcel = receiver.creditBytes > 0 ? receiver.queue.shift() : undefined;
    if (!parcel) return receiver.isClosed || (this.hasEnded && receiver.queue.length === 0) ? {} : undefined;
    receiver.creditBytes -= parcel.chunk.bytes.length;
    this.release(parcel);
    this.publish();
    const { chunk, waiting } = parcel;
    return { chunk: waiting > 0 ? { ...chunk, bytes: chunk.bytes.slice() } : chunk };
  }

  private deliver(letter: Letter): void {
    mailboxGauges.reorderingBytes -= bytesIn(letter);
    for (const { chunk, receiver } of letter.items) {
      const addressed = receiver === undefined ? this.receivers : [this.receivers[receiver]];
      const open = addressed.filter(({ isClosed }) => !isClosed);
      const parcel = { chunk, waiting: open.length + 1 };
      Atomics.add(this.address.credits, Credit.sendable, creditsFor(chunk));
      for (const { queue } of open) queue.push(parcel);
      this.release(parcel);
    }
  }

  private release(parcel: Parcel): void {
    if (--parcel.waiting > 0) return;
    this.count(-parcel.chunk.bytes.length);
    Atomics.sub(this.address.credits, Credit.sendable, creditsFor(parcel.chunk));
    Atomics.sub(this.address.credits, Credit.outstanding, creditsFor(parcel.chunk));
  }

  private count(byteCount: number): void {
    mailboxGauges.outboundBytes += byteCount;
    this.allowance.charge(this, byteCount);
  }

  private close(receiver: Receiver): void {
    receiver.isClosed = true;
    for (const parcel of receiver.queue.splice(0)) this.release(parcel);
    if (this.receivers.every(({ isClosed }) => isClosed)) Atomics.store(this.address.credits, Credit.isClosed, 1);
    this.publish();
  }

  private publish(): void {
    const { credits } = this.address;
    const outstandingBytes = 1024 * Atomics.load(credits, Credit.outstanding);
    if (outstandingBytes <= this.marks.lowWaterBytes) Atomics.store(credits, Credit.isPaused, 0);
    else if (outstandingBytes >= this.marks.highWaterBytes) Atomics.store(credits, Credit.isPaused, 1);
    Atomics.store(credits, Credit.currentPart, this.currentPart);
    Atomics.add(credits, Credit.version, 1);
    // Waking a thread is dear, and in any other state no writer could go on.
    if (Atomics.load(credits, Credit.isPaused) === 0 || Atomics.load(credits, Credit.sendable) === 0) {
      Atomics.notify(credits, Credit.version);
    }
    this.changed.raise();
  }
}

function bytesIn({ items }: Letter): number {
  return items.reduce((total, { chunk }) => total + chunk.bytes.length, 0);
}
