// Decodes pieces of one column of one segment into a vector.
import { type DataType, decimalOf, FIXED_PRECISION_MAX } from "../../columns/types.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import type { Encoding, StoredColumn } from "../../storage/format.ts";
import { Blocks, type Piece } from "./blocks.ts";

/** What to read, and where to. `batchScratch` lasts as long as the batch that the pieces make up. */
export type Wanted = Readonly<{ pieces: readonly Piece[]; count: number; scratch: Scratch; batchScratch: Scratch }>;

export function factorOf(encoding: Encoding, type: DataType): bigint {
  if (encoding.kind !== "decimals" || type.name !== "BIG_DECIMAL" || !type.fixed) return 1n;
  return 10n ** BigInt(type.fixed.scale - encoding.scale);
}

export class ColumnReader {
  readonly blocks: Blocks;
  /** Takes the segment's decimals to the table's scale. */
  readonly factor: bigint;
  private dictionaryViews: Pointer = 0;

  /** `codeMap` takes the segment's codes to the merged dictionary's. `memory` lasts as long as the reader. */
  constructor(
    readonly column: StoredColumn,
    private readonly field: Field,
    readonly codeMap: Pointer,
    private readonly memory: Scratch,
  ) {
    this.blocks = new Blocks(column, memory);
    this.factor = factorOf(column.encoding, field.type);
  }

  read(wanted: Wanted): Vector {
    const validity = this.validity(wanted);
    const { encoding } = this.column;
    if (encoding.kind === "bytes") return { values: this.views(wanted), validity };
    const { count, scratch } = wanted;
    const values = this.integers(wanted, this.factor);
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

  /** The stored integers, times `factor`. */
  integers({ pieces, count, scratch }: Omit<Wanted, "batchScratch">, factor: bigint): Pointer {
    const values = scratch.allocate(VALUE_BYTES.integer * count);
    let target = values;
    for (const piece of pieces) {
      const { start, rows } = this.blocks.numbers(piece, scratch);
      kernels.scan.decodeIntegers(this.blocks.entryOf(piece.block), start, factor, rows, piece.count, target);
      target += VALUE_BYTES.integer * piece.count;
    }
    return values;
  }

  validity({ pieces, count, scratch }: Omit<Wanted, "batchScratch">): Pointer {
    if (!pieces.some(({ block }) => this.blocks.nullCount(block) > 0)) return 0;
    const validity = scratch.allocate(count);
    let target = validity;
    for (const piece of pieces) {
      this.blocks.readValidity(piece, target, scratch);
      target += piece.count;
    }
    return validity;
  }

  private views({ pieces, count, scratch, batchScratch }: Wanted): Pointer {
    const views = scratch.allocate(VALUE_BYTES.bytes * count);
    let target = views;
    for (const piece of pieces) {
      const { start, rowCount, rows } = this.blocks.list(piece, batchScratch, scratch);
      kernels.scan.decodeViews(start, rowCount, rows, piece.count, target);
      target += VALUE_BYTES.bytes * piece.count;
    }
    return views;
  }

  /** The segment's codes as those of the merged dictionary or, where there is none, as values. */
  private translate(codes: Pointer, dictionaryCount: number, { count, scratch }: Wanted): Pointer {
    if (this.field.dictionary) {
      if (this.codeMap !== 0) kernels.rows.gatherCodes(VALUE_BYTES.integer, this.codeMap, codes, count, codes);
      return codes;
    }
    if (this.dictionaryViews === 0) {
      const list = this.memory.copyOf(this.column.dictionary());
      this.dictionaryViews = this.memory.filled(VALUE_BYTES.bytes * (dictionaryCount + 1), 0);
      kernels.scan.decodeViews(list, dictionaryCount, 0, dictionaryCount, this.dictionaryViews);
    }
    const views = scratch.allocate(VALUE_BYTES.bytes * count);
    kernels.rows.gatherCodes(VALUE_BYTES.bytes, this.dictionaryViews, codes, count, views);
    return views;
  }
}
