// A mailbox carries a stage's output from the worker threads to the main thread, in numbered parts that the
// receiver puts back in order. Byte credits in shared memory bound what is on its way or waiting to be read.

/** All that a sender needs. It can be posted. */
export type MailboxAddress = Readonly<{ id: number; credits: Int32Array }>;

export const Credit = {
  /** Sent and not yet read, in KiB. */
  outstanding: 0,
  /** Of that, how much the reader could take now. */
  readable: 1,
  /** The part that the reader is waiting on. */
  currentPart: 2,
  /** Changes with any of the others, so that senders have one thing to wait on. */
  version: 3,
  count: 4,
} as const;

export const WINDOW_KIB = 16 * 1024;

export type Chunk = Readonly<{ bytes: Uint8Array; rowCount: number }>;

export type Letter = Readonly<{ kind: "letter"; mailboxId: number; part: number; chunk?: Chunk; endsPart: boolean }>;

export function creditsFor({ bytes }: Chunk): number {
  return Math.ceil(bytes.length / 1024);
}
