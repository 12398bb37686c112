// Seeded columns for the kernel benchmarks, of any length.
import { toBytes } from "../../src/columns/codec.ts";
import type { DataType, Value } from "../../src/columns/types.ts";
import type { Pointer } from "../../src/columns/vector.ts";
import { heap } from "../../src/memory/arena.ts";
import type { Scratch } from "../../src/memory/scratch.ts";
import { vectorOf } from "../../src/memory/values.ts";
import { BLOCK_ROWS } from "../../src/storage/format.ts";
import { Random } from "../workloads/generate.ts";

export class Inputs {
  readonly random = new Random("kernels");
  /** Room for any kernel's output for one batch. */
  readonly output: Pointer;

  /** `rowCount` is a whole number of batches. */
  constructor(
    readonly scratch: Scratch,
    readonly rowCount: number,
  ) {
    this.output = scratch.allocate(16 * BLOCK_ROWS);
  }

  words(make: (random: Random, row: number) => number): Pointer {
    const pointer = this.scratch.allocate(4 * this.rowCount);
    for (let row = 0; row < this.rowCount; row++) heap.words[pointer / 4 + row] = make(this.random, row);
    return pointer;
  }

  /** Eight bytes a row, no two batches alike. */
  keys(): Pointer {
    const pointer = this.scratch.allocate(8 * this.rowCount);
    for (let word = 0; word < 2 * this.rowCount; word++) heap.words[pointer / 4 + word] = this.random.below(2 ** 32);
    return pointer;
  }

  /** For a type of eight bytes a row. One batch is repeated. */
  numbers(type: DataType, make: (random: Random) => Value): Pointer {
    return this.repeated(vectorOf(type, this.batchOf(make), this.scratch).values, 8 * BLOCK_ROWS);
  }

  /** Views of values that are too long to be inline. One batch is repeated, each time with bytes of its own. */
  views(type: DataType, make: (random: Random) => Value): Pointer {
    const values = this.batchOf(make);
    const views = this.repeated(vectorOf(type, values, this.scratch).values, 16 * BLOCK_ROWS);
    const content = Buffer.concat(values.map((value) => toBytes(type, value)));
    let next = this.repeated(this.scratch.copyOf(content), content.length);
    for (let word = views / 4; word < views / 4 + 4 * this.rowCount; word += 4) {
      heap.words[word + 2] = next;
      next += heap.words[word];
    }
    return views;
  }

  /** A pass that calls `step` with the first row of each batch, as an operator would. */
  inBatches(step: (firstRow: number) => unknown): () => void {
    return () => {
      for (let row = 0; row < this.rowCount; row += BLOCK_ROWS) step(row);
    };
  }

  private batchOf(make: (random: Random) => Value): Value[] {
    return Array.from({ length: BLOCK_ROWS }, () => make(this.random));
  }

  private repeated(batch: Pointer, byteLength: number): Pointer {
    const pointer = this.scratch.allocate((this.rowCount / BLOCK_ROWS) * byteLength);
    this.inBatches((row) =>
      heap.bytes.copyWithin(pointer + (row / BLOCK_ROWS) * byteLength, batch, batch + byteLength),
    )();
    return pointer;
  }
}
