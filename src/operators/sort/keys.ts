// Stored rows that can be ordered. Their keys are one string of bits, cut into words at the start of the row.
// A string key fills its word with its first bytes, and the view in its slot settles what those leave tied.
import { boundsOf, LONG_BOUNDS } from "../../columns/bounds.ts";
import type { Pointer } from "../../columns/vector.ts";
import type { Batch, Field } from "../../expressions/batch.ts";
import { spelledOut } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { addressesOf, layOut, type RowLayout, type Slot, slotOf } from "../rows.ts";

export type OrderKey = Readonly<{ field: Field; descending: boolean; nullsFirst: boolean }>;

export type Ordering = Readonly<{
  layout: RowLayout;
  words: readonly (readonly Part[])[];
  stringKeys: readonly Slot[];
  /** Compare rows by all their keys, and by their group keys alone. See `asm/sort/steps.ts`. */
  steps: Pointer;
  groupSteps: Pointer;
  /** The bits of the first word that belong to the group keys. */
  groupMask: bigint;
  /** The first word is all there is to compare. */
  isOneWord: boolean;
  /** The first bytes of a string, if the first word ends with them. */
  prefixPart: Part | undefined;
}>;

/** The bits that one key gives to one word, as `packKey` takes them. */
export type Part = Code & Readonly<{ left: number; right: number }>;

type Code = Readonly<{
  field: Field;
  /** The code says whether the key has a value, and not which. */
  isValidity: boolean;
  coding: number;
  base: bigint;
  flip: bigint;
  bits: number;
}>;

type Step = Readonly<{ word: number; mask: bigint }> | OrderKey;

const Coding = { boolean: 0, integer: 1, double: 2, prefix: 3, hash: 4 } as const;
const StepKind = { word: 1, ascending: 2, descending: 3 } as const;
const STEP_BYTES = 16;
const WORD_BITS = 64;
export const WORD_MAX = 2n ** 64n - 1n;

/** Orders rows by `keys` within groups. Rows with equal `groups` come together, but the groups in no useful order. */
export function planOrdering(
  groups: readonly Field[],
  keys: readonly OrderKey[],
  stored: readonly Field[],
  memory: Scratch,
): Ordering {
  const packing = new Packing();
  for (const field of groups) packing.add({ field, descending: false, nullsFirst: true }, Coding.hash);
  const groupSteps = packing.stepsSoFar();
  for (const key of keys) packing.add(key, Coding.prefix);
  const steps = packing.stepsSoFar();
  const strings = steps.flatMap((step) => ("field" in step ? [step.field] : []));
  const layout = layOut([...stored, ...strings], 8 * packing.words.length);
  const [firstStep] = groupSteps;
  return {
    layout,
    words: packing.words,
    stringKeys: strings.map((field) => slotOf(layout, field.id)),
    steps: writeSteps(steps, layout, memory),
    groupSteps: writeSteps(groupSteps, layout, memory),
    groupMask: firstStep && "mask" in firstStep ? firstStep.mask : 0n,
    isOneWord: steps.length === 1,
    prefixPart: packing.words[0]?.find((part) => part.coding === Coding.prefix),
  };
}

class Packing {
  readonly words: Part[][] = [];
  private readonly steps: Step[] = [];
  private readonly seen = new Set<number>();
  /** How much of the last word is taken. */
  private usedBits = WORD_BITS;

  add(key: OrderKey, stringCoding: number): void {
    const { field, descending, nullsFirst } = key;
    if (this.seen.has(field.id)) return;
    this.seen.add(field.id);
    if (field.nullable) {
      this.place({ field, isValidity: true, coding: Coding.boolean, base: 0n, flip: nullsFirst ? 0n : 1n, bits: 1 });
    }
    const range = rangeOf(field);
    const coding = field.kind === "bytes" ? stringCoding : Coding[field.kind];
    const code = { field, isValidity: false, coding, flip: descending ? WORD_MAX : 0n, ...range };
    if (field.kind !== "bytes") {
      this.place(code);
      return;
    }
    this.placeInWord(code, code.bits);
    this.steps.push(key);
  }

  stepsSoFar(): Step[] {
    const mask = BigInt.asUintN(WORD_BITS, WORD_MAX << BigInt(WORD_BITS - this.usedBits));
    return this.usedBits === WORD_BITS ? [...this.steps] : this.steps.with(-1, { word: this.words.length - 1, mask });
  }

  private place(code: Code): void {
    for (let bitsLeft = code.bits; bitsLeft > 0; ) bitsLeft -= this.placeInWord(code, bitsLeft);
  }

