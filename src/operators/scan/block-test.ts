// One condition, restated for one segment and tested on its blocks.
import { intersect, sizeOf } from "../../columns/bounds.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { bitmapBytes, type KeyBitmap } from "../runtime-filter.ts";
import type { Block, Piece } from "./blocks.ts";
import type { ColumnReader } from "./column-reader.ts";
import type { Condition } from "./conditions.ts";
import { storedRange } from "./stored-range.ts";

export type Verdict = "none" | "some" | "all";

const VERDICTS: readonly Verdict[] = ["none", "some", "all"];

export class BlockTest {
  /** In the segment's stored integers, as is `set`. */
  readonly range: Bounds;
  readonly set: Required<KeyBitmap> | undefined;

  constructor(
    readonly condition: Condition,
    readonly reader: ColumnReader,
    memory: Scratch,
  ) {
    const { column, factor, codeMap } = reader;
    this.range = storedRange(condition.bounds, column.encoding, factor, codeMap);
    const { set } = condition;
    this.set = set && codeMap !== 0 ? inOwnCodes(set, this.range, codeMap, memory) : set;
    if (this.set)
      this.range = intersect(this.range, { min: this.set.first, max: this.set.first + BigInt(this.set.bitCount - 1) });
  }

  /** How many of the block's rows pass, without reading it. */
  judge(block: Block): Verdict {
    const { blocks } = this.reader;
    const nullCount = blocks.nullCount(block);
    const verdict = nullCount === block.rowCount ? "none" : this.judgeValues(block);
    if (this.set && verdict !== "none") {
      const { bits, first, bitCount } = this.set;
      return kernels.scan.mayMeetSet(blocks.entryOf(block), bits, first, bitCount) ? "some" : "none";
    }
    return verdict === "all" && nullCount > 0 ? "some" : verdict;
  }

  /** Clears the mask of each row that fails. The block's verdict must be "some". */
  mask(block: Block, mask: Pointer, scratch: Scratch): void {
    const { blocks } = this.reader;
    const { rowCount } = block;
    const validity = this.reader.validity({ pieces: [{ block, rows: 0, count: rowCount }], count: rowCount, scratch });
    if (validity !== 0) kernels.filter.both(mask, validity, rowCount, mask);
    if (this.set) {
      const { bits, first, bitCount } = this.set;
      kernels.scan.testSet(
        blocks.entryOf(block),
        blocks.allNumbers(block),
        bits,
        first,
        bitCount,
        rowCount,
        mask,
        scratch.allocate(32),
      );
    } else if (this.judgeValues(block) !== "all") {
      const { min, max } = this.range;
      kernels.scan.testRange(
        blocks.entryOf(block),
        blocks.allNumbers(block),
        min,
        max,
        this.condition.negated,
        rowCount,
        mask,
      );
    }
  }

  /** The listed rows that pass. For few rows, decoding them beats testing the whole block. */
  narrow(piece: Piece, scratch: Scratch): Piece {
    const { block, count } = piece;
    const wanted = { pieces: [piece], count, scratch };
    const values = this.reader.integers(wanted, 1n);
    const validity = this.reader.validity(wanted);
    const mask = scratch.allocate(count);
    if (this.set) kernels.filter.inBitmap(this.set.bits, this.set.first, this.set.bitCount, values, count, mask);
    else kernels.filter.inRange(false, values, this.range.min, this.range.max, this.condition.negated, count, mask);
    if (validity !== 0) kernels.filter.both(mask, validity, count, mask);
    const rows = scratch.allocate(4 * count);
    const passed = kernels.filter.listSet(mask, count, rows);
    kernels.rows.gatherRows(4, piece.rows, rows, passed, rows);
    return { block, rows, count: passed };
  }

  private judgeValues(block: Block): Verdict {
    const overlap = kernels.scan.overlap(this.reader.blocks.entryOf(block), this.range.min, this.range.max);
    return VERDICTS[this.condition.negated ? 2 - overlap : overlap];
  }
}

function inOwnCodes(set: Required<KeyBitmap>, codes: Bounds, codeMap: Pointer, memory: Scratch): Required<KeyBitmap> {
  const bitCount = sizeOf(codes);
  const bits = memory.filled(bitmapBytes(bitCount), 0);
  kernels.scan.localSet(codeMap + 8 * Number(codes.min), bitCount, set.bits, set.first, set.bitCount, bits);
  return { bits, bitCount, first: codes.min };
}
