// The main thread's side of what one lead worker is running: its mailboxes, and how it ends.
import { assert, fromErrorData } from "../errors/errors.ts";
import type { Inbox } from "../mailbox/inbox.ts";
import type { Notice, Question } from "../mailbox/office.ts";
import type { Outbox } from "../mailbox/outbox.ts";
import type { KeyFilter } from "../mailbox/protocol.ts";
import type { Planned, Report } from "./messages.ts";
import { createStopFlag, errorOf, onDeadline, requestStop, timedOut } from "./stopping.ts";

export type OpenInbox = (stageId: number, filters: readonly KeyFilter[]) => Inbox;

export type Ending = Extract<Report, { kind: "ended" }>;

export class Run {
  readonly stop = createStopFlag();
  /** Nothing if it ends without a plan. */
  readonly planned: Promise<Planned | undefined>;
  /** No thread works on it any more. */
  readonly ended: Promise<Ending>;
  /** And its outboxes are empty too. */
  readonly finished: Promise<Ending>;
  /** For a query that lives on after its planning, and still needs the segments that it was planned on. */
  snapshotReleased: Promise<unknown> | undefined;
  private readonly planning = Promise.withResolvers<Planned | undefined>();
  private readonly ending = Promise.withResolvers<Ending>();
  private readonly inboxes = new Map<number, Inbox>();
  private failure: Error | undefined;

  /** Mailboxes go by the stage that sends into them. */
  constructor(
    readonly outboxes: ReadonlyMap<number, Outbox>,
    private readonly openInbox: OpenInbox | undefined,
  ) {
    this.planned = this.planning.promise;
    this.ended = this.ending.promise;
    this.finished = this.ended.then(async (ending) => {
      await Promise.allSettled([...outboxes.values()].map((outbox) => outbox.drained()));
      return ending;
    });
  }

  /** Stops its threads, empties its mailboxes, and fails whatever waits on those. */
  abort(error: Error): void {
    this.failure ??= error;
    requestStop(this.stop);
    for (const outbox of this.outboxes.values()) outbox.fail(error);
    for (const inbox of this.inboxes.values()) inbox.fail(error);
  }

  /** Once the threads are done, nothing else would take the rows away from a client that has stalled. */
  async limitReading(arrivalMs: number, timeoutMs: number): Promise<void> {
    await this.ended;
    const callOff = onDeadline(arrivalMs + timeoutMs - Date.now(), () => this.abort(timedOut(timeoutMs)));
    await this.finished;
    callOff();
  }

  /** A thread that fails only sets the flag, but others of the run may be waiting for a mailbox. */
  async abortOnStop(): Promise<void> {
    await Atomics.waitAsync(this.stop, 0, 0).value;
    if (Atomics.load(this.stop, 0) !== 0) this.abort(errorOf(this.stop));
  }

  accept(message: Notice | Report): void {
    switch (message.kind) {
      case "planned":
        this.planning.resolve(message.planned);
        return;
      case "start":
        this.outboxes.get(message.stageId)?.start(message.header);
        return;
      case "endOutbox":
        this.outboxes.get(message.stageId)?.end(message.letterCount);
        return;
      case "closeInbox":
        this.inboxes.get(message.stageId)?.close();
        return;
      case "ended":
        this.end(message);
        return;
    }
  }

  async answer(question: Question): Promise<unknown> {
    if (this.failure) throw this.failure;
    const { stageId } = question;
    switch (question.name) {
      case "filters":
        return this.outboxes.get(stageId)?.filters();
      case "open": {
        assert(this.openInbox, "a run that reads mailboxes to have been dispatched");
        const inbox = this.openInbox(stageId, question.filters);
        this.inboxes.set(stageId, inbox);
        return inbox.headers();
      }
      case "take":
        return this.inboxes.get(stageId)?.take(question.sender);
    }
  }

  private end(ending: Ending): void {
    const { error } = ending.outcome;
    if (error) this.abort(fromErrorData(error));
    for (const inbox of this.inboxes.values()) inbox.close();
    // Ends the wait in `abortOnStop`.
    Atomics.notify(this.stop, 0);
    this.planning.resolve(undefined);
    this.ending.resolve(ending);
  }
}
