// Messages that wait for one direction of a link. Those of one turn of the event loop go in one write.
import { setImmediate as nextTurn } from "node:timers/promises";
import { Signal } from "../mailbox/signal.ts";

type Entry<Message> = Readonly<{ message: Message; onSent?: () => void }>;

export class SendQueue<Message> {
  private readonly waiting: Entry<Message>[] = [];
  private sending: Entry<Message>[] = [];
  private isClosed = false;
  private readonly changed = new Signal();

  send(message: Message): void {
    this.add({ message });
  }

  /** Resolves once it is written or dropped. No write has two of these, so the other end can keep each as it comes. */
  sendLarge(message: Message): Promise<void> {
    return new Promise((onSent) => this.add({ message, onSent }));
  }

  /** Drops what has not been sent. */
  close(): void {
    this.isClosed = true;
    for (const { onSent } of [...this.sending, ...this.waiting.splice(0)]) onSent?.();
    this.changed.raise();
  }

  async *batches<Batch>(wrap: (messages: Message[]) => Batch): AsyncGenerator<Batch> {
    while (true) {
      await this.changed.until(() => this.isClosed || this.waiting.length > 0 || undefined);
      await nextTurn();
      if (this.isClosed) return;
      const firstLarge = this.waiting.findIndex(({ onSent }) => onSent);
      this.sending = this.waiting.splice(0, firstLarge < 0 ? this.waiting.length : firstLarge + 1);
      yield wrap(this.sending.map(({ message }) => message));
      for (const { onSent } of this.sending.splice(0)) onSent?.();
    }
  }

  private add(entry: Entry<Message>): void {
    if (this.isClosed) entry.onSent?.();
    else this.waiting.push(entry);
    this.changed.raise();
  }
}
