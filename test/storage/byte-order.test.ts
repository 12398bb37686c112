import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { inByteOrder } from "../../src/storage/buffers/byte-order.ts";

test("byte strings sort as Buffer.compare sorts them", async () => {
  const tail = fc.array(fc.constantFrom(0, 0, 0, 1, 255), { maxLength: 20 });
  const zeros = Array.from({ length: 30 }, (_, length) => new Array(29 - length).fill(0));
  const lists = await fc.sample(fc.array(tail, { maxLength: 400, size: "max" }), { seed: 1, numRuns: 50 });
  for (const tails of [zeros, ...lists]) {
    const strings = tails.map((bytes) => Buffer.from([7, 7, 7, 7, 7, ...bytes]));
    const offsets = new Int32Array(strings.length + 1);
    for (const [index, { length }] of strings.entries()) offsets[index + 1] = offsets[index] + length;
    const order = inByteOrder({ count: strings.length, offsets, heap: Buffer.concat(strings) });
    expect([...order].map((index) => strings[index])).toEqual(strings.toSorted(Buffer.compare));
  }
});
