// Takes a load's files to the store and the servers before they become segments, so that no query can see a segment
// that nobody serves. It also clears the store of the files that the catalog drops.
import { join } from "node:path";
import type { Catalog, Distributor } from "../catalog/catalog.ts";
import { type Entry, Kind, tableOf } from "../catalog/copy.ts";
import { placementsOf } from "../catalog/members.ts";
import { checked, checksumOf, type SegmentStore, writeWhole } from "../catalog/segment-store.ts";
import { claimedStore } from "../catalog/store-claim.ts";
import type { TableConfig } from "../catalog/table-config.ts";
import { SoleraError } from "../errors/errors.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { assign, isInPlace, type SegmentFile, serversOf } from "./assignments.ts";
import type { Coordinator } from "./coordinator.ts";

/** A load fails if no server has fetched any of its files for this long. */
const STALL_MS = 120_000;

export class ClusterDistributor implements Distributor {
  private readonly catalog: Catalog;

  constructor(
    private readonly coordinator: Coordinator,
    private readonly store: SegmentStore,
    private readonly warn: (sentence: string) => void,
  ) {
    this.catalog = coordinator.catalog;
    this.catalog.onChange((entries, isOwn) => this.removeDropped(isOwn ? entries : []));
  }

  serverCount(config: TableConfig): number {
    return config.isDimension ? 1 : Math.max(1, this.liveServers(config).length);
  }

  fetch(table: string, fileName: string, path: string): Promise<void> {
    const chunks = this.store.read(fileName, AbortSignal.timeout(STALL_MS));
    return writeWhole(path, checked(chunks, fileName, placementsOf(this.catalog, table).get(fileName)));
  }

  async distribute<Result>(config: TableConfig, written: readonly WrittenSegment[], commit: () => Result) {
    const { catalog } = this;
    const fileNames = written.map(({ fileName }) => fileName);
    let result: Result;
    try {
      const files: SegmentFile[] = [];
      for (const segment of written) files.push(await this.save(config, segment));
      await this.spread(config, files);
      result = commit();
    } catch (error) {
      await this.abandon(config.name, fileNames).catch(({ message }) => this.warn(message));
      throw error;
    } finally {
      if (this.store.location !== catalog.files.segments) catalog.files.removeSegments(fileNames);
    }
    await this.coordinator.settle();
    return result;
  }

  private async save(config: TableConfig, segment: WrittenSegment): Promise<SegmentFile> {
    this.checkHasServers(config);
    if ((claimedStore(this.catalog) ?? this.store.location) !== this.store.location) {
      throw new SoleraError(
        "conflict",
        "Another controller was started with another --store. Restart this one with it.",
      );
    }
    const path = join(this.catalog.files.segments, segment.fileName);
    const [checksum] = await Promise.all([checksumOf(path), this.store.put(segment.fileName, path)]);
    return { ...segment, checksum };
  }

  /** Resolves once the files are loaded on their servers, which it chooses again whenever one comes or goes. */
  private async spread(config: TableConfig, files: readonly SegmentFile[]): Promise<void> {
    const { catalog } = this;
    let placedOn = "";
    let progress = { loadedCount: 0, atMs: performance.now() };
    const isSpread = () => {
      this.checkHasServers(config);
      const servers = this.liveServers(config).join();
      if (servers !== placedOn) catalog.transaction(() => assign(catalog, config, files));
      placedOn = servers;
      const placements = files.map(({ fileName }) => placementsOf(catalog, config.name).get(fileName));
      const loadedCount = placements.reduce((count, placement) => count + (placement?.loaded.length ?? 0), 0);
      if (loadedCount !== progress.loadedCount) progress = { loadedCount, atMs: performance.now() };
      if (performance.now() > progress.atMs + STALL_MS) {
        throw new SoleraError("unavailable", `The servers of ${config.name} did not fetch its new segments.`);
      }
      return placements.every((placement) => placement && isInPlace(catalog, placement));
    };
    if (files.length > 0 && !(await this.coordinator.until(isSpread))) {
      throw new SoleraError("unavailable", "The controller is stopping.");
    }
  }

  /** A commit that reported a fault may stand all the same, so only the catalog can say what is left over. */
  private async abandon(table: string, fileNames: readonly string[]): Promise<void> {
    const { catalog } = this;
    const leftOver = catalog.transaction(() => {
      const unlisted = fileNames.filter((fileName) => !catalog.document(Kind.segments(table), fileName));
      for (const fileName of unlisted) catalog.putDocument(Kind.placements(table), fileName, undefined);
      return unlisted;
    });
    for (const fileName of leftOver) await this.store.remove(fileName);
  }

  /** Queries read the servers' copies, so the store's need not wait for them. */
  private async removeDropped(entries: readonly Entry[]): Promise<void> {
    const dropped = entries.filter(({ kind, name }) => {
      const table = tableOf(kind, Kind.placements) ?? tableOf(kind, Kind.segments);
      return table && ![Kind.placements, Kind.segments].some((kindOf) => this.catalog.document(kindOf(table), name));
    });
    for (const fileName of new Set(dropped.map(({ name }) => name))) {
      await this.store.remove(fileName).catch(({ message }) => this.warn(message));
    }
  }

  private liveServers(config: TableConfig): string[] {
    const { all, resting } = serversOf(this.catalog, config);
    return all.filter((id) => !resting.has(id));
  }

  private checkHasServers(config: TableConfig): void {
    if (this.liveServers(config).length > 0) return;
    const { serverTag } = config.layout.routing;
    throw new SoleraError("unavailable", `No live server has the tag ${serverTag}, so none can hold ${config.name}.`);
  }
}
