// A server's segment files. It fetches those that the catalog assigns to it, and drops the others once no query can
// still be sent here for them. They are only copies: whatever is missing or damaged is fetched again.
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type CatalogCopy, type Entry, Kind, tableOf } from "../catalog/copy.ts";
import { SqliteDatabase } from "../catalog/database.ts";
import { isOwnFile } from "../catalog/folder.ts";
import { type Placement, placementsOf } from "../catalog/members.ts";
import { type Chunks, checked, writeWhole } from "../catalog/segment-store.ts";
import type { FileName, FileReport } from "../membership/wire.ts";

const FETCHES_AT_ONCE = 3;
const RETRY_MS = 500;
/** A heartbeat must fit a controller's limit on a body, and be answered soon. The rest go in the next. */
const REPORTED_FILES_MAX = 2000;

type ReplicaOptions = Readonly<{
  selfId: string;
  catalog: CatalogCopy;
  /** The places to read a file from, to be tried in turn. */
  sourcesOf(file: FileName, signal: AbortSignal): Iterable<Chunks>;
  /** There is something to report. */
  onChange(): void;
  /** Files have been removed, and should no longer be kept open. */
  onDrop(): void;
  warn(sentence: string): void;
}>;

/** Where a server keeps its files, apart from those of a controller with the same data folder. */
export class ReplicaFolder {
  readonly path: string;
  /** A second server would drop this one's files. SQLite's lock ends with the process, however that ends. */
  private readonly lock: SqliteDatabase;

  constructor(dataFolder: string) {
    this.path = join(resolve(dataFolder), "replicas");
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    this.lock = new SqliteDatabase(this.path, "lock.sqlite");
  }

  close(): void {
    this.lock.close();
  }
}

export class Replicas {
  readonly held = new Set<string>();
  /** The table of each file that the catalog places here. */
  private readonly wanted = new Map<string, string>();
  /** For each file that is held but not wanted, the version since which that is so. */
  private readonly unwanted = new Map<string, number>();
  private readonly queued = new Set<string>();
  private readonly fetching = new Set<string>();
  private readonly warned = new Set<string>();
  /** The files of which the catalog may say other than is so. */
  private readonly doubtful = new Set<string>();
  private readonly closed = new AbortController();

  constructor(
    private readonly folder: string,
    private readonly options: ReplicaOptions,
  ) {
    const { catalog } = options;
    for (const name of readdirSync(folder).filter(isOwnFile)) {
      if (name.endsWith(".segment")) this.held.add(name);
      else rmSync(join(folder, name));
    }
    for (const name of this.held) this.unwanted.set(name, catalog.version);
    for (const table of catalog.tablesWith(Kind.placements)) {
      for (const name of placementsOf(catalog, table).keys()) this.review({ table, name });
    }
    catalog.onChange((entries) => this.follow(entries));
    this.fetchMore();
  }

  /** Of these files it holds all that it should, and the catalog says so. */
  isCompleteIn(names: ReadonlySet<string>): boolean {
    return [this.queued, this.fetching, this.doubtful].every((pending) => pending.isDisjointFrom(names));
  }

  report(): FileReport {
    const report: FileReport = { gained: [], lost: [] };
    for (const name of this.doubtful) {
      if (report.gained.length + report.lost.length === REPORTED_FILES_MAX) break;
      const table = this.wanted.get(name);
      const isListed = table && this.placementOf({ table, name })?.loaded.includes(this.options.selfId);
      if (!table || isListed === this.held.has(name)) this.doubtful.delete(name);
      else report[isListed ? "lost" : "gained"].push({ table, name });
    }
    return report;
  }

  /** Those that the catalog places here. */
  files(): FileName[] {
    return Array.from(this.wanted, ([name, table]) => ({ table, name }));
  }

  /** Drops the files that no query of `releasedVersion` or later reads here. */
  release(releasedVersion: number): void {
    const due = [...this.unwanted].filter(([, version]) => version <= releasedVersion);
    for (const [name] of due) this.drop(name);
    if (due.length > 0) this.options.onDrop();
  }

  /** Fetches again the file that an error's `message` names. Gives its name, if it is one of this server's. */
  repair(message: string): string | undefined {
    const name = [...this.wanted.keys()].find((candidate) => message.includes(candidate));
    if (name === undefined || !this.held.has(name)) return name;
    this.options.warn(`The segment file ${name} is damaged, and is being fetched again.`);
    this.drop(name);
    this.doubtful.add(name);
    this.queued.add(name);
    this.options.onDrop();
    this.options.onChange();
    this.fetchMore();
    return name;
  }

  close(): void {
    this.closed.abort();
  }

  private follow(entries: readonly Entry[]): void {
    for (const { kind, name } of entries) {
      const table = tableOf(kind, Kind.placements);
      if (table) this.review({ table, name });
    }
    this.fetchMore();
  }

  private review(file: FileName): void {
    const { selfId, catalog } = this.options;
    const { name } = file;
    const placement = this.placementOf(file);
    if (!placement || !(placement.assigned.includes(selfId) || placement.loaded.includes(selfId))) {
      if (this.wanted.delete(name) && this.held.has(name)) this.unwanted.set(name, catalog.version);
      return;
    }
    const isKept = this.unwanted.delete(name);
    if (isKept && statSync(this.pathOf(name), { throwIfNoEntry: false })?.size !== placement.byteLength)
      this.drop(name);
    this.wanted.set(name, file.table);
    this.doubtful.add(name);
    if (!this.held.has(name)) this.queued.add(name);
  }

  private drop(name: string): void {
    this.held.delete(name);
    this.unwanted.delete(name);
    rmSync(this.pathOf(name), { force: true });
  }

  private fetchMore(): void {
    for (const name of this.queued) {
      if (this.fetching.size >= FETCHES_AT_ONCE || this.closed.signal.aborted) return;
      if (this.fetching.has(name)) continue;
      this.queued.delete(name);
      const table = this.wanted.get(name);
      if (table && !this.held.has(name)) this.fetch({ table, name });
    }
  }

  private async fetch(file: FileName): Promise<void> {
    const { name } = file;
    this.fetching.add(name);
    try {
      await this.download(file);
      this.held.add(name);
      this.warned.delete(name);
      if (this.wanted.has(name)) this.doubtful.add(name);
      else this.unwanted.set(name, this.options.catalog.version);
      this.options.onChange();
    } catch (error) {
      if (this.closed.signal.aborted) return;
      if (this.wanted.has(name) && !this.warned.has(name)) {
        this.warned.add(name);
        this.options.warn(`The segment file ${name} cannot be fetched yet: ${(error as Error).message}`);
      }
      await delay(RETRY_MS);
      this.queued.add(name);
    }
    this.fetching.delete(name);
    this.fetchMore();
  }

  private async download(file: FileName): Promise<void> {
    let failure: unknown;
    for (const chunks of this.options.sourcesOf(file, this.closed.signal)) {
      try {
        return await writeWhole(this.pathOf(file.name), checked(chunks, file.name, this.placementOf(file)));
      } catch (error) {
        failure = error;
      }
    }
    throw failure;
  }

  private placementOf({ table, name }: FileName): Placement | undefined {
    return placementsOf(this.options.catalog, table).get(name);
  }

  private pathOf(name: string): string {
    return join(this.folder, name);
  }
}
