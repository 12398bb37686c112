// Ranges of integers: what a type allows, and what is known of a column.
import { type DataType, kindOf } from "./types.ts";
import type { Bounds, Dictionary, Shape } from "./vector.ts";

export const INT_BOUNDS: Bounds = { min: -(2n ** 31n), max: 2n ** 31n - 1n };
export const LONG_BOUNDS: Bounds = { min: -(2n ** 63n), max: 2n ** 63n - 1n };

export function boundsOfType(type: DataType): Bounds {
  if (type.name !== "BIG_DECIMAL" || !type.fixed) return type.name === "INT" ? INT_BOUNDS : LONG_BOUNDS;
  const largest = 10n ** BigInt(type.fixed.precision) - 1n;
  return { min: -largest, max: largest };
}

export function boundsOf(shape: Shape): Bounds {
  return shape.bounds ?? boundsOfType(shape.type);
}

export function contains(outer: Bounds, inner: Bounds): boolean {
  return outer.min <= inner.min && inner.max <= outer.max;
}

/** Has `min` above `max` when they do not meet. */
export function intersect(left: Bounds, right: Bounds): Bounds {
  return { min: around([left.min, right.min]).max, max: around([left.max, right.max]).min };
}

/** The tightest bounds around some integers. */
export function around(integers: readonly bigint[]): Bounds {
  let [min] = integers;
  let max = min;
  for (const integer of integers) {
    if (integer < min) min = integer;
    if (integer > max) max = integer;
  }
  return { min, max };
}

export function hull(all: readonly Bounds[]): Bounds {
  return around(all.flatMap(({ min, max }) => [min, max]));
}

/** How many integers lie within, approximately past 2^53. */
export function sizeOf({ min, max }: Bounds): number {
  return Math.max(0, Number(max - min + 1n));
}

/** The shape of values that are not dictionary codes. Bounds apply only to the integer kind. */
export function shapeOf(type: DataType, nullable: boolean, bounds?: Bounds): Shape {
  const kind = kindOf(type);
  if (kind !== "integer") return { type, kind, nullable };
  const known = bounds && intersect(bounds, boundsOfType(type));
  return { type, kind, nullable, bounds: known && known.min <= known.max ? known : boundsOfType(type) };
}

export function shapeOfCodes(type: DataType, nullable: boolean, dictionary: Dictionary): Shape {
  const bounds = { min: 0n, max: BigInt(Math.max(dictionary.count - 1, 0)) };
  return { type, kind: "integer", nullable, bounds, dictionary };
}

const bits = new DataView(new ArrayBuffer(8));

/** An integer that orders as SQL orders doubles; the twin of `orderedBits` in the kernels. */
export function orderedBits(value: number): bigint {
  if (Number.isNaN(value)) return 0x7ff8n << 48n;
  bits.setFloat64(0, value === 0 ? 0 : value);
  return flipNegative(bits.getBigInt64(0));
}

export function fromOrderedBits(ordered: bigint): number {
  bits.setBigInt64(0, flipNegative(ordered));
  return bits.getFloat64(0);
}

function flipNegative(integer: bigint): bigint {
  return integer < 0n ? integer ^ LONG_BOUNDS.max : integer;
}
