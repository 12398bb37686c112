// Seeded tables: the same rows on every machine.
import type { Cell, Row } from "../answers/cells.ts";

export type GeneratedTable = Readonly<{
  rowCount: number;
  /** Makes it a dimension table. */
  primaryKey?: readonly string[];
  /** By name: the type as `typeText` writes it, and how to make the cell of a row. */
  columns: Readonly<Record<string, readonly [type: string, make: (random: Random, row: number) => Cell]>>;
}>;

export function* generateRows(name: string, { rowCount, columns }: GeneratedTable): Generator<Row> {
  // A stream for each column, so that adding a column changes no other.
  const makers = Object.entries(columns).map(([column, [, make]]) => ({ make, random: new Random(name + column) }));
  for (let row = 0; row < rowCount; row++) yield makers.map(({ make, random }) => make(random, row));
}

export class Random {
  private state = 0;

  constructor(seed: string) {
    for (const character of seed) this.state = scramble(this.state + character.charCodeAt(0));
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    return scramble(this.state) / 2 ** 32;
  }

  below(end: number): number {
    return Math.floor(this.fraction() * end);
  }

  /** Below `end`, with half of all draws in the lowest eighth. */
  skewed(end: number): number {
    const fraction = this.fraction();
    return Math.floor(fraction * fraction * fraction * end);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.skewed(choices.length)];
  }

  orNull(nullShare: number, cell: Cell): Cell {
    return this.fraction() < nullShare ? null : cell;
  }

  list(lengthMax: number, make: () => Cell): Cell[] {
    return Array.from({ length: 1 + this.below(lengthMax) }, make);
  }
}

/** A different u32 for each u32: the finalizer of MurmurHash3. */
export function scramble(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
