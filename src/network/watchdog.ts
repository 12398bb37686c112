// Notices that the other end of a link has gone silent.

const TICKS_PER_LIMIT = 6;

/** It counts its own ticks and reads no clock, so time during which this process did not run is not held against a peer. */
export class Watchdog {
  private silentTicks = 0;
  private readonly timer: ReturnType<typeof setInterval>;

  /** `onSilence` comes at each tick from `limitMs` after the last `hear`. */
  constructor(limitMs: number, onSilence: () => void, onTick?: () => void) {
    this.timer = setInterval(() => {
      onTick?.();
      if (++this.silentTicks > TICKS_PER_LIMIT) onSilence();
    }, limitMs / TICKS_PER_LIMIT);
  }

  hear(): void {
    this.silentTicks = 0;
  }

  stop(): void {
    clearInterval(this.timer);
  }
}
