// Waiting, on one thread, for some state to change.

export class Signal {
  private next: PromiseWithResolvers<void> | undefined;

  raise(): void {
    this.next?.resolve();
    this.next = undefined;
  }

  /** Asks `ready` now and after each change, until it gives something or throws. */
  async until<T>(ready: () => T | undefined): Promise<T> {
    while (true) {
      const result = ready();
      if (result !== undefined) return result;
      this.next ??= Promise.withResolvers();
      await this.next.promise;
    }
  }
}
