// What the main thread and a loading thread share while a piece is read.
import type { Layout, Piece, Source } from "./formats/format.ts";

export type Reading = Readonly<{
  source: Source;
  layout: Layout;
  piece: Piece;
  /** Shared with the main thread: the bytes read so far, and a flag that asks the task to stop. */
  signals: BigInt64Array;
}>;

export const Signal = { bytesRead: 0, stop: 1 } as const;
