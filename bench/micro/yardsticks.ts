// What the memory itself can do, against which kernels are read.
import { heap } from "../../src/memory/arena.ts";
import { BLOCK_ROWS } from "../../src/storage/format.ts";
import type { KernelCase } from "./cases.ts";

const LINE_BYTES = 64;
/** A miss is so slow that a pass follows only this part of its rows. */
const ROWS_PER_MISS = 64;

/** Copies a column into one batch's buffer: the most that a kernel which reads its input once can hope for. */
export const copying: KernelCase = {
  name: "copy",
  rowBytes: 8,
  prepare(inputs) {
    const values = inputs.keys();
    return inputs.inBatches((row) =>
      heap.bytes.copyWithin(inputs.output, values + 8 * row, values + 8 * (row + BLOCK_ROWS)),
    );
  },
};

/** Follows one random cycle through as much memory as a table of the rows takes. */
export const dependentMiss: KernelCase = {
  name: "miss",
  rowBytes: 4,
  stepsPerRow: 1 / ROWS_PER_MISS,
  prepare(inputs) {
    const { words } = heap;
    const lineCount = (16 * inputs.rowCount) / LINE_BYTES;
    const first = inputs.scratch.allocate(LINE_BYTES * lineCount) / 4;
    const wordOf = (line: number) => first + (LINE_BYTES / 4) * line;
    for (let line = 0; line < lineCount; line++) words[wordOf(line)] = wordOf(line);
    // Sattolo's shuffle, which always gives a single cycle.
    for (let line = lineCount - 1; line > 0; line--) {
      const [here, other] = [wordOf(line), wordOf(inputs.random.below(line))];
      [words[here], words[other]] = [words[other], words[here]];
    }
    let next = first;
    return () => {
      for (let step = 0; step < inputs.rowCount / ROWS_PER_MISS; step++) next = words[next];
    };
  },
};
