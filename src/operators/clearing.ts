// Zeroes large tables a stretch at a time. Touching fresh pages is slow enough to hold up a thread's other queries.
import type { Pointer } from "../columns/vector.ts";
import { heap } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { type Execution, type Job, portable, type Steps } from "./operator.ts";

export const STRETCH_BYTES = 2 ** 21;

/** For the lead, whose peers help with a large table. */
export function* cleared(byteLength: number, memory: Scratch, execution: Execution): Steps<Pointer> {
  if (byteLength <= STRETCH_BYTES) return memory.filled(byteLength, 0);
  const start = memory.allocate(byteLength);
  yield* execution.run(clearJob({ start, end: start + byteLength }), Math.ceil(byteLength / STRETCH_BYTES));
  return start;
}

const clearJob = portable("clear", ({ start, end }: Readonly<{ start: Pointer; end: Pointer }>): Job<void> => {
  return {
    run(unit) {
      const first = start + unit * STRETCH_BYTES;
      heap.bytes.fill(0, first, Math.min(first + STRETCH_BYTES, end));
      return undefined;
    },
    finish: () => undefined,
  };
});
