// Hands out runs of an arena's pages to any thread, and remembers whose they are.
import { IS_CHECKED, SHADOW_START } from "../kernels/checked.ts";
import { STATIC_BYTES } from "../kernels/families.ts";
import type { Shadow } from "./shadow.ts";

export const PAGE_BYTES = 2 ** 16;
export const PAGE_COUNT = 2 ** 16;

const FREE = 0;
const RESERVED = 1;
export const OWNER_COUNT = 2 ** 14;
/** What `pagesHeld` holds for an owner number that is not in use. */
const UNUSED = -1;
/** The checked build goes round this many pages, so that a freed one stays unused for a while. */
const QUARANTINE_PAGES = 256;

const Field = { lock: 0, lowestFree: 1, end: 2, pagesUsed: 3, takeCount: 4, pagesIdle: 5, count: 6 } as const;

/** Whom pages are charged to: usually one query. */
export type Owner = number;

export function createPageTable(): SharedArrayBuffer {
  const shared = new SharedArrayBuffer(4 * (Field.count + OWNER_COUNT) + 2 * PAGE_COUNT);
  const { fields, pagesHeld, owners } = viewsOf(shared);
  const staticPages = STATIC_BYTES / PAGE_BYTES;
  owners.fill(RESERVED, 0, staticPages);
  // Kernels read a little past the end of a vector.
  owners[PAGE_COUNT - 1] = RESERVED;
  if (IS_CHECKED) owners.fill(RESERVED, SHADOW_START / PAGE_BYTES);
  fields[Field.lowestFree] = staticPages;
  fields[Field.end] = staticPages;
  pagesHeld.fill(UNUSED, RESERVED + 1);
  return shared;
}

function viewsOf(shared: SharedArrayBuffer) {
  return {
    fields: new Int32Array(shared, 0, Field.count),
    pagesHeld: new Int32Array(shared, 4 * Field.count, OWNER_COUNT),
    owners: new Uint16Array(shared, 4 * (Field.count + OWNER_COUNT)),
  };
}

export class PageTable {
  private readonly fields: Int32Array;
  private readonly pagesHeld: Int32Array;
  private readonly owners: Uint16Array;

  constructor(
    shared: SharedArrayBuffer,
    readonly shadow?: Shadow,
  ) {
    const views = viewsOf(shared);
    this.fields = views.fields;
    this.pagesHeld = views.pagesHeld;
    this.owners = views.owners;
  }

  get bytesUsed(): number {
    return this.fields[Field.pagesUsed] * PAGE_BYTES;
  }

  /** Of the bytes in use, those that are only kept for later queries. */
  get bytesIdle(): number {
    return this.fields[Field.pagesIdle] * PAGE_BYTES;
  }

  /** An owner must not take or give pages, or be closed, while it is idle. */
  setIdle(owner: Owner, isIdle: boolean): void {
    Atomics.add(this.fields, Field.pagesIdle, isIdle ? this.pagesHeld[owner] : -this.pagesHeld[owner]);
  }

  bytesHeldBy(owner: Owner): number {
    return this.pagesHeld[owner] * PAGE_BYTES;
  }

  openOwners(): Owner[] {
    const open: Owner[] = [];
    for (let owner = 0; owner < OWNER_COUNT; owner++) if (this.pagesHeld[owner] > 0) open.push(owner);
    return open;
  }

  /** Nothing when every owner number is in use. */
  openOwner(): Owner | undefined {
    return this.locked(() => {
      const owner = this.pagesHeld.indexOf(UNUSED);
      if (owner < 0) return undefined;
      this.pagesHeld[owner] = 0;
      return owner;
    });
  }

  /** Frees all that `owner` still holds. */
  closeOwner(owner: Owner): void {
    this.locked(() => {
      for (let page = 0; this.pagesHeld[owner] > 0; ) {
        const first = this.owners.indexOf(owner, page);
        for (page = first; this.owners[page] === owner; ) page++;
        this.markFree(owner, first, page - first);
      }
      this.pagesHeld[owner] = UNUSED;
    });
  }

  /** The first page of the lowest free run, whose memory is the likeliest to be warm. Nothing if there is none. */
  take(owner: Owner, count: number): number | undefined {
    return this.locked(() => {
      const first = this.findRun(count);
      if (first === undefined) return undefined;
      this.owners.fill(owner, first, first + count);
      this.pagesHeld[owner] += count;
      this.fields[Field.pagesUsed] += count;
      this.fields[Field.takeCount]++;
      this.fields[Field.end] = Math.max(this.fields[Field.end], first + count);
      if (this.shadow) this.fields[Field.lowestFree] = (first + count) % QUARANTINE_PAGES;
      return first;
    });
  }

  give(owner: Owner, first: number, count: number): void {
    this.locked(() => this.markFree(owner, first, count));
  }

  /** Changes whenever pages are taken. */
  get activity(): number {
    return this.fields[Field.takeCount];
  }

  /** Calls `discard` for each run of free pages below the highest that has been used. */
  discardFree(discard: (first: number, count: number) => void): void {
    this.locked(() => {
      const end = this.fields[Field.end];
      for (let first = this.owners.indexOf(FREE); first >= 0 && first < end; ) {
        let next = first + 1;
        while (next < end && this.owners[next] === FREE) next++;
        discard(first, next - first);
        if (next === end) this.fields[Field.end] = first;
        first = this.owners.indexOf(FREE, next);
      }
    });
  }

  private findRun(count: number): number | undefined {
    let first = this.owners.indexOf(FREE, this.fields[Field.lowestFree]);
    if (first >= 0) this.fields[Field.lowestFree] = first;
    while (first >= 0) {
      let end = first + 1;
      while (end < first + count && this.owners[end] === FREE) end++;
      if (end === first + count) return first;
      first = this.owners.indexOf(FREE, end);
    }
    return undefined;
  }

  private markFree(owner: Owner, first: number, count: number): void {
    this.owners.fill(FREE, first, first + count);
    this.pagesHeld[owner] -= count;
    this.fields[Field.pagesUsed] -= count;
    if (this.shadow) this.shadow.close(first * PAGE_BYTES, count * PAGE_BYTES);
    else this.fields[Field.lowestFree] = Math.min(this.fields[Field.lowestFree], first);
  }

  /** The lock is held for well under a microsecond, so waiters spin before they sleep. */
  private locked<T>(action: () => T): T {
    for (let attempt = 1; Atomics.compareExchange(this.fields, Field.lock, 0, 1) !== 0; attempt++) {
      if (attempt % 1024 === 0) Atomics.wait(this.fields, Field.lock, 1, 0.05);
    }
    try {
      return action();
    } finally {
      Atomics.store(this.fields, Field.lock, 0);
    }
  }
}
