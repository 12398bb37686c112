// The conditions that a scan can test on its blocks as they are stored: a range, and perhaps a set within it.
import { around, boundsOf, intersect, LONG_BOUNDS, shapeOf, sizeOf } from "../../columns/bounds.ts";
import type { Bounds, Pointer } from "../../columns/vector.ts";
import type { Field } from "../../expressions/batch.ts";
import type { Formula, Lookup, Membership } from "../../expressions/formula.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { bitPositions } from "../hashing.ts";
import { bitmapBytes, type KeyBitmap, type RuntimeFilter } from "../runtime-filter.ts";

/** Values are integers, dictionary codes or the ordered bits of doubles. NULL never passes. */
export type Condition = Readonly<{
  field: Field;
  bounds: Bounds;
  /** Passes what is outside `bounds`. Never with a set. */
  negated: boolean;
  set?: Required<KeyBitmap>;
  /** In place of a set, a bitmap of the top bits of the values' hashes. */
  hashes?: KeyBitmap;
  /** The i64 values that pass, where they were listed, for an index to look up. */
  members?: Readonly<{ values: Pointer; count: number }>;
  /** Rows that fail will be dropped later anyway, so the test may be skipped. */
  isAdvisory?: boolean;
}>;

/** Past this span, a list of integers is tested by hash after decoding. */
const SET_BITS_MAX = 2 ** 20;

/** `isWhole` says that the condition passes just what the test does, which then need not run. */
export function conditionOf(
  test: Formula,
  lasting: Scratch,
): Readonly<{ condition: Condition; isWhole: boolean }> | undefined {
  const whole = (condition: Condition | undefined) => condition && { condition, isWhole: true };
  if (test.kind === "operation") return whole(notNull(test));
  if (test.kind === "field" && test.shape.kind === "boolean") {
    return whole({ field: test.field, bounds: { min: 1n, max: 1n }, negated: false });
  }
  if (test.kind === "field" || test.kind === "constant" || test.kind === "search" || test.input.kind !== "field")
    return undefined;
  const { field } = test.input;
  if (test.kind === "range") return whole({ field, bounds: { min: test.min, max: test.max }, negated: test.negated });
  if (test.kind === "lookup") return whole(tabulated(test, field, lasting));
  return test.kind === "membership" ? listed(test, field, lasting) : undefined;
}

function notNull(test: Formula): Condition | undefined {
  const inner = test.kind === "operation" && test.call.name === "not" ? test.inputs[0] : undefined;
  const tested = inner?.kind === "operation" && inner.call.name === "isNull" ? inner.inputs[0] : undefined;
  if (tested?.kind !== "field" || tested.field.kind === "bytes") return undefined;
  return { field: tested.field, bounds: LONG_BOUNDS, negated: false };
}

function tabulated({ table, nullCode }: Lookup, field: Field, lasting: Scratch): Condition | undefined {
  if (nullCode !== undefined || !field.dictionary) return undefined;
  return codesWhere(table.values, field, field.dictionary.count, lasting);
}

/** `mask` has a byte for each of the field's `count` codes. */
function codesWhere(mask: Pointer, field: Field, count: number, lasting: Scratch): Condition {
  const flags = lasting.filled(count + 32, 0);
  heap.bytes.copyWithin(flags, mask, mask + count);
  const bits = lasting.filled(bitmapBytes(count), 0);
  kernels.exchange.packBits(flags, count, bits);
  const set = { bits, bitCount: count, first: 0n };
  return { field, bounds: { min: 0n, max: BigInt(count - 1) }, negated: false, set };
}

function listed({ members: values, memberCount: count }: Membership, field: Field, lasting: Scratch) {
  if (field.kind !== "integer" || count === 0) return undefined;
  const bounds = around([...heap.integers.subarray(values / 8, values / 8 + count)]);
  const condition = { field, bounds, negated: false, members: { values, count } };
  const bitCount = sizeOf(bounds);
  if (bitCount > SET_BITS_MAX || !takesSets(field)) return { condition, isWhole: false };
  const bits = lasting.filled(bitmapBytes(bitCount), 0);
  kernels.join.setBits(bits, bounds.min, values, 0, count, false);
  return { condition: { ...condition, set: { bits, bitCount, first: bounds.min } }, isWhole: true };
}

/** Segments may hold decimals at other scales than the set's. */
function takesSets(field: Field): boolean {
  return field.type.name !== "BIG_DECIMAL" || field.dictionary !== undefined;
}

/** Nothing for a filter that is not on the field's own integers or codes. */
export function conditionOfFilter(
  filter: RuntimeFilter,
  field: Field,
  rowCount: number,
  lasting: Scratch,
): Condition | undefined {
  const { bounds, bitmap, dictionary } = filter;
  if (bitmap && !dictionary && field.dictionary && 2 * field.dictionary.count < rowCount) {
    // The filter is on hashes of values, and there are fewer of those in the dictionary than in the rows.
    const { views, count } = field.dictionary;
    const positions = bitPositions(
      bitmap,
      shapeOf(field.type, false),
      { values: views, validity: 0 },
      { rowCount: count, scratch: lasting },
    );
    const mask = lasting.allocate(count);
    kernels.filter.inBitmap(bitmap.bits, 0n, bitmap.bitCount, positions, count, mask);
    return { ...codesWhere(mask, field, count, lasting), isAdvisory: true };
  }
  if (!bounds || dictionary?.views !== field.dictionary?.views) return undefined;
  const range = { field, bounds, negated: false };
  if (!bitmap || !takesSets(field)) return range;
  if (bitmap.first !== undefined) return { ...range, set: { ...bitmap, first: bitmap.first }, isAdvisory: true };
  // Only plain integers are stored as they are hashed.
  return field.kind === "integer" && !field.dictionary ? { ...range, hashes: bitmap, isAdvisory: true } : range;
}

/** Plain ranges on one column become one test, and sets come last, since ranges are quicker. */
export function combined(conditions: readonly Condition[]): readonly Condition[] {
  if (conditions.length < 2) return conditions;
  const isPlain = (condition: Condition) => !condition.negated && !condition.members && !hasBitmap(condition);
  const ranges = Array.from(Map.groupBy(conditions.filter(isPlain), ({ field }) => field.id).values(), (same) => ({
    ...same[0],
    bounds: same.map(({ bounds }) => bounds).reduce(intersect),
  }));
  const others = conditions.filter((condition) => !isPlain(condition));
  return [...ranges, ...others.filter((other) => !hasBitmap(other)), ...others.filter(hasBitmap)];
}

export function hasBitmap({ set, hashes }: Condition): boolean {
  return set !== undefined || hashes !== undefined;
}

/** What is known of a field once its rows have passed: they are not NULL, and lie within the range. */
export function narrowed(field: Field, { bounds, negated, isAdvisory }: Condition): Field {
  if (isAdvisory) return field;
  const tighter = field.kind === "integer" && !negated ? intersect(boundsOf(field), bounds) : undefined;
  return { ...field, nullable: false, bounds: tighter && sizeOf(tighter) > 0 ? tighter : field.bounds };
}
