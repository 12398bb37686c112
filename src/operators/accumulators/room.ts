// Feeds memory to a kernel whose states grow. See `asm/statistics/states.ts` for its side.
import type { Pointer } from "../../columns/vector.ts";
import { heap } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import type { States } from "./accumulator.ts";

const Room = { next: 0, end: 1, wanted: 2, count: 3 } as const;

/** Each block is a quarter of those before it, so there are few calls and little is left over. */
export function withRoom(
  { rowCount, scratch }: States,
  lasting: Scratch,
  run: (firstRow: number, room: Pointer) => number,
): void {
  const room = scratch.filled(4 * Room.count, 0);
  let bytesGiven = 0;
  for (let row = run(0, room); row < rowCount; row = run(row, room)) {
    const byteLength = Math.max(heap.words[room / 4 + Room.wanted], Math.floor(bytesGiven / 4));
    const block = lasting.allocate(byteLength);
    heap.words[room / 4 + Room.next] = block;
    heap.words[room / 4 + Room.end] = block + byteLength;
    bytesGiven += byteLength;
  }
}
