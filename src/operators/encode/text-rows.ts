// What the JSON and CSV encoders share: describing a batch to a kernel, and making room for its text.
import { arrayOf, type DataType, mapOf, STRING, sameType } from "../../columns/types.ts";
import type { Pointer, Vector } from "../../columns/vector.ts";
import { kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf, vectorOf } from "../../memory/values.ts";
import { writeStyles, writeWords } from "./styles.ts";

/** A comma and two brackets. */
const ROW_FRAME_BYTES = 3;

/** Writes a batch into `scratch`. The vectors hold values, not dictionary codes. */
export type RowEncoder = (
  vectors: readonly Vector[],
  rowCount: number,
  scratch: Scratch,
) => { pointer: Pointer; byteLength: number };

/** Returns the address after what it wrote. */
type TextKernel = (columns: Pointer, rowCount: number, output: Pointer) => number;

/** `constants` must last as long as the encoder. `write` takes at most `growthMax` times the room of JSON. */
export function createTextEncoder(
  types: readonly DataType[],
  constants: Scratch,
  growthMax: number,
  write: TextKernel,
): RowEncoder {
  const encodedTypes = types.map(withWideDecimalsAsText);
  const needsConversion = types.map((type, index) => !sameType(type, encodedTypes[index]));
  const styles = writeStyles(encodedTypes, constants);

  return (vectors, rowCount, scratch) => {
    const columns: number[] = [];
    let capacity = rowCount * ROW_FRAME_BYTES;
    for (const [index, vector] of vectors.entries()) {
      const { values, validity } = needsConversion[index]
        ? vectorOf(encodedTypes[index], valuesOf(types[index], vector, rowCount), scratch)
        : vector;
      columns.push(styles[index], values, validity);
      capacity += kernels.encode.measureColumn(styles[index], values, validity, rowCount);
    }
    const pointer = scratch.allocate(growthMax * capacity);
    const end = write(writeWords(columns, scratch), rowCount, pointer) >>> 0;
    return { pointer, byteLength: end - pointer };
  };
}

/** A wide decimal's `Value` is already the text that a reply shows. */
function withWideDecimalsAsText(type: DataType): DataType {
  if (type.name === "ARRAY") return arrayOf(withWideDecimalsAsText(type.element));
  if (type.name === "MAP") return mapOf(withWideDecimalsAsText(type.key), withWideDecimalsAsText(type.value));
  return type.name === "BIG_DECIMAL" && !type.fixed ? STRING : type;
}
