// Writes one column of a segment: its dictionary, its blocks and its indexes.
import { type DataType, typeText } from "../columns/types.ts";
import { integerBody, writeBlocks } from "./blocks.ts";
import type { ColumnBuffer } from "./buffers/column-buffer.ts";
import type { ColumnLayout, ContainerWriter } from "./container.ts";
import type { IndexKind } from "./format.ts";
import { writeBloom } from "./indexes/bloom.ts";
import { keysOf, writeOrder } from "./indexes/order.ts";
import type { ColumnSummary } from "./summary.ts";

export type NamedType = Readonly<{ name: string; type: DataType }>;

/** The rows of a `sorted` column must already be in order. */
export function writeColumn(
  file: ContainerWriter,
  { name, type }: NamedType,
  buffer: ColumnBuffer,
  indexes: readonly IndexKind[],
): Readonly<{ layout: ColumnLayout; summary: ColumnSummary }> {
  const column = buffer.encode(indexes.includes("sorted") || indexes.includes("range"));
  const { encoding, sketch, integersAt, listAt, textOf } = column;
  const { validity } = buffer;
  const valueCount = buffer.rowCount - buffer.nullCount;
  const dictionary = column.dictionary && file.add(column.dictionary.byteLength, column.dictionary.fill);
  const { directory, range } = writeBlocks(
    file,
    validity,
    (firstRow, present) => listAt?.(firstRow, present.length) ?? integerBody(integersAt(firstRow, present), present),
  );

  const isSorted = indexes.includes("sorted");
  const needsOrder = !isSorted && indexes.some((kind) => kind !== "bloom");
  // A dictionary already tells exactly which values there are.
  const needsBloom = indexes.includes("bloom") && encoding.kind !== "dictionary";
  const keys = needsOrder || needsBloom ? keysOf(column, validity) : new Int32Array();
  const order = needsOrder ? writeOrder(file, keys, validity) : undefined;
  const bloom = needsBloom ? writeBloom(file, keys, validity, sketch.estimate()) : undefined;
  return {
    layout: {
      name,
      encoding,
      directory,
      dictionary,
      order: isSorted ? { count: valueCount, keys: directory } : order,
      bloom,
    },
    summary: {
      name,
      type: typeText(type),
      valueCount,
      min: range && textOf?.(range.min),
      max: range && textOf?.(range.max),
      scale: encoding.kind === "decimals" ? encoding.scale : undefined,
      dictionaryEntries: encoding.kind === "dictionary" ? encoding.count : undefined,
      sketch: sketch.toText(),
    },
  };
}
