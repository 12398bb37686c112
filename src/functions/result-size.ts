// Bounds what a function that is written in TypeScript may give for one batch. Its results wait outside the arena,
// where nothing else would stop calls that each double a value.
import type { Value } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import type { Scratch } from "../memory/scratch.ts";
import { TEXT_BYTES_MAX, textTooLong } from "./loops.ts";

/** Has room for the longest array that a function generates. */
const COLLECTION_BYTES_MAX = 2 ** 27;
/** A batch's results are charged to the query's budget in steps of this. */
const CHARGE_BYTES = 2 ** 24;
const ELEMENT_BYTES = 9;

export class ResultSizes {
  private unchargedBytes = 0;

  constructor(
    private readonly functionName: string,
    private readonly scratch: Scratch,
  ) {}

  /** A value may pass its limit if it is no larger than an input, so that any cell that loads can be worked on. */
  checked(result: Value, inputs: readonly Value[]): Value {
    this.unchargedBytes += sizeOf(result);
    if (this.unchargedBytes <= CHARGE_BYTES) return result;
    const size = sizeOf(result);
    const isCollection = Array.isArray(result) || result instanceof Map;
    if (size > Math.max(isCollection ? COLLECTION_BYTES_MAX : TEXT_BYTES_MAX, ...inputs.map(sizeOf))) {
      const message = `${this.functionName} would make an array or map of more than ${COLLECTION_BYTES_MAX} bytes.`;
      throw isCollection ? new SoleraError("resourceLimit", message) : textTooLong(this.functionName);
    }
    this.scratch.allocate(this.unchargedBytes);
    this.unchargedBytes = 0;
    return result;
  }
}

/** Text counts its UTF-16 units, which are never more than its bytes. */
function sizeOf(value: Value): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null) return 0;
  if (value instanceof Uint8Array) return value.length;
  const elements: readonly Value[] = value instanceof Map ? [...value].flat() : (value as readonly Value[]);
  return elements.reduce<number>((size, element) => size + ELEMENT_BYTES + sizeOf(element), 0);
}
