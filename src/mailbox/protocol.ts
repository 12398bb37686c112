// A mailbox carries one stage worker's rows to one worker of the next stage, or to the broker.
// The receiver opens it and says which keys it wants; the sender then starts, gives a header, and streams chunks
// for as long as it has byte credits. Nodes speak this over Connect, and within a process it is plain calls.
import type { Bounds } from "../columns/vector.ts";
import type { ColumnId } from "../plan/expression.ts";

/** `sender` and `receiver` number the workers of their stages. */
export type MailboxKey = Readonly<{ queryId: string; stageId: number; sender: number; receiver: number }>;

/** A runtime filter with its bitmap copied out of the arena. */
export type KeyFilter = Readonly<{
  columnId: ColumnId;
  keyCount: number;
  bounds?: Bounds;
  bitmap?: Readonly<{ bits: Uint8Array; bitCount: number; first?: bigint }>;
}>;

export type MailboxRequest = Readonly<{ key: MailboxKey; filters: readonly KeyFilter[]; windowBytes: number }>;

/** What a sender knows of its rows before it sends any. */
export type Header = Readonly<{
  columns: readonly Readonly<{ nullable: boolean; bounds?: Bounds }>[];
  estimatedRows: number;
}>;

/** Whole batches in column layout, or for the broker whole encoded rows. Whoever takes a chunk owns its buffer. */
export type Chunk = Readonly<{ bytes: Uint8Array; rowCount: number }>;

/** `isLast` is set when that is already known, which spares a worker thread one more question. */
export type Delivery = Chunk & Readonly<{ isLast: boolean }>;

/** The receiver's end. If the sender fails or is lost, whatever is awaited rejects. */
export interface MailboxStream {
  readonly header: Promise<Header>;
  /** Nothing at the end. At most `windowBytes` that have not been granted again are sent, and one chunk more. */
  next(): Promise<Chunk | undefined>;
  grant(byteCount: number): void;
  /** Wants no more. A sender all of whose receivers have closed stops. */
  close(): void;
}

/** The state of one stage worker's outbox, in memory that its threads share with the main thread. */
export const Credit = {
  /** Written and not yet sent on, in KiB. */
  outstanding: 0,
  /** Of that, how much is next in order. */
  sendable: 1,
  /** 1 from when `outstanding` reaches the high water mark until it falls to the low one. */
  isPaused: 2,
  /** For ordered rows, the part whose turn it is. */
  currentPart: 3,
  /** 1 once every receiver has closed. */
  isClosed: 4,
  /** Changes with any of the others, so that writers have one thing to wait on. */
  version: 5,
  count: 6,
} as const;

/** All that a thread needs in order to write to an outbox. It can be posted. */
export type OutboxAddress = Readonly<{ id: number; credits: Int32Array; highWaterBytes: number }>;

/** `receiver` is missing for a chunk that goes to all. `part` is missing where order does not matter. */
export type Letter = Readonly<{
  kind: "letter";
  outboxId: number;
  items: readonly Readonly<{ chunk: Chunk; receiver?: number }>[];
  part?: number;
  endsPart: boolean;
}>;

export function creditsFor({ bytes }: Chunk): number {
  return Math.ceil(bytes.length / 1024);
}

/** Frees the buffer now. A thread's arenas count towards its heap, so its collector would let gigabytes pile up. */
export function discard(bytes: Uint8Array): void {
  (bytes.buffer as ArrayBuffer).transfer(0);
}
