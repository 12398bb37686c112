// A 64-bit count in the arena that any thread can add to.
import type { Pointer } from "../columns/vector.ts";
import { heap } from "./arena.ts";
import type { Scratch } from "./scratch.ts";

export type Counter = Readonly<{ address: Pointer }>;

export function createCounter(lasting: Scratch): Counter {
  return { address: lasting.filled(8, 0) };
}

/** Gives the count before. */
export function addTo({ address }: Counter, amount: number): number {
  return Number(Atomics.add(heap.integers, address / 8, BigInt(amount)));
}

export function countOf({ address }: Counter): number {
  return Number(Atomics.load(heap.integers, address / 8));
}
