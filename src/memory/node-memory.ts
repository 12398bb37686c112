// The memory budget of a whole node. When queries together come near it, the largest is told to end.
import { OWNER_COUNT, type Owner, PAGE_BYTES, PAGE_COUNT, type PageTable } from "./pages.ts";

export const ARENA_BYTES = PAGE_BYTES * PAGE_COUNT;

/** Parts of the budget. The last eighth is for the other queries while an evicted one lets go. */
const Share = { idle: 1 / 8, mailboxes: 1 / 2, oneQuery: 3 / 4, queueing: 4 / 5, evicting: 7 / 8 } as const;

/** What the threads of a node share. It can be posted. */
export type NodeMemoryHandle = Readonly<{
  bytesMax: number;
  alarm: Int32Array;
  mailboxBytes: Float64Array;
  evictions: readonly Uint8Array[];
}>;

export function createNodeMemory(bytesMax: number, arenaCount: number): NodeMemoryHandle {
  return {
    bytesMax: Math.min(bytesMax, arenaCount * ARENA_BYTES),
    alarm: new Int32Array(new SharedArrayBuffer(4)),
    mailboxBytes: new Float64Array(new SharedArrayBuffer(8)),
    evictions: Array.from({ length: arenaCount }, () => new Uint8Array(new SharedArrayBuffer(OWNER_COUNT))),
  };
}

type Holder = Readonly<{ pages: PageTable; owner: Owner; bytes: number }>;

export class NodeMemory {
  constructor(
    private readonly handle: NodeMemoryHandle,
    private readonly tables: readonly PageTable[],
  ) {}

  get bytesUsed(): number {
    return bytesUsedIn(this.tables) + this.mailboxBytes;
  }

  /** Rows between stages, or on their way to a client. They lie outside the arenas, and only the main thread counts them. */
  get mailboxBytes(): number {
    return this.handle.mailboxBytes[0];
  }

  set mailboxBytes(bytes: number) {
    this.handle.mailboxBytes[0] = bytes;
  }

  get mailboxBytesMax(): number {
    return Share.mailboxes * this.handle.bytesMax;
  }

  get bytesIdle(): number {
    return this.tables.reduce((total, { bytesIdle }) => total + bytesIdle, 0);
  }

  /** What is kept for later queries has outgrown its share. Nothing can evict it, so its keepers must let go. */
  get keepsTooMuch(): boolean {
    return this.bytesIdle > Share.idle * this.handle.bytesMax;
  }

  get queryBytesMax(): number {
    return Math.floor(Share.oneQuery * this.handle.bytesMax);
  }

  /** New queries should wait. */
  get isUnderPressure(): boolean {
    return this.bytesUsed > Share.queueing * this.handle.bytesMax;
  }

  /** Says whether an owner may take more. That may mean the end of a larger query, or of its own. */
  makeRoom(pages: PageTable, owner: Owner, byteLength: number): boolean {
    const asker = { pages, owner, bytes: pages.bytesHeldBy(owner) + byteLength };
    return (
      this.makeRoomIn([pages], ARENA_BYTES, asker, byteLength) &&
      this.makeRoomIn(this.tables, this.handle.bytesMax - this.mailboxBytes, asker, byteLength) &&
      !this.isEvicted(pages, owner)
    );
  }

  isEvicted(pages: PageTable, owner: Owner): boolean {
    return this.evictionsIn(pages)[owner] === 1;
  }

  /** For an owner number that passes to a new query. */
  forget(pages: PageTable, owner: Owner): void {
    this.evictionsIn(pages)[owner] = 0;
  }

  /** Calls `listener` soon after each eviction, whichever thread has made it. */
  async watch(listener: () => void): Promise<never> {
    const { alarm } = this.handle;
    while (true) {
      const seen = Atomics.load(alarm, 0);
      listener();
      await Atomics.waitAsync(alarm, 0, seen).value;
    }
  }

  private makeRoomIn(tables: readonly PageTable[], bytesMax: number, asker: Holder, byteLength: number): boolean {
    const wanted = bytesUsedIn(tables) + byteLength;
    if (wanted <= Share.evicting * bytesMax) return true;
    if (this.isEvicted(asker.pages, asker.owner)) return false;
    const holders = tables.flatMap((pages) =>
      pages.openOwners().map((owner) => ({ pages, owner, bytes: pages.bytesHeldBy(owner) })),
    );
    const staying = holders.filter(({ pages, owner }) => !this.isEvicted(pages, owner));
    if (staying.reduce((total, { bytes }) => total + bytes, byteLength) > Share.evicting * bytesMax) {
      this.evict(staying.reduce((largest, holder) => (holder.bytes > largest.bytes ? holder : largest), asker));
    }
    return wanted <= bytesMax;
  }

  private evict({ pages, owner }: Holder): void {
    this.evictionsIn(pages)[owner] = 1;
    Atomics.add(this.handle.alarm, 0, 1);
    Atomics.notify(this.handle.alarm, 0);
  }

  private evictionsIn(pages: PageTable): Uint8Array {
    return this.handle.evictions[this.tables.indexOf(pages)];
  }
}

function bytesUsedIn(tables: readonly PageTable[]): number {
  return tables.reduce((total, { bytesUsed }) => total + bytesUsed, 0);
}

/** Of the node whose worker this thread is. Any other thread is bound only by its arena. */
export let nodeMemory: NodeMemory | undefined;

export function joinNode(memory: NodeMemory): void {
  nodeMemory = memory;
}
