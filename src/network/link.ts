// The caller's end of one Link call: the slots that this node runs on a peer, and the mailboxes that it reads there.
import { ConnectError, createClient, type Transport } from "@connectrpc/connect";
import { type ErrorData, fromErrorData, SoleraError } from "../errors/errors.ts";
import type { MailboxRequest, MailboxStream } from "../mailbox/protocol.ts";
import { type Event, StageService } from "../rpc/generated/solera/stage/v1/stage_pb.ts";
import type { SlotOutcome, SlotWork } from "../schedule/engine-api.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { detached, type OutgoingCommand, toOpenMailbox } from "./messages.ts";
import { RemoteMailbox } from "./remote-mailbox.ts";
import { seal, unseal } from "./sealed.ts";
import { SendQueue } from "./send-queue.ts";
import { Watchdog } from "./watchdog.ts";

/** A link that nothing has used for this long ends, so a cluster at rest sends no heartbeats. */
const IDLE_MS_MAX = 5000;

type LinkObserver = Readonly<{
  onAnswer(): void;
  /** Comes once, before those who use the link hear of it. */
  onEnd(isFailure: boolean): void;
}>;

const CANCEL = { case: "cancel", value: {} } as const;

export class Link {
  private readonly commands = new SendQueue<OutgoingCommand>();
  private readonly slots = new Map<number, PromiseWithResolvers<SlotOutcome>>();
  private readonly mailboxes = new Map<number, RemoteMailbox>();
  private readonly ending = new AbortController();
  private readonly watchdog: Watchdog;
  private lastChannel = 0;
  private lastUsedMs = performance.now();

  constructor(
    private readonly nodeId: string,
    transport: Transport,
    private readonly settings: StartupSettings,
    private readonly observer: LinkObserver,
  ) {
    const { silenceMsMax } = settings;
    const onSilence = () => this.detects && this.fail(`it has been silent for ${silenceMsMax} ms.`);
    this.watchdog = new Watchdog(silenceMsMax, onSilence, () => this.beat());
    this.beat();
    this.listen(transport);
  }

  async runSlot(work: SlotWork, signal: AbortSignal): Promise<SlotOutcome> {
    const channel = this.begin({ case: "runSlot", value: { work: seal(work) } });
    const outcome = Promise.withResolvers<SlotOutcome>();
    this.slots.set(channel, outcome);
    const cancel = () => this.commands.send({ channel, action: CANCEL });
    signal.addEventListener("abort", cancel);
    if (signal.aborted) cancel();
    try {
      return await outcome.promise;
    } finally {
      signal.removeEventListener("abort", cancel);
      this.slots.delete(channel);
    }
  }

  openMailbox(request: MailboxRequest): MailboxStream {
    const channel = this.begin({ case: "openMailbox", value: toOpenMailbox(request) });
    let owedBytes = 0;
    const mailbox = new RemoteMailbox({
      // A sender that is owed under a quarter of its window still has credit, so small grants can wait.
      grant: (byteCount) => {
        owedBytes += byteCount;
        if (owedBytes < request.windowBytes / 4) return;
        this.commands.send({ channel, action: { case: "grant", value: { byteCount: owedBytes } } });
        owedBytes = 0;
      },
      close: () => {
        this.mailboxes.delete(channel);
        this.commands.send({ channel, action: CANCEL });
      },
    });
    this.mailboxes.set(channel, mailbox);
    return mailbox;
  }

  close(): void {
    this.end("the connection to it was closed.", false);
  }

  private get detects(): boolean {
    return this.settings.failureDetector === "CONNECTION";
  }

  private begin(action: OutgoingCommand["action"]): number {
    this.lastUsedMs = performance.now();
    const channel = (this.lastChannel + 1) % 2 ** 32;
    this.lastChannel = channel;
    this.commands.send({ channel, action });
    return channel;
  }

  private beat(): void {
    if (this.slots.size + this.mailboxes.size > 0) this.lastUsedMs = performance.now();
    if (performance.now() - this.lastUsedMs > Math.max(IDLE_MS_MAX, 2 * this.settings.silenceMsMax)) this.close();
    const value = { leaseMs: 2 * this.settings.silenceMsMax, wantsAnswer: this.detects };
    this.commands.send({ action: { case: "heartbeat", value } });
  }

  private async listen(transport: Transport): Promise<void> {
    const requests = this.commands.batches((commands) => ({ commands }));
    try {
      for await (const { events } of createClient(StageService, transport).link(requests, this.ending)) {
        this.watchdog.hear();
        this.observer.onAnswer();
        for (const event of events) this.accept(event);
      }
      this.fail("it ended the call.");
    } catch (error) {
      this.fail(ConnectError.from(error).rawMessage);
    }
  }

  private accept({ channel, report }: Event): void {
    const mailbox = this.mailboxes.get(channel);
    switch (report.case) {
      case "outcome": {
        const outcome: SlotOutcome = unseal(report.value);
        this.slots.get(channel)?.resolve({ ...outcome, error: outcome.error && this.located(outcome.error) });
        return;
      }
      case "header":
        mailbox?.start(unseal(report.value));
        return;
      case "chunk":
        mailbox?.deliver({ bytes: detached(report.value.data), rowCount: report.value.rowCount });
        return;
      case "end":
      case "failure": {
        const failure = report.case === "failure" ? fromErrorData(this.located(unseal(report.value))) : undefined;
        this.mailboxes.delete(channel);
        mailbox?.end(failure);
        this.slots.get(channel)?.reject(failure);
        return;
      }
    }
  }

  /** An error keeps the first node that it came from, however many stages pass it on. */
  private located(error: ErrorData): ErrorData {
    return { ...error, details: { ...error.details, nodeId: error.details.nodeId ?? this.nodeId } };
  }

  private fail(reason: string): void {
    this.end(reason, true);
  }

  private end(reason: string, isFailure: boolean): void {
    if (this.ending.signal.aborted) return;
    this.ending.abort();
    this.watchdog.stop();
    this.commands.close();
    this.observer.onEnd(isFailure);
    const error = unavailable(this.nodeId, reason);
    for (const slot of this.slots.values()) slot.reject(error);
    for (const mailbox of this.mailboxes.values()) mailbox.end(error);
  }
}

export function unavailable(nodeId: string, reason: string): SoleraError {
  return new SoleraError("unavailable", `${nodeId} is unavailable: ${reason}`, { nodeId });
}
