// A Parquet leaf column of one row group, kept as hyparquet decodes its pages, so that a value in a dictionary is
// converted once and not once for each row.
import { crc32 } from "node:zlib";
import type { DecodedArray } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { convert } from "hyparquet/src/convert.js";
import { decompressPage, readDataPage, readDataPageV2 } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import type { Field } from "../../catalog/schema.ts";
import { BadValue } from "../../catalog/values/convert.ts";
import type { ColumnBuffer } from "../../storage/buffers/column-buffer.ts";
import { countWhile } from "../../storage/indexes/lookup.ts";
import { bufferFor } from "../../storage/writer.ts";
import type { Destination } from "./format.ts";
import { appendPlain } from "./parquet-plain.ts";
import { BLOCK_BYTES_MAX, readValue, type TypedColumn } from "./typed.ts";

type Decoder = Parameters<typeof convert>[1];

/** The values of a dictionary or of one plain page. The position after the last stands for NULL. */
type Entries = { readonly raw: DecodedArray; converted?: DecodedArray; buffers?: Map<Field, ColumnBuffer | undefined> };

/** Without `positions`, its rows are its entries. */
type Page = Readonly<{
  firstRow: number;
  rowCount: number;
  entries: Entries;
  positions?: Uint32Array;
  repetitionLevels: ArrayLike<number>;
  definitionLevels: ArrayLike<number>;
}>;

type StoredPage = Readonly<{ header: ReturnType<typeof parquetHeader>; bytes: Uint8Array }>;

/** The pages of a column chunk, still compressed. One that is too large or fails its checksum is refused. */
export function pagesOf(chunk: Uint8Array): StoredPage[] {
  const pages: StoredPage[] = [];
  const reader = { view: new DataView(chunk.buffer, chunk.byteOffset, chunk.length), offset: 0 };
  while (reader.offset < chunk.length) {
    const header = parquetHeader(reader);
    if (!(header.compressed_page_size >= 0)) throw new Error("a page has no size");
    if (header.uncompressed_page_size > BLOCK_BYTES_MAX) throw new Error("a page is larger than 1 GiB");
    const bytes = chunk.subarray(reader.offset, reader.offset + header.compressed_page_size);
    if (header.crc !== undefined && crc32(bytes) !== header.crc >>> 0) throw new Error("a page fails its checksum");
    reader.offset += header.compressed_page_size;
    pages.push({ header, bytes });
  }
  return pages;
}

/** Within a list, its rows are the format's slots: one for each element, and one for a list that has none. */
export class PagedColumn {
  readonly pages: Page[] = [];

  constructor(
    chunk: Uint8Array,
    rowCount: number,
    private readonly decoder: Decoder,
    private readonly column: TypedColumn,
  ) {
    const unpack = (bytes: Uint8Array, length: number) =>
      decompressPage(bytes, length, decoder.codec, decoder.compressors);
    let dictionary: Entries | undefined;
    const valueLevel = getMaxDefinitionLevel(decoder.schemaPath);
    let firstRow = 0;
    for (const { header, bytes } of pagesOf(chunk)) {
      const { dictionary_page_header: ofDictionary, data_page_header: ofData, uncompressed_page_size: length } = header;
      if (ofDictionary) {
        const { buffer, byteOffset } = unpack(bytes, length);
        const plain = { view: new DataView(buffer, byteOffset, length), offset: 0 };
        dictionary = { raw: readPlain(plain, decoder.type, ofDictionary.num_values, decoder.element.type_length) };
        continue;
      }
      const valueCount = (ofData ?? header.data_page_header_v2)?.num_values;
      if (valueCount === undefined) continue;
      if (firstRow + valueCount > rowCount) throw new Error("a column has more rows than its row group");
      const { dataPage, repetitionLevels, definitionLevels } = ofData
        ? readDataPage(unpack(bytes, length), ofData, decoder)
        : readDataPageV2(bytes, header, decoder);
      const isCoded = (ofData ?? header.data_page_header_v2)?.encoding.endsWith("_DICTIONARY");
      if (isCoded && !dictionary) throw new Error("a page needs a dictionary that is missing");
      const entries = isCoded && dictionary ? dictionary : { raw: dataPage };
      const positions = positionsOf(
        entries,
        isCoded ? (dataPage as number[]) : undefined,
        definitionLevels,
        valueLevel,
      );
      this.pages.push({ firstRow, rowCount: valueCount, entries, positions, repetitionLevels, definitionLevels });
      firstRow += valueCount;
    }
    if (firstRow < rowCount) throw new Error("a column has fewer rows than its row group");
  }

  /** In hyparquet's form. */
  valueAt(row: number): unknown {
    const { firstRow, entries, positions } = this.pages[this.pageOf(row)];
    return this.convertedOf(entries)[positions ? positions[row - firstRow] : row - firstRow];
  }

  /** The rows from `start` to before `end`. */
  append(start: number, end: number, destination: Destination): true {
    for (let index = this.pageOf(start); this.pages[index]?.firstRow < end; index++) {
      const { firstRow, rowCount, entries, positions } = this.pages[index];
      const from = Math.max(start - firstRow, 0);
      const to = Math.min(end - firstRow, rowCount);
      const source = positions && this.bufferOf(entries, destination);
      if (source) destination.buffer.appendRows(source, positions.subarray(from, to));
      else if (!positions) this.appendEntries(entries, from, to, destination);
      else for (const position of positions.subarray(from, to)) this.appendOther(entries, position, destination);
    }
    return true;
  }

  private pageOf(row: number): number {
    return countWhile(this.pages.length, (index) => this.pages[index].firstRow <= row) - 1;
  }

  private convertedOf(entries: Entries): DecodedArray {
    entries.converted ??= convert(entries.raw, this.decoder);
    return entries.converted;
  }

  /** Nothing if an entry is bad, since only a row that has it may fail. */
  private bufferOf(entries: Entries, destination: Destination): ColumnBuffer | undefined {
    entries.buffers ??= new Map();
    return entries.buffers.getOrInsertComputed(destination.field, ({ type }) => {
      const buffer = bufferFor(type);
      try {
        this.appendEntries(entries, 0, entries.raw.length, { ...destination, buffer });
      } catch (error) {
        if (error instanceof BadValue) return undefined;
        throw error;
      }
      buffer.appendNull();
      return buffer;
    });
  }

  private appendEntries(entries: Entries, from: number, to: number, destination: Destination): void {
    const appendOther = (position: number) => this.appendOther(entries, position, destination);
    appendPlain(
      { raw: entries.raw, from, to, element: this.decoder.element, column: this.column, appendOther },
      destination,
    );
  }

  private appendOther(entries: Entries, position: number, { buffer, general }: Destination): void {
    buffer.append(general(readValue(this.column, this.convertedOf(entries)[position])));
  }
}

/** `levels` is below `valueLevel` for each NULL row, or is empty. `codes` has an item for each other row. */
function positionsOf(
  { raw }: Entries,
  codes: readonly number[] | undefined,
  levels: ArrayLike<number>,
  valueLevel: number,
) {
  const valueCount = (codes ?? raw).length;
  const hasNulls = levels.length > valueCount;
  if (!codes && !hasNulls) return undefined;
  const positions = new Uint32Array(hasNulls ? levels.length : valueCount);
  for (let row = 0, next = 0; row < positions.length; row++) {
    const isNull = hasNulls && levels[row] < valueLevel;
    const position = isNull ? raw.length : codes ? codes[next++] : next++;
    if (!isNull && !(position < raw.length)) throw new Error("a page names a value that its dictionary lacks");
    positions[row] = position;
  }
  return positions;
}