  /** Places as many of the code's last `bitsLeft` bits as one word has room for, and says how many. */
  private placeInWord(code: Code, bitsLeft: number): number {
    if (this.usedBits === WORD_BITS) {
      this.steps.push({ word: this.words.length, mask: WORD_MAX });
      this.words.push([]);
      this.usedBits = 0;
    }
    this.words[this.words.length - 1].push({ ...code, left: WORD_BITS - bitsLeft, right: this.usedBits });
    const placed = Math.min(bitsLeft, WORD_BITS - this.usedBits);
    this.usedBits += placed;
    return placed;
  }
}

function rangeOf(field: Field): Pick<Code, "base" | "bits"> {
  switch (field.kind) {
    case "boolean":
      return { base: 0n, bits: 1 };
    case "double":
      return { base: LONG_BOUNDS.min, bits: WORD_BITS };
    case "bytes":
      return { base: 0n, bits: WORD_BITS };
    case "integer": {
      const { min, max } = boundsOf(field);
      return { base: min, bits: max > min ? (max - min).toString(2).length : 0 };
    }
  }
}

function writeSteps(steps: readonly Step[], layout: RowLayout, memory: Scratch): Pointer {
  const table = memory.filled(STEP_BYTES * (steps.length + 1), 0);
  for (const [index, step] of steps.entries()) {
    const place = table + STEP_BYTES * index;
    if ("mask" in step) {
      heap.integers[place / 8] = step.mask;
      heap.words.set([8 * step.word, StepKind.word], place / 4 + 2);
    } else {
      const kind = step.descending ? StepKind.descending : StepKind.ascending;
      heap.words.set([slotOf(layout, step.field.id).offset, kind], place / 4 + 2);
    }
  }
  return table;
}

/** One word of every row's keys. Only the keys that have a part in it are read. */
export function packWord(parts: readonly Part[], batch: Batch): Pointer {
  const known = batch.vectors.get(parts);
  if (known) return known.values;
  const words = batch.scratch.allocate(8 * batch.rowCount);
  for (const { field, isValidity, coding, base, flip, left, right } of parts) {
    const { values, validity } = batch.column(field);
    const codes = isValidity ? spelledOut(validity, batch) : values;
    kernels.sort.packKey(coding, codes, isValidity ? 0 : validity, batch.rowCount, base, flip, left, right, words);
  }
  batch.vectors.set(parts, { values: words, validity: 0 });
  return words;
}

/** The first word's parts that come from the first key. */
export function partsOfFirstKey({ words: [parts] }: Ordering): readonly Part[] {
  const own = parts.filter(({ field }) => field.id === parts[0].field.id);
  return own.length === parts.length ? parts : own;
}

/** The last value of a number key that a row can have if its first word is at most `word`. Nothing if that may be NULL. */
export function lastValueWithin(word: bigint, parts: readonly Part[]): bigint | undefined {
  const part = parts[parts.length - 1];
  const isNull = parts[0].isValidity && word >> 63n === parts[0].flip;
  if (part.isValidity || isNull) return undefined;
  // The bits that did not fit the word may all be set.
  const bits = BigInt.asUintN(WORD_BITS, ((word + 1n) << BigInt(part.right)) - 1n) >> BigInt(part.left);
  const value = part.base + BigInt.asUintN(part.bits, bits ^ part.flip);
  return value > LONG_BOUNDS.max ? LONG_BOUNDS.max : value;
}

/** Makes rows comparable, once the slots of their string keys are written. */
export function writeKeys({ words, stringKeys }: Ordering, batch: Batch, rows: Pointer): void {
  for (const [index, parts] of words.entries()) {
    kernels.rows.writeSlot(8, packWord(parts, batch), rows, 8 * index, batch.rowCount);
  }
  for (const { field, offset } of stringKeys) {
    const { validity } = batch.column(field);
    if (validity !== 0) kernels.sort.clearNullViews(validity, rows, offset, batch.rowCount);
  }
}

/** Rows that hold the batch's keys and nothing else, and that last no longer than it does. */
export function keyRows(ordering: Ordering, batch: Batch): Pointer {
  const { layout, stringKeys } = ordering;
  const { rowCount, scratch } = batch;
  const rows = addressesOf({ first: scratch.allocate(rowCount * layout.rowBytes), rowCount }, layout, scratch);
  for (const { field, width, offset } of stringKeys) {
    kernels.rows.writeSlot(width, batch.column(field).values, rows, offset, rowCount);
  }
  writeKeys(ordering, batch, rows);
  return rows;
}

const RADIX_COUNT_BYTES = 8192;

/** Sorts a list of addresses in place. Rows that tie keep their order. */
export function sortRows({ steps }: Ordering, rows: Pointer, rowCount: number, scratch: Scratch): void {
  const entries = scratch.allocate(8 * rowCount);
  const spare = scratch.allocate(8 * rowCount);
  kernels.sort.sortRows(steps, rows, rowCount, entries, spare, scratch.allocate(RADIX_COUNT_BYTES));
}
