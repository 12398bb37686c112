// The server role in a cluster: an engine over the replicas that the catalog assigns to it.
import { join } from "node:path";
import { Kind } from "../catalog/copy.ts";
import { membersOf, placementsOf, stateOf } from "../catalog/members.ts";
import type { Chunks, SegmentStore } from "../catalog/segment-store.ts";
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { CatalogClient, Controllers } from "../membership/controllers.ts";
import type { Membership } from "../membership/membership.ts";
import type { FileName } from "../membership/wire.ts";
import type { Engine } from "../schedule/engine-api.ts";
import { Replicas } from "./replicas.ts";

const RELEASE_MS = 250;
const WARM_UP_MS = 10_000;
/** A fetch is given up after this long, and a millisecond for each kilobyte. */
const FETCH_MS = 10_000;

type ServerParts = Readonly<{
  id: string;
  folder: string;
  /** Without it, or when it fails, files come through a controller. */
  store?: SegmentStore;
  controllers: Controllers;
  membership: Membership;
  engine: Engine;
  warn(sentence: string): void;
}>;

export class ClusterServer {
  readonly replicas: Replicas;
  /** The engine as other nodes call it. */
  readonly stages: Pick<Engine, "runSlot" | "openMailbox">;
  private readonly timer: NodeJS.Timeout;

  constructor(private readonly parts: ServerParts) {
    const { id, folder, membership, engine, warn } = parts;
    this.replicas = new Replicas(folder, {
      selfId: id,
      catalog: membership.catalog,
      sourcesOf: (file, signal) => this.sourcesOf(file, signal),
      onChange: () => membership.beatNow(),
      onDrop: () => engine.publish(this.holdings()),
      warn,
    });
    this.stages = {
      openMailbox: (request) => engine.openMailbox(request),
      runSlot: async (work, signal) => {
        const outcome = await engine.runSlot(work, signal);
        const { error } = outcome;
        const name = error?.code === "damagedSegment" ? this.replicas.repair(error.message) : undefined;
        if (!error || !name) return outcome;
        // The reader's advice, to restore or delete the segment, is not for a mere copy.
        const message = `The copy of ${name} on ${id} is damaged, and is being fetched again. Try again soon.`;
        return { ...outcome, error: { ...error, message } };
      },
    };
    this.timer = setInterval(() => this.replicas.release(membership.releasedVersion), RELEASE_MS);
  }

  /** Resolves once brokers route to all of its segments, or after a while if there is much to fetch. */
  async warmUp(signal: AbortSignal): Promise<void> {
    const { membership } = this.parts;
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(WARM_UP_MS)]);
    // A stream always has a newer file on its way, so only those of this moment are waited for.
    const { catalog } = membership;
    const names = new Set(
      catalog.tablesWith(Kind.placements).flatMap((table) => [...placementsOf(catalog, table).keys()]),
    );
    await membership.news.until(() => this.replicas.isCompleteIn(names), deadline);
    await membership.settle(deadline);
  }

  /** Resolves once others serve its segments, as far as they can, and no query can be running here. */
  async drain(deadline: AbortSignal): Promise<void> {
    const { membership, engine } = this.parts;
    await membership.become("draining", deadline);
    await membership.news.until(() => membership.isCutOff || this.isRelieved(), deadline);
    await membership.leave(deadline);
    let isIdle = false;
    engine.publish(this.holdings()).then(() => {
      isIdle = true;
      membership.news.ring();
    });
    await membership.news.until(() => isIdle, deadline);
  }

  close(): void {
    clearInterval(this.timer);
    this.replicas.close();
  }

  private isRelieved(): boolean {
    const { catalog } = this.parts.membership;
    const live = membersOf(catalog).filter(({ role, state }) => role === "server" && state === "live");
    const liveTags = new Set(live.flatMap(({ tags }) => tags));
    return this.replicas.files().every(({ table, name }) => {
      if (!catalog.document(Kind.segments(table), name)) return true;
      const { loaded = [] } = placementsOf(catalog, table).get(name) ?? {};
      const hasHeirs = liveTags.has(catalog.table(table).config.layout.routing.serverTag);
      return !hasHeirs || loaded.some((id) => stateOf(catalog, id) === "live");
    });
  }

  /** Plans bring their own tables. This only tells the engine's threads which files to keep open. */
  private holdings(): CatalogSnapshot {
    const segments = Array.from(this.replicas.held, (name) => ({
      name,
      path: join(this.parts.folder, name),
      rowCount: 0,
    }));
    const table = { name: "", columns: [], rowCount: 0, segments, primaryKey: [], isDimension: false };
    return { tables: new Map([[table.name, table]]) };
  }

  private *sourcesOf(file: FileName, closed: AbortSignal): Iterable<Chunks> {
    const { store, controllers, membership } = this.parts;
    const byteLength = placementsOf(membership.catalog, file.table).get(file.name)?.byteLength ?? 0;
    const limited = () => AbortSignal.any([closed, AbortSignal.timeout(FETCH_MS + Math.ceil(byteLength / 1000))]);
    if (store) yield store.read(file.name, limited());
    for (const controller of controllers.all()) yield chunksFrom(controller, file, limited());
  }
}

async function* chunksFrom(controller: CatalogClient, file: FileName, signal: AbortSignal): Chunks {
  for await (const { chunk } of controller.readSegment({ file }, { signal })) yield chunk;
}
