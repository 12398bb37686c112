// The part of a node's memory that its mailboxes hold. Past it, the one that holds the most fails its query.
import { SoleraError } from "../errors/errors.ts";
import type { NodeMemory } from "../memory/node-memory.ts";

/** One inbox or outbox is kept to this part of the allowance, so that it takes many stalled ones to fill it. */
const ONE_BOX_SHARE = 1 / 8;

/** `fail` gives up all that it holds. */
export type Box = Readonly<{ fail(error: Error): void }>;

export class MailboxAllowance {
  private readonly held = new Map<Box, number>();

  constructor(private readonly memory: Pick<NodeMemory, "mailboxBytes" | "mailboxBytesMax">) {}

  get boxBytesMax(): number {
    return Math.floor(ONE_BOX_SHARE * this.memory.mailboxBytesMax);
  }

  /** A negative count gives bytes back. */
  charge(box: Box, byteCount: number): void {
    const bytes = (this.held.get(box) ?? 0) + byteCount;
    if (bytes > 0) this.held.set(box, bytes);
    else this.held.delete(box);
    this.memory.mailboxBytes += byteCount;
  }

  enforce(): void {
    if (this.memory.mailboxBytes <= this.memory.mailboxBytesMax) return;
    const [largest] = this.held.entries().reduce((most, entry) => (entry[1] > most[1] ? entry : most));
    const message =
      "Rows that wait to be read have filled the node's memory, and this query had the most. " +
      "Read results sooner, run fewer queries at once, or raise solera.node.max.memory.bytes.";
    largest.fail(new SoleraError("resourceLimit", message));
  }
}
