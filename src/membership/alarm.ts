// Lets loops sleep until something happens or some time has passed.

export class Alarm {
  private readonly sleepers = new Set<() => void>();

  ring(): void {
    for (const wake of [...this.sleepers]) wake();
  }

  sleep(longestMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, longestMs);
      this.sleepers.add(wake);
    });
  }

  /** Checks at each ring, and every `pollMs`. Says whether it came true before `signal` aborted. */
  async until(isTrue: () => boolean, signal: AbortSignal, pollMs = 100): Promise<boolean> {
    while (!isTrue()) {
      if (signal.aborted) return false;
      await this.sleep(pollMs);
    }
    return true;
  }
}
