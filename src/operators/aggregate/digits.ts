// Keys that have few possible values between them, as the digits of one number: the group's place in an array.
import { boundsOf, sizeOf } from "../../columns/bounds.ts";
import { type Pointer, VALUE_BYTES, type Vector } from "../../columns/vector.ts";
import type { Batch, Field } from "../../expressions/batch.ts";
import type { Extent } from "../../expressions/masks.ts";
import { kernels } from "../../memory/arena.ts";

/**
 * With few groups, or rows in order of time, each update would wait for the one before to the same state. So neighbouring rows
 * update separate copies of their groups, in lanes, which are merged as those of separate threads are.
 */
const LANE_COUNT = 4;
const LANE_BYTES_MAX = 2 ** 14;

/** How many combinations of values the keys can have. */
export function placeCountOf(keys: readonly Field[]): number {
  return keys.reduce((product, key) => product * digitCountOf(key), 1);
}

/** Whether a place's number fits in a hash. Rows with one hash then have the same keys, which need no comparing. */
export function haveUniqueHashes(keys: readonly Field[]): boolean {
  return placeCountOf(keys) <= 2 ** 32;
}

/** For keys that `haveUniqueHashes`. */
export function uniqueHasher(keys: readonly Field[]): (batch: Batch) => Pointer {
  const places = new Places(keys, 1, Number.POSITIVE_INFINITY);
  return (batch) => {
    const numbers = places.find(batch, 0);
    kernels.hash.scrambleWords(numbers, batch.rowCount);
    return numbers;
  };
}

function digitCountOf(key: Field): number {
  if (key.kind === "double" || key.kind === "bytes") return Number.POSITIVE_INFINITY;
  return (key.kind === "boolean" ? 2 : sizeOf(boundsOf(key))) + Number(key.nullable);
}

type Digit = Readonly<{ key: Field; first: bigint; weight: number }>;

/** Arrays of places of `placeBytes` each, one after another for each lane. */
export class Places {
  readonly laneCount: number;
  readonly laneBytes: number;
  private readonly digits: readonly Digit[];

  /** A group takes `stateBytes`, in its place or elsewhere. */
  constructor(keys: readonly Field[], placeBytes: number, stateBytes = placeBytes) {
    this.laneBytes = placeBytes * placeCountOf(keys);
    this.laneCount = keys.length > 0 && stateBytes * placeCountOf(keys) <= LANE_BYTES_MAX ? LANE_COUNT : 1;
    this.digits = keys.map((key, index) => ({
      key,
      first: BigInt.asIntN(64, (key.kind === "boolean" ? 0n : boundsOf(key).min) - BigInt(key.nullable)),
      weight: placeBytes * placeCountOf(keys.slice(index + 1)),
    }));
  }

  lanesFrom(start: Pointer): Pointer[] {
    return Array.from({ length: this.laneCount }, (_, lane) => start + this.laneBytes * lane);
  }

  /** Lists the address of each row's place, in the arrays at `start`. */
  find(batch: Batch, start: Pointer): Pointer {
    const { rowCount, scratch } = batch;
    const addresses = scratch.allocate(4 * rowCount);
    kernels.aggregate.startPositions(start, this.laneCount > 1 ? this.laneBytes : 0, rowCount, addresses);
    for (const { key, first, weight } of this.digits) {
      const { values, validity } = batch.column(key);
      const width = VALUE_BYTES[key.kind];
      kernels.aggregate.addDigit(width, values, key.nullable ? validity : 0, first, weight, rowCount, addresses);
    }
    return addresses;
  }

  /** One key of the listed places, which are in the lane at `start`. */
  keyAt({ id }: Field, addresses: Pointer, start: Pointer, { rowCount, scratch }: Extent): Vector {
    const { key, first, weight } = this.digits.find((digit) => digit.key.id === id) as Digit;
    const values = scratch.allocate(VALUE_BYTES.integer * rowCount);
    const validity = key.nullable ? scratch.allocate(rowCount) : 0;
    kernels.aggregate.readDigit(addresses, start, first, weight, digitCountOf(key), rowCount, values, validity);
    if (key.kind === "boolean") kernels.expression.integersToBooleans(values, rowCount, values);
    return { values, validity };
  }
}
