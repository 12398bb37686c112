// Messages that wait for one direction of a link. All that have gathered go in one write.
import { Signal } from "../mailbox/signal.ts";

export class SendQueue<Message> {
  private waiting: Message[] = [];
  private taken = Promise.withResolvers<void>();
  private isClosed = false;
  private readonly changed = new Signal();

  /** Resolves when the message is handed to the socket, or dropped. */
  send(message: Message): Promise<void> {
    if (!this.isClosed) this.waiting.push(message);
    this.changed.raise();
    return this.taken.promise;
  }

  /** Drops what has not been sent. */
  close(): void {
    this.isClosed = true;
    this.waiting = [];
    this.taken.resolve();
    this.changed.raise();
  }

  async *batches<Batch>(wrap: (messages: Message[]) => Batch): AsyncGenerator<Batch> {
    while (true) {
      await this.changed.until(() => this.isClosed || this.waiting.length > 0 || undefined);
      if (this.isClosed) return;
      this.taken.resolve();
      this.taken = Promise.withResolvers();
      yield wrap(this.waiting.splice(0));
    }
  }
}
