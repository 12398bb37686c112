// The columns of one segment that one thread has opened for the scan kernels.
import type { Pointer, Shape } from "../../columns/vector.ts";
import { readingFrom } from "../../kernels/block-files.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { Segment, StoredColumn } from "../../storage/format.ts";

/** `list` has u32 row numbers, counted from `first`, where a block starts. It is 0 for all of that block's rows. */
export type Rows = Readonly<{ first: number; list: Pointer; count: number }>;

/** `room` is the kernels' `Column`. */
export type OpenColumn = Readonly<{ stored: StoredColumn; room: Pointer; directory: Pointer }>;

export class SegmentColumns {
  private readonly sources: StoredColumn[] = [];
  private readonly opened = new Map<string, OpenColumn | undefined>();

  /** `memory` lasts as long as the segment is being read. */
  constructor(
    readonly segment: Segment,
    readonly memory: Scratch,
  ) {}

  /** Nothing for a column that the segment lacks. */
  open(name: string, shape: Shape | undefined): OpenColumn | undefined {
    return this.opened.getOrInsertComputed(name, () => {
      const stored = this.segment.column(name, shape);
      if (!stored) return undefined;
      const { rowCount } = this.segment;
      const directory = this.memory.copyOf(stored.directory());
      const room = this.memory.allocate(kernels.scan.columnBytes(rowCount, stored.encoding.kind === "bytes" ? 0 : 8));
      kernels.scan.openColumn(room, this.sources.push(stored) - 1, directory, rowCount);
      return { stored, room, directory };
    });
  }

  /** Every kernel that reads blocks is called through this. */
  reading<Result>(callKernel: () => Result): Result {
    return readingFrom(this.sources, callKernel);
  }
}
