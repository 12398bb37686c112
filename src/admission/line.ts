// Queries that take turns at something limited, first come, first served.

/** Room can also come from a changed setting or from freed memory, and nothing announces those. */
const RECHECK_MS = 10;

type Waiter = Readonly<{ cost: number; enter(): void }>;

export class Line {
  /** The cost of those that are in. */
  taken = 0;
  private readonly waiters = new Set<Waiter>();
  private recheck: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly hasRoom: (taken: number, cost: number) => boolean) {}

  get waitingCount(): number {
    return this.waiters.size;
  }

  wouldWait(cost: number): boolean {
    return this.waiters.size > 0 || !this.hasRoom(this.taken, cost);
  }

  /** Holds a place until `stay` aborts. Rejects with the reason of `patience` if that aborts before the turn comes. */
  enter(cost: number, stay: AbortSignal, patience = stay): Promise<void> {
    return new Promise((resolve, reject) => {
      patience.throwIfAborted();
      const enter = () => {
        this.hold(cost, stay);
        resolve();
      };
      const waiter = { cost, enter };
      patience.addEventListener("abort", () => {
        if (this.waiters.delete(waiter)) reject(patience.reason);
      });
      this.waiters.add(waiter);
      this.advance();
    });
  }

  /** Takes a place whether or not there is room. */
  hold(cost: number, stay: AbortSignal): void {
    if (stay.aborted) return;
    this.taken += cost;
    stay.addEventListener("abort", () => {
      this.taken -= cost;
      this.advance();
    });
  }

  private advance(): void {
    clearTimeout(this.recheck);
    for (const waiter of this.waiters) {
      if (!this.hasRoom(this.taken, waiter.cost)) break;
      this.waiters.delete(waiter);
      waiter.enter();
    }
    if (this.waiters.size > 0) this.recheck = setTimeout(() => this.advance(), RECHECK_MS);
  }
}
