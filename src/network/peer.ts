// Another node at one address: the link to it, and the failure detector's view of it.
import { type Connection, transportTo } from "../rpc/client.ts";
import type { StartupSettings } from "../settings/settings.ts";
import { DELAY_MS_MAX } from "../settings/transport.ts";
import { Link } from "./link.ts";

export class Peer {
  private readonly connection: Connection;
  private current: Link | undefined;
  /** Links that have failed since it last answered. */
  private failureCount = 0;
  private probe: ReturnType<typeof setTimeout> | undefined;

  /** `isListed` says whether the catalog still has the node at this address. */
  constructor(
    readonly id: string,
    readonly url: string,
    private readonly settings: StartupSettings,
    private readonly isListed: () => boolean,
  ) {
    this.connection = transportTo(url, settings);
  }

  get isLost(): boolean {
    return this.failureCount > 0;
  }

  get isLinked(): boolean {
    return this.current !== undefined;
  }

  /** A new link begins with a heartbeat, so making one is also the probe. */
  link(): Link {
    this.current ??= new Link(this.id, this.connection, this.settings, {
      onAnswer: () => {
        this.failureCount = 0;
      },
      onEnd: (isFailure) => {
        this.current = undefined;
        // A probe may also end as idle, if this process has stalled. Nothing else would ever call the node again.
        if (isFailure || this.isLost) this.lose();
      },
    });
    return this.current;
  }

  close(): void {
    clearTimeout(this.probe);
    this.failureCount = 0;
    this.current?.close();
    this.connection.close();
  }

  private lose(): void {
    // The connection may look sound and lead nowhere.
    clearTimeout(this.probe);
    this.connection.close();
    const { failureDetector, probeDelayMs, probeDelayFactor, probeDelayGrowthsMax } = this.settings;
    if (failureDetector === "NO_OP") return;
    const delayMs = probeDelayMs * probeDelayFactor ** Math.min(this.failureCount++, probeDelayGrowthsMax);
    this.probe = setTimeout(() => this.probeIfListed(), Math.min(delayMs, DELAY_MS_MAX));
  }

  /** A node that the catalog has dropped starts afresh if it comes back. */
  private probeIfListed(): void {
    if (this.isListed()) this.link();
    else this.failureCount = 0;
  }
}
