// Hands an engine each version of the catalog, and keeps track of the oldest that its queries still read.
import type { CatalogSnapshot } from "../catalog/snapshot.ts";
import type { Progress } from "../catalog/store.ts";
import type { Engine } from "../schedule/engine-api.ts";
import type { Membership } from "./membership.ts";

export class Publisher {
  private applied = 0;
  private released = 0;
  private isDue = false;

  constructor(
    private readonly membership: Membership,
    private readonly engine: Pick<Engine, "publish">,
    private readonly snapshot: () => CatalogSnapshot,
  ) {
    membership.catalog.onChange(() => {
      // Changes that arrive together make one snapshot.
      if (!this.isDue) setImmediate(() => this.publish());
      this.isDue = true;
    });
    this.publish();
  }

  progress(): Progress {
    return { applied: this.applied, released: this.released };
  }

  private async publish(): Promise<void> {
    const { version } = this.membership.catalog;
    this.isDue = false;
    const olderQueriesEnded = this.engine.publish(this.snapshot());
    this.applied = version;
    this.released = Math.min(this.released, version);
    this.membership.beatNow();
    await olderQueriesEnded;
    this.released = Math.min(Math.max(this.released, version), this.applied);
    this.membership.beatNow();
  }
}
