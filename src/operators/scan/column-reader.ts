// Reads one column of one segment. A block is copied into the arena only once something needs its rows.
import { decimalOf, FIXED_PRECISION_MAX } from "../../columns/types.ts";
import { type Bounds, type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import { BlockEntry, type StoredColumn } from "../../storage/format.ts";
import { storedRange } from "./stored-range.ts";

/** One block of a segment. What is copied for it goes in `scratch`. */
export type Block = Readonly<{ index: number; rowCount: number; scratch: Scratch }>;

/** Which of a block's rows to read, and where to. `rows` is 0 for all of them. */
export type Wanted = Readonly<{ rows: Pointer; count: number; scratch: Scratch }>;

export type Verdict = "none" | "some" | "all";

export type RangeTest = Readonly<{
  /** How many of the block's rows pass, from the directory alone. */
  judge(block: Block): Verdict;
  /** Clears the mask of each row that fails. */
  apply(block: Block, mask: Pointer): void;
}>;

const VERDICTS: readonly Verdict[] = ["none", "some", "all"];

export class ColumnReader {
  private readonly directory: Pointer;
  private readonly factor: bigint = 1n;
  private dictionaryViews: Pointer = 0;
  private copied: Block | undefined;
  private copy: Pointer = 0;

  /** `segmentScratch` lasts as long as the reader. */
  constructor(
    private readonly column: StoredColumn,
    private readonly field: Field,
    private readonly codeMap: Pointer,
    private readonly segmentScratch: Scratch,
  ) {
    this.directory = segmentScratch.copyOf(column.directory());
    const { encoding } = column;
    if (encoding.kind === "decimals" && field.type.name === "BIG_DECIMAL" && field.type.fixed) {
      this.factor = 10n ** BigInt(field.type.fixed.scale - encoding.scale);
    }
  }

  read(block: Block, wanted: Wanted): Vector {
    const validity = this.validity(block, wanted);
    const { encoding } = this.column;
    const { rows, count, scratch } = wanted;
    if (encoding.kind === "bytes") {
      const views = scratch.allocate(VALUE_BYTES.bytes * count);
      kernels.scan.decodeViews(this.contentOf(block), block.rowCount, rows, count, views);
      return { values: views, validity };
    }
    const values = scratch.allocate(VALUE_BYTES.integer * count);
    kernels.scan.decodeIntegers(this.entryOf(block), this.contentOf(block), this.factor, rows, count, values);
    switch (encoding.kind) {
      case "integers":
        if (this.field.kind === "boolean") kernels.expression.integersToBooleans(values, count, values);
        return { values, validity };
      case "scaledDoubles":
        kernels.scan.divideToDoubles(values, count, 10 ** encoding.scale);
        return { values, validity };
      case "doubles":
        kernels.scan.unorderDoubles(values, count);
        return { values, validity };
      case "decimals": {
        if (this.field.kind === "integer") return { values, validity };
        // Another segment of the table has wider decimals.
        const decimals = valuesOf(decimalOf(FIXED_PRECISION_MAX, encoding.scale), { values, validity }, count);
        return vectorOf(this.field.type, decimals, scratch);
      }
      case "dictionary":
        return { values: this.translate(values, encoding.count, wanted), validity };
    }
  }

  rangeTest(range: Bounds, negated: boolean): RangeTest {
    const { min, max } = storedRange(range, this.column.encoding, this.factor, this.codeMap);
    const ofValues = (block: Block) => {
      const overlap = kernels.scan.overlap(this.entryOf(block), min, max);
      return VERDICTS[negated ? 2 - overlap : overlap];
    };
    return {
      judge: (block) => {
        const nullCount = this.nullCount(block);
        const verdict = nullCount === block.rowCount ? "none" : ofValues(block);
        return verdict === "all" && nullCount > 0 ? "some" : verdict;
      },
      apply: (block, mask) => {
        const { rowCount, scratch } = block;
        const validity = this.validity(block, { rows: 0, count: rowCount, scratch });
        if (validity !== 0) kernels.filter.both(mask, validity, rowCount, mask);
        if (ofValues(block) === "all") return;
        kernels.scan.testRange(this.entryOf(block), this.contentOf(block), min, max, negated, rowCount, mask);
      },
    };
  }

  /** The segment's codes as those of the merged dictionary or, where there is none, as values. */
  private translate(codes: Pointer, dictionaryCount: number, { count, scratch }: Wanted): Pointer {
    if (this.field.dictionary) {
      if (this.codeMap !== 0) kernels.rows.gatherCodes(VALUE_BYTES.integer, this.codeMap, codes, count, codes);
      return codes;
    }
    if (this.dictionaryViews === 0) {
      const list = this.segmentScratch.copyOf(this.column.dictionary());
      this.dictionaryViews = this.segmentScratch.filled(VALUE_BYTES.bytes * (dictionaryCount + 1), 0);
      kernels.scan.decodeViews(list, dictionaryCount, 0, dictionaryCount, this.dictionaryViews);
    }
    const views = scratch.allocate(VALUE_BYTES.bytes * count);
    kernels.rows.gatherCodes(VALUE_BYTES.bytes, this.dictionaryViews, codes, count, views);
    return views;
  }

  private validity(block: Block, { rows, count, scratch }: Wanted): Pointer {
    if (this.nullCount(block) === 0) return 0;
    const validity = scratch.allocate(count);
    kernels.scan.decodeValidity(this.copyOf(block), rows, count, validity);
    return validity;
  }

  private entryOf({ index }: Block): Pointer {
    return this.directory + index * BlockEntry.size;
  }

  private nullCount(block: Block): number {
    return heap.words[(this.entryOf(block) + BlockEntry.nullCount) / 4];
  }

  /** What follows the validity bits. */
  private contentOf(block: Block): Pointer {
    return this.copyOf(block) + (this.nullCount(block) === 0 ? 0 : 16 * Math.ceil(block.rowCount / 128));
  }

  private copyOf(block: Block): Pointer {
    if (this.copied !== block) {
      this.copy = block.scratch.copyOf(this.column.block(block.index));
      this.copied = block;
    }
    return this.copy;
  }
}
