// A controller's watch over a cluster: it takes heartbeats, notices silence, and places segments after each change.
// Every controller does all of it, in transactions that change nothing when another has been first.
import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "../catalog/catalog.ts";
import { type Entry, Kind, tableOf } from "../catalog/copy.ts";
import { type Member, membersOf, placementsOf, stateOf } from "../catalog/members.ts";
import type { Progress } from "../catalog/store.ts";
import { Alarm } from "../membership/alarm.ts";
import type { FileReport } from "../membership/wire.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { assign, recordFiles } from "./assignments.ts";

/** Also how soon a controller sees what another has written. */
const TICK_MS = 50;
const TICKS_PER_ROLL_CALL = 5;
/** A file that is placed but has not become a segment by now belongs to a load that died. */
const ORPHAN_MS = 3_600_000;

type Silence = { beats: number; ms: number };

export class Coordinator {
  /** Rings at each change of the catalog and each heartbeat of a broker. */
  readonly news = new Alarm();
  readonly closed = new AbortController();
  /** Counted in roll calls and not by the clock: time in which this controller could not listen is not silence. */
  private readonly silences = new Map<string, Silence>();
  private readonly unplaced = new Set<string>();
  private orphans = new Set<string>();
  private readonly timers: NodeJS.Timeout[];
  private tickCount = 0;
  private lastProblem?: string;
  private brokerProgress?: Progress;

  constructor(
    readonly catalog: Catalog,
    private readonly settings: Pick<StartupSettings, "silenceMs" | "absenceMs">,
    private readonly warn: (sentence: string) => void,
  ) {
    this.doubtAllTables();
    catalog.onChange((entries) => this.notice(entries));
    this.timers = [
      setInterval(() => this.attempt(() => this.tick()), TICK_MS),
      setInterval(() => this.attempt(() => this.dropOrphans()), ORPHAN_MS),
    ];
  }

  heartbeat(member: Member, progress: Progress, files: FileReport): void {
    const { catalog } = this;
    catalog.store.saveHeartbeat(member.id, progress);
    catalog.refresh();
    const isAsListed = isDeepStrictEqual(catalog.document(Kind.node, member.id), member);
    if (!isAsListed || files.gained.length + files.lost.length > 0) {
      catalog.transaction(() => {
        catalog.putDocument(Kind.node, member.id, member);
        recordFiles(catalog, member.id, files);
      });
    }
    if (member.role !== "broker") return;
    this.brokerProgress = undefined;
    this.news.ring();
  }

  /** Of the broker that is furthest behind. */
  slowestBroker(): Progress {
    this.brokerProgress ??= this.readBrokerProgress();
    return this.brokerProgress;
  }

  /** Resolves once new queries on every live broker see the catalog as it is now. */
  async settle(): Promise<void> {
    const { version } = this.catalog;
    // If the catalog's database is lost just now, the change stands all the same.
    await this.until(() => this.slowestBroker().applied >= version).catch(() => {});
  }

  until(isTrue: () => boolean): Promise<boolean> {
    return this.news.until(isTrue, this.closed.signal, TICK_MS);
  }

  close(): void {
    for (const timer of this.timers) clearInterval(timer);
    this.closed.abort();
    this.news.ring();
  }

  private readBrokerProgress(): Progress {
    const { version, store } = this.catalog;
    const heartbeats = new Map(store.heartbeats().map((heartbeat) => [heartbeat.nodeId, heartbeat]));
    const brokers = membersOf(this.catalog).filter(({ role, state }) => role === "broker" && state !== "away");
    const least = (measure: keyof Progress) =>
      Math.min(version, ...brokers.map(({ id }) => heartbeats.get(id)?.[measure] ?? 0));
    return { applied: least("applied"), released: least("released") };
  }

  private notice(entries: readonly Entry[]): void {
    if (entries.some(({ kind }) => kind === Kind.node || kind === Kind.tags)) this.doubtAllTables();
    for (const { kind, name } of entries) {
      const table = kind === Kind.table ? name : tableOf(kind, Kind.segments);
      if (table) this.unplaced.add(table);
    }
    this.brokerProgress = undefined;
    this.news.ring();
  }

  private doubtAllTables(): void {
    for (const table of this.catalog.documents(Kind.table).keys()) this.unplaced.add(table);
  }

  private attempt(work: () => void): void {
    try {
      work();
      this.lastProblem = undefined;
    } catch (error) {
      const { message } = error as Error;
      if (message !== this.lastProblem) this.warn(message);
      this.lastProblem = message;
    }
  }

  private tick(): void {
    const { catalog } = this;
    if (catalog.store.database.isShared) {
      catalog.refresh();
      this.brokerProgress = undefined;
    }
    if (++this.tickCount % TICKS_PER_ROLL_CALL === 0) this.callRoll();
    const endMs = performance.now() + TICK_MS;
    for (const name of this.unplaced) {
      if (performance.now() > endMs) return;
      catalog.transaction(() => catalog.hasTable(name) && assign(catalog, catalog.table(name).config));
      this.unplaced.delete(name);
    }
  }

  private callRoll(): void {
    const { catalog, settings } = this;
    const counts = new Map(catalog.store.heartbeats().map(({ nodeId, beats }) => [nodeId, beats]));
    for (const [id, member] of [...catalog.documents<Member>(Kind.node)]) {
      const beats = counts.get(id) ?? 0;
      const former = this.silences.get(id);
      const ms = former?.beats === beats ? former.ms + TICK_MS * TICKS_PER_ROLL_CALL : 0;
      this.silences.set(id, { beats, ms });
      if (ms < settings.silenceMs) continue;
      if (member.state !== "away") {
        this.warn(`${id} has been silent for ${ms} ms, and gets no more queries.`);
        catalog.putDocument(Kind.node, id, { ...member, state: "away" });
      } else if (ms >= settings.silenceMs + settings.absenceMs) {
        this.forget(id);
      }
    }
  }

  /** Gives up on a node that is away, so that its segments go to others. */
  forget(id: string): void {
    const { catalog } = this;
    catalog.transaction(() => {
      if (stateOf(catalog, id) !== "away") return;
      catalog.putDocument(Kind.node, id, undefined);
      catalog.store.deleteHeartbeat(id);
    });
    this.silences.delete(id);
  }

  private dropOrphans(): void {
    const { catalog } = this;
    const earlier = this.orphans;
    this.orphans = new Set();
    catalog.transaction(() => {
      for (const table of catalog.tablesWith(Kind.placements)) {
        for (const fileName of [...placementsOf(catalog, table).keys()]) {
          if (catalog.document(Kind.segments(table), fileName)) continue;
          if (earlier.has(fileName)) catalog.putDocument(Kind.placements(table), fileName, undefined);
          else this.orphans.add(fileName);
        }
      }
    });
  }
}
