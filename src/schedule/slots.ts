// The slots that brokers have dispatched to this node, and their mailboxes as other nodes see them.
import { SoleraError, toErrorData } from "../errors/errors.ts";
import type { MailboxAllowance } from "../mailbox/allowance.ts";
import { Inbox } from "../mailbox/inbox.ts";
import type { Outbox } from "../mailbox/outbox.ts";
import type { KeyFilter, MailboxKey, MailboxRequest, MailboxStream } from "../mailbox/protocol.ts";
import { Signal } from "../mailbox/signal.ts";
import { receiverCountOf, type Stage, stageOf, workerIn } from "../plan/stage.ts";
import type { Network, SlotOutcome, SlotWork } from "./engine-api.ts";
import type { WorkerPool } from "./pool.ts";
import { cancelled, onDeadline, timedOut } from "./stopping.ts";

export class Slots {
  private readonly outboxes = new Map<string, Outbox>();
  private readonly changed = new Signal();
  /** For each slot under way, how to end it with an error. */
  private readonly interruptions = new Set<(error: Error) => void>();
  private closure: Error | undefined;

  constructor(
    private readonly pool: WorkerPool,
    private readonly network: Network,
  ) {}

  async run(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome> {
    if (this.closure) throw this.closure;
    const { queryId, slot, stages, settings } = work;
    const sending = stages.filter((stage) => stage.output.kind !== "spool" && workerIn(stage, slot) >= 0);
    const run = this.pool.start({
      settings,
      receiverCounts: new Map(sending.map((stage) => [stage.id, receiverCountOf(stage, stages)])),
      openInbox: (stageId, filters) => {
        const sender = stageOf(stages, stageId);
        const { output } = sender;
        const receiver = output.kind === "exchange" ? workerIn(stageOf(stages, output.receiverStageId), slot) : 0;
        return openInbox(
          { queryId, sender, receiver, filters, windowBytes: settings.windowBytes },
          this.network,
          this.pool.allowance,
        );
      },
      assign: (setup) => ({ kind: "slot", work, ...setup }),
    });
    const names = sending.map((stage) => nameOf({ queryId, stageId: stage.id, sender: workerIn(stage, slot) }));
    for (const [index, name] of names.entries()) this.outboxes.set(name, run.outboxes.get(sending[index].id) as Outbox);
    this.changed.raise();

    let interruption: Error | undefined;
    const interrupt = (error: Error) => {
      interruption ??= error;
      run.abort(error);
    };
    this.interruptions.add(interrupt);
    const cancel = () => run.abort(cancelled());
    const callOff = onDeadline(work.timeLeftMs, () => interrupt(timedOut(settings.timeoutMs)));
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    run.abortOnStop();

    const { outcome } = await run.finished;
    callOff();
    this.interruptions.delete(interrupt);
    signal.removeEventListener("abort", cancel);
    for (const name of names) this.outboxes.delete(name);
    return interruption ? { ...outcome, error: toErrorData(interruption) } : outcome;
  }

  /** Fails the slots under way, and any that come later, so that their brokers try elsewhere. */
  close(): void {
    const nodeId = this.network.selfId;
    this.closure = new SoleraError("unavailable", `${nodeId} is stopping.`, { nodeId });
    for (const interrupt of this.interruptions) interrupt(this.closure);
  }

  /** A receiver may be quicker than the broker's call to the sender, so the mailbox need not be there yet. */
  openMailbox({ key, filters, windowBytes }: MailboxRequest): MailboxStream {
    let isClosed = false;
    let stream: MailboxStream | undefined;
    const opened = this.changed.until(() => {
      stream = this.outboxes.get(nameOf(key))?.open(key.receiver, filters, windowBytes);
      if (!stream && isClosed) throw cancelled();
      return stream;
    });
    const header = opened.then((open) => open.header);
    // A reader that has given up never looks at the header.
    header.catch(() => {});
    return {
      header,
      next: async () => (await opened).next(),
      grant: (byteCount) => stream?.grant(byteCount),
      close: () => {
        isClosed = true;
        if (stream) stream.close();
        else this.changed.raise();
      },
    };
  }
}

type InboxRequest = Readonly<{
  queryId: string;
  sender: Stage;
  receiver: number;
  filters: readonly KeyFilter[];
  windowBytes: number;
}>;

/** Opens the mailboxes from all of a stage's workers to one receiver. */
export function openInbox(request: InboxRequest, network: Network, allowance: MailboxAllowance): Inbox {
  const { queryId, sender, receiver, filters } = request;
  const windowBytes = Math.min(request.windowBytes, Math.ceil(allowance.boxBytesMax / sender.workers.length));
  const streams = sender.workers.map(({ slot }, index) => {
    const key = { queryId, stageId: sender.id, sender: index, receiver };
    return network.openMailbox(slot.nodeId, { key, filters, windowBytes });
  });
  return new Inbox(streams, allowance);
}

function nameOf({ queryId, stageId, sender }: Omit<MailboxKey, "receiver">): string {
  return `${queryId}/${stageId}/${sender}`;
}
