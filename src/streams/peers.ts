// Shares background work among the controllers of one catalog. While they disagree on who is alive, two may take the
// same work. That only wastes effort, since each commit checks that nobody has been first.
import { crc32 } from "node:zlib";
import type { Catalog } from "../catalog/catalog.ts";

const PREFIX = "Peer_";
const BEAT_MS = 500;

type Silence = Readonly<{ beats: number; ms: number }>;

export class Peers {
  private readonly id = PREFIX + crypto.randomUUID();
  private live = [this.id];
  private silences = new Map<string, Silence>();

  constructor(
    private readonly catalog: Catalog,
    private readonly silenceMs: number,
  ) {}

  /** A table's partitions go to the controllers in turn. */
  owns(table: string, partition = 0): boolean {
    return this.live[(crc32(table) + partition) % this.live.length] === this.id;
  }

  /** Shows that this controller is alive, and drops those that have gone silent. Gives the time until the next. */
  beat(): number {
    const { store } = this.catalog;
    store.saveHeartbeat(this.id, { applied: 0, released: 0 });
    const earlier = this.silences;
    this.silences = new Map();
    for (const { nodeId, beats } of store.heartbeats().filter(({ nodeId }) => nodeId.startsWith(PREFIX))) {
      const former = earlier.get(nodeId);
      const ms = former?.beats === beats ? former.ms + BEAT_MS : 0;
      if (ms > Math.max(this.silenceMs, 2 * BEAT_MS)) store.deleteHeartbeat(nodeId);
      else this.silences.set(nodeId, { beats, ms });
    }
    this.live = [...new Set([this.id, ...this.silences.keys()])].sort();
    return BEAT_MS;
  }
}
