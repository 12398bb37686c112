// The main thread's end of one query: puts what the workers post in order for one reader.
import { MailboxReceiver } from "../mailbox/receiver.ts";
import type { QueryEvent, RunningQuery } from "./engine-api.ts";
import type { EventOf, FromWorker } from "./messages.ts";
import { createStopFlag, requestStop } from "./stopping.ts";

export class QueryHandle implements RunningQuery {
  readonly mailbox: MailboxReceiver;
  readonly stop = createStopFlag();
  private columns: EventOf<"columns"> | undefined;
  private hasGivenColumns = false;
  private ending: Extract<FromWorker, { kind: "end" }> | undefined;
  private wake: (() => void) | undefined;

  constructor(id: number) {
    this.mailbox = new MailboxReceiver(id);
  }

  /** Nothing more will be posted for it, or nothing that is still wanted. */
  get hasEnded(): boolean {
    return this.ending !== undefined && this.mailbox.partsEnded >= this.ending.partCount;
  }

  accept(message: Exclude<FromWorker, { kind: "ready" }>): void {
    if (message.kind === "letter") this.mailbox.accept(message);
    else if (message.kind === "columns") this.columns = message.event;
    else this.ending = message;
    this.wake?.();
  }

  async next(): Promise<QueryEvent> {
    while (true) {
      const event = this.take();
      if (event) return event;
      await new Promise<void>((wake) => {
        this.wake = wake;
      });
    }
  }

  cancel(): void {
    requestStop(this.stop);
  }

  private take(): QueryEvent | undefined {
    if (this.columns && !this.hasGivenColumns) {
      this.hasGivenColumns = true;
      return this.columns;
    }
    // A peer's rows can overtake the lead's columns.
    const chunk = this.hasGivenColumns && !this.ending?.event.error ? this.mailbox.take() : undefined;
    if (chunk) return { kind: "rows", json: chunk.bytes, rowCount: chunk.rowCount };
    return this.hasEnded ? this.ending?.event : undefined;
  }
}
