// Decodes Avro's arrays and maps. avsc trusts their counts, so a damaged one would fill the memory or never end.
import avro from "avsc";

/** avsc's cursor. Past the end of its bytes it gives zeros. */
type Tap = Readonly<{ buf: Buffer; readLong(): number; readString(): string }>;
type Readable = Readonly<{ _read(tap: Tap): unknown }>;

/** Each item takes a byte, unless it can only be NULL. */
const EMPTY_ITEMS_MAX = 2 ** 16;

/** A `typeHook` for avsc. With it, a map's value is an array of pairs. */
export function boundedCollection(schema: unknown, options: Partial<avro.ForSchemaOptions>): avro.Type | undefined {
  const { type } = schema as Readonly<{ type?: unknown }>;
  if (type === "array") {
    const array = new avro.types.ArrayType(schema as avro.Schema, options);
    return readingBy(array, (tap) => (array.itemsType as unknown as Readable)._read(tap));
  }
  if (type !== "map") return undefined;
  const map = new avro.types.MapType(schema as avro.Schema, options);
  return readingBy(map, (tap) => [tap.readString(), (map.valuesType as Readable)._read(tap)]);
}

function readingBy(type: avro.Type, readItem: (tap: Tap) => unknown): avro.Type {
  const read = (tap: Tap) => {
    const items: unknown[] = [];
    for (let count = tap.readLong(); count !== 0; count = tap.readLong()) {
      // A negative count is followed by the size of its items.
      if (count < 0) tap.readLong();
      const end = items.length + Math.abs(count);
      if (!(end <= tap.buf.length + EMPTY_ITEMS_MAX)) throw new Error("an array or a map is damaged");
      while (items.length < end) items.push(readItem(tap));
    }
    return items;
  };
  // avsc freezes its types.
  return Object.create(type, { _read: { value: read } });
}
