// A broker's or server's place in a cluster: it follows the catalog, and sends heartbeats. While no controller
// answers, the node goes on with the copy that it has.
import { setTimeout as delay } from "node:timers/promises";
import { CatalogCopy, type Entry } from "../catalog/copy.ts";
import type { Member, MemberState } from "../catalog/members.ts";
import type { Progress } from "../catalog/store.ts";
import { SoleraError } from "../errors/errors.ts";
import { Alarm } from "./alarm.ts";
import type { CatalogClient, Controllers } from "./controllers.ts";
import { type FileReport, toNode } from "./wire.ts";

const HEARTBEAT_MS = 300;
/** Short, so that a node has moved to another controller before that one misses it. */
const HEARTBEAT_TIMEOUT_MS = 2000;
/** A controller that answers heartbeats may still take this long to read a large catalog. */
const FOLLOW_SILENCE_MS = 60_000;
const RETRY_MS = 100;
/** Heartbeats that come early are still this far apart. */
const HEARTBEAT_GAP_MS = 5;

/** What a role adds to its heartbeats. */
export type Duties = Readonly<{ progress?: () => Progress; files?: () => FileReport }>;

export class Membership {
  readonly catalog = new CatalogCopy();
  /** Rings at each change of the catalog, and at each answer to a heartbeat. */
  readonly news = new Alarm();
  /** No query on a live broker reads an older version. */
  releasedVersion = 0;
  /** New queries on every live broker see at least this version. */
  private appliedVersion = 0;
  private catalogId = "";
  private state: MemberState = "live";
  /** The last state that a controller took note of, and the version that shows it. */
  private noted?: Readonly<{ state: MemberState; version: number }>;
  private problem?: SoleraError;
  private failureCount = 0;
  private isHeartbeatDue = false;
  private readonly heartbeatAlarm = new Alarm();
  private readonly closed = new AbortController();

  constructor(
    private readonly controllers: Controllers,
    private readonly warn: (sentence: string) => void,
  ) {}

  /** No controller has answered, each in its turn. */
  get isCutOff(): boolean {
    return this.failureCount > this.controllers.all().length;
  }

  /** Resolves once it has a copy of the catalog. */
  async follow(signal: AbortSignal): Promise<void> {
    this.repeat((client, abandoned) => this.readChanges(client, abandoned));
    await this.reach(() => this.catalogId !== "", signal);
  }

  /** Resolves once its own copy of the catalog lists it. */
  async join(self: Omit<Member, "state">, duties: Duties, signal: AbortSignal): Promise<void> {
    this.repeat((client, abandoned) => this.sendHeartbeats(client, abandoned, self, duties));
    await this.reach(() => this.versionShowing("live") <= this.catalog.version, signal);
  }

  /** Resolves once every broker has the catalog as this node has it now. */
  async settle(signal: AbortSignal): Promise<void> {
    const { version } = this.catalog;
    this.beatNow();
    await this.news.until(() => this.appliedVersion >= version, signal);
  }

  /** There is something new to tell. */
  beatNow(): void {
    this.isHeartbeatDue = true;
    this.heartbeatAlarm.ring();
  }

  /** Resolves once the catalog has this node's new state. */
  async announce(state: MemberState, signal: AbortSignal): Promise<void> {
    this.state = state;
    this.beatNow();
    await this.news.until(() => this.isCutOff || this.noted?.state === state, signal);
  }

  /** Resolves once this node has the version with its new state, and no broker's query reads an older one. */
  async become(state: MemberState, signal: AbortSignal): Promise<void> {
    await this.announce(state, signal);
    const isKnown = () => this.versionShowing(state) <= Math.min(this.releasedVersion, this.catalog.version);
    await this.news.until(() => this.isCutOff || isKnown(), signal);
  }

  leave(signal: AbortSignal): Promise<void> {
    // Even with no time left, saying so spares the others a wait.
    return this.become("away", signal.aborted ? AbortSignal.timeout(HEARTBEAT_MS) : signal);
  }

  close(): void {
    this.closed.abort();
    this.controllers.moveOn();
  }

  private versionShowing(state: MemberState): number {
    return this.noted?.state === state ? this.noted.version : Number.POSITIVE_INFINITY;
  }

  private async reach(isReached: () => boolean, signal: AbortSignal): Promise<void> {
    await this.news.until(() => isReached() || this.problem?.code === "conflict", signal);
    if (isReached()) return;
    throw signal.aborted ? new SoleraError("cancelled", "The node was stopped before it joined.") : this.problem;
  }

  private async repeat(work: (client: CatalogClient, abandoned: AbortSignal) => Promise<void>): Promise<void> {
    while (!this.closed.signal.aborted) {
      await this.controllers.call(work).catch((error: SoleraError) => {
        if (this.closed.signal.aborted) return;
        if (!this.problem && error.code === "unavailable") this.warn(`${error.message} Trying again.`);
        this.problem = error;
        this.failureCount++;
      });
      await delay(RETRY_MS);
    }
  }

  private async readChanges(client: CatalogClient, abandoned: AbortSignal): Promise<void> {
    const silence = setTimeout(() => this.controllers.moveOn(), FOLLOW_SILENCE_MS);
    try {
      const known = { catalogId: this.catalogId, version: BigInt(this.catalog.version) };
      let entries: Entry[] = [];
      for await (const part of client.follow(known, { signal: abandoned })) {
        silence.refresh();
        entries.push(...part.documents);
        if (!part.isLast) continue;
        if (part.isWhole) this.releasedVersion = 0;
        this.catalogId = part.catalogId;
        if (part.isWhole || entries.length > 0) this.catalog.apply({ ...part, version: Number(part.version), entries });
        entries = [];
        this.news.ring();
      }
    } finally {
      clearTimeout(silence);
    }
  }

  private async sendHeartbeats(
    client: CatalogClient,
    signal: AbortSignal,
    self: Omit<Member, "state">,
    duties: Duties,
  ): Promise<void> {
    while (!signal.aborted) {
      const { state, catalogId, catalog } = this;
      const { applied, released } = duties.progress?.() ?? { applied: catalog.version, released: catalog.version };
      const versions = { catalogId, appliedVersion: BigInt(applied), releasedVersion: BigInt(released) };
      const request = { node: toNode({ ...self, state }), ...versions, ...duties.files?.() };
      this.isHeartbeatDue = false;
      const answer = await client.heartbeat(request, { signal, timeoutMs: HEARTBEAT_TIMEOUT_MS });
      if (this.noted?.state !== state) this.noted = { state, version: Number(answer.version) };
      this.releasedVersion = Number(answer.releasedVersion);
      this.appliedVersion = Number(answer.appliedVersion);
      this.problem = undefined;
      this.failureCount = 0;
      this.news.ring();
      await delay(HEARTBEAT_GAP_MS);
      if (!this.isHeartbeatDue) await this.heartbeatAlarm.sleep(HEARTBEAT_MS);
    }
  }
}
