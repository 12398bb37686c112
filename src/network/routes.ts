// Serves StageService: runs the slots that other nodes dispatch here, and sends them this node's mailboxes.
import { basename, join } from "node:path";
import { SoleraError, toErrorData } from "../errors/errors.ts";
import { mailboxGauges } from "../mailbox/gauges.ts";
import { discard, type MailboxStream } from "../mailbox/protocol.ts";
import type { Plan } from "../plan/plan.ts";
import { rewriteUp } from "../plan/rewrite.ts";
import {
  type Command,
  type Heartbeat,
  type LinkRequest,
  type OpenMailbox,
  StageService,
} from "../rpc/generated/solera/stage/v1/stage_pb.ts";
import type { Routes } from "../rpc/server.ts";
import type { Engine, SlotWork } from "../schedule/engine-api.ts";
import { fromOpenMailbox, type OutgoingEvent } from "./messages.ts";
import { seal, unseal } from "./sealed.ts";
import { SendQueue } from "./send-queue.ts";
import { Watchdog } from "./watchdog.ts";

/** A smaller chunk shares its write with other events, such as the end of its mailbox. */
const LARGE_BYTES = 2 ** 16;

type StageEngine = Pick<Engine, "runSlot" | "openMailbox">;

/** A node without a `segmentFolder` runs only stages that scan nothing. */
export function stageRoutes(engine: StageEngine, segmentFolder?: string): Routes {
  return (router) =>
    router.service(StageService, {
      link(requests, { signal }) {
        const lease = new Lease(engine, segmentFolder);
        signal.addEventListener("abort", () => lease.end());
        lease.obey(requests);
        return lease.events.batches((events) => ({ events }));
      },
    });
}

/** The callee's end of one Link call. All that the call has started ends with it. */
class Lease {
  readonly events = new SendQueue<OutgoingEvent>();
  private readonly slots = new Map<number, AbortController>();
  private readonly mailboxes = new Map<number, MailboxStream>();
  private watchdog: Watchdog | undefined;
  private hasEnded = false;

  constructor(
    private readonly engine: StageEngine,
    private readonly segmentFolder: string | undefined,
  ) {}

  async obey(requests: AsyncIterable<LinkRequest>): Promise<void> {
    try {
      for await (const { commands } of requests) {
        if (this.hasEnded) return;
        this.watchdog?.hear();
        for (const command of commands) this.accept(command);
      }
    } catch {
      // The call has broken, so there is nobody to tell.
    }
    this.end();
  }

  end(): void {
    this.hasEnded = true;
    this.watchdog?.stop();
    this.events.close();
    for (const slot of this.slots.values()) slot.abort();
    for (const mailbox of this.mailboxes.values()) mailbox.close();
  }

  private accept({ channel, action }: Command): void {
    switch (action.case) {
      case "heartbeat":
        this.renew(action.value);
        return;
      case "runSlot":
        this.conclude(channel, this.runSlot(channel, action.value.work));
        return;
      case "openMailbox":
        this.conclude(channel, this.sendMailbox(channel, action.value));
        return;
      case "grant":
        this.mailboxes.get(channel)?.grant(action.value.byteCount);
        return;
      case "cancel":
        this.slots.get(channel)?.abort();
        this.mailboxes.get(channel)?.close();
        return;
    }
  }

  private renew({ leaseMs, wantsAnswer }: Heartbeat): void {
    this.watchdog ??= new Watchdog(leaseMs, () => this.end());
    if (wantsAnswer) this.events.send({ report: { case: "alive", value: {} } });
  }

  private async conclude(channel: number, last: Promise<OutgoingEvent["report"]>): Promise<void> {
    const report = await last.catch((error) => ({ case: "failure" as const, value: seal(toErrorData(error)) }));
    this.slots.delete(channel);
    this.mailboxes.delete(channel);
    this.events.send({ channel, report });
  }

  private async runSlot(channel: number, encoded: string): Promise<OutgoingEvent["report"]> {
    const stopping = new AbortController();
    this.slots.set(channel, stopping);
    const outcome = await this.engine.runSlot(this.withOwnPaths(unseal(encoded)), stopping.signal);
    return { case: "outcome", value: seal(outcome) };
  }

  private async sendMailbox(channel: number, request: OpenMailbox): Promise<OutgoingEvent["report"]> {
    const mailbox = this.engine.openMailbox(fromOpenMailbox(request));
    this.mailboxes.set(channel, mailbox);
    this.events.send({ channel, report: { case: "header", value: seal(await mailbox.header) } });
    for (let chunk = await mailbox.next(); chunk; chunk = await mailbox.next()) {
      const event: OutgoingEvent = {
        channel,
        report: { case: "chunk", value: { data: chunk.bytes, rowCount: chunk.rowCount } },
      };
      if (chunk.bytes.length < LARGE_BYTES) this.events.send(event);
      else await this.sendLarge(event, chunk.bytes);
    }
    return { case: "end", value: {} };
  }

  /** With one large chunk of each mailbox in the queue, a small query never waits behind another's whole window. */
  private async sendLarge(event: OutgoingEvent, bytes: Uint8Array): Promise<void> {
    mailboxGauges.outboundBytes += bytes.length;
    await this.events.sendLarge(event);
    mailboxGauges.outboundBytes -= bytes.length;
    discard(bytes);
  }

  /** Only a file's name is taken from the caller, so a plan cannot reach outside the folder. */
  private withOwnPaths(work: SlotWork): SlotWork {
    const locate = (plan: Plan): Plan => {
      if (plan.kind !== "scan") return plan;
      const segments = plan.segments ?? work.catalog.tables.get(plan.table)?.segments ?? [];
      return { ...plan, segments: segments.map((segment) => ({ ...segment, path: this.pathOf(segment.path) })) };
    };
    const stages = work.stages.map((stage) => ({
      ...stage,
      workers: stage.workers.map((worker) => ({ ...worker, plan: rewriteUp(worker.plan, locate) })),
    }));
    return { ...work, stages };
  }

  private pathOf(given: string): string {
    if (this.segmentFolder === undefined) throw new SoleraError("unavailable", "This node holds no segments.");
    return join(this.segmentFolder, basename(given));
  }
}
