// What stands before and after the record batches that the engine writes, to make an Arrow IPC stream of them.
import * as arrow from "@uwdata/flechette";
import { type DataType, typeText } from "../columns/types.ts";

export type NamedType = Readonly<{ name: string; type: DataType }>;

const CONTINUATION = [0xff, 0xff, 0xff, 0xff];

export const ARROW_END = Uint8Array.of(...CONTINUATION, 0, 0, 0, 0);

/** The schema message. Each field's metadata has its SQL type, as a wide decimal or JSON is text to Arrow. */
export function arrowSchema(columns: readonly NamedType[]): Uint8Array {
  const fields = columns.map(({ name, type }) =>
    arrow.field(name, arrowType(type), true, new Map([["solera.type", typeText(type)]])),
  );
  const children = fields.map(({ type }) => new arrow.Column([], type));
  const stream = arrow.tableToIPC(new arrow.Table({ fields }, children), { format: "stream" }) as Uint8Array;
  return stream.subarray(0, -ARROW_END.length);
}

/** Readers take a stream that just stops for a whole one, so a failed one ends in half a message, which they refuse. */
export function arrowFailure(message: string): Uint8Array {
  const text = Buffer.from(message);
  const promisedBytes = Uint32Array.of(8 * (text.length + 1));
  return Buffer.concat([Uint8Array.from(CONTINUATION), new Uint8Array(promisedBytes.buffer), text]);
}

function arrowType(type: DataType): arrow.DataType {
  switch (type.name) {
    case "NULL":
      return arrow.nullType();
    case "BOOLEAN":
      return arrow.bool();
    case "INT":
      return arrow.int32();
    case "LONG":
      return arrow.int64();
    case "FLOAT":
      return arrow.float32();
    case "DOUBLE":
      return arrow.float64();
    case "TIMESTAMP":
      return arrow.timestamp(arrow.TimeUnit.MILLISECOND, "UTC");
    case "BIG_DECIMAL":
      return type.fixed ? arrow.decimal128(type.fixed.precision, type.fixed.scale) : arrow.utf8();
    case "STRING":
    case "JSON":
      return arrow.utf8();
    case "BYTES":
      return arrow.binary();
    case "ARRAY":
      return arrow.list(arrow.field("item", arrowType(type.element)));
    case "MAP":
      return arrow.map(arrow.field("key", arrowType(type.key), false), arrow.field("value", arrowType(type.value)));
  }
}
