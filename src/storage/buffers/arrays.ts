// Growing arrays. A loading thread uses those of one segment again for the next, as fresh pages cost more to touch
// than to fill.

export type Items = Uint8Array | Int32Array | Float64Array;

/** By byte length. Only threads that end when they are idle keep any. */
let spares: Map<number, ArrayBufferLike[]> | undefined;

export function keepSpareArrays(): void {
  spares = new Map();
}

/** A longer copy, with anything at all past the old length. */
export function resized<Kind extends Items>(items: Kind, length: number): Kind {
  const spare = spares?.get(length * items.BYTES_PER_ELEMENT)?.pop();
  const longer = new (items.constructor as new (source: number | ArrayBufferLike) => Kind)(spare ?? length);
  longer.set(items);
  return longer;
}

/** Nothing may use them afterwards. They take the place of earlier spares, which bounds what is kept. */
export function recycle(arrays: readonly Items[]): void {
  spares &&= Map.groupBy(
    arrays.map(({ buffer }) => buffer),
    ({ byteLength }) => byteLength,
  );
}
