// Reads the values of an Arrow array as plain data. The library's own getters round timestamps, cut 256-bit decimals
// in half, drop a text's leading U+FEFF, and confuse the names of members with their own.
import { Binary, BinaryView, type Data, DataType, LargeBinary, Vector } from "apache-arrow";

type ValueReader = (row: number) => unknown;

/** A timestamp or decimal is its integer, a list an array, a struct an object, and a map an array of pairs. */
export function readerOf(data: Data): ValueReader {
  checkExtent(data);
  const read = presentReaderOf(data);
  return data.nullCount === 0 ? read : (row) => (data.getValid(row) ? read(row) : null);
}

/** The library trusts a file's counts and offsets. Damaged ones would give undefined values, or lists without end. */
function checkExtent({ type, length, stride, values, valueOffsets, children }: Data): void {
  if (length === 0 || DataType.isNull(type) || DataType.isUnion(type)) return;
  if (!hasRoom()) throw new Error("a batch is damaged");

  function hasRoom(): boolean {
    if (valueOffsets) return areInOrder(valueOffsets, length, (children[0] ?? values).length);
    if (DataType.isStruct(type)) return children.every((child) => child.length >= length);
    if (DataType.isFixedSizeList(type)) return children[0].length >= length * type.listSize;
    return values.length >= (DataType.isBool(type) ? length / 8 : length * stride);
  }
}

function areInOrder(offsets: ArrayLike<number | bigint>, count: number, end: number): boolean {
  for (let row = 0; row < count; row++) {
    if (!(offsets[row] <= offsets[row + 1])) return false;
  }
  return offsets[0] >= 0 && offsets[count] <= end;
}

function presentReaderOf(data: Data): ValueReader {
  const { type, values, stride, valueOffsets } = data as Data<DataType> & { valueOffsets: ArrayLike<number | bigint> };
  const listReader = (read: ValueReader) => (row: number) =>
    range(read, Number(valueOffsets[row]), Number(valueOffsets[row + 1]));
  if (DataType.isTimestamp(type)) return (row) => values[row];
  if (DataType.isDecimal(type)) return (row) => integerOf(values.subarray(stride * row, stride * (row + 1)));
  if (DataType.isUtf8(type)) return textReader(data, new Binary());
  if (DataType.isLargeUtf8(type)) return textReader(data, new LargeBinary());
  if (DataType.isUtf8View(type)) return textReader(data, new BinaryView());
  if (DataType.isDictionary(type)) return dictionaryReader(data);
  if (DataType.isList(type) || DataType.isLargeList(type)) return listReader(readerOf(data.children[0]));
  if (DataType.isFixedSizeList(type)) {
    const read = readerOf(data.children[0]);
    return (row) => range(read, type.listSize * row, type.listSize * (row + 1));
  }
  if (DataType.isMap(type)) {
    const [readKey, readValue] = data.children[0].children.map(readerOf);
    return listReader((entry) => [readKey(entry), readValue(entry)]);
  }
  if (DataType.isStruct(type)) {
    const readers = data.children.map(readerOf);
    return (row) => Object.fromEntries(type.children.map(({ name }, index) => [name, readers[index](row)]));
  }
  const vector = new Vector([data]);
  return (row) => vector.get(row);
}

function range(read: ValueReader, start: number, end: number): unknown[] {
  return Array.from({ length: end - start }, (_, index) => read(start + index));
}

/** The words are in two's complement, the lowest first. */
function integerOf(words: Uint32Array): bigint {
  const unsigned = words.reduceRight((high, word) => (high << 32n) | BigInt(word), 0n);
  return BigInt.asIntN(32 * words.length, unsigned);
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function textReader(data: Data, binary: DataType): ValueReader {
  const vector = new Vector([data.clone(binary)]);
  return (row) => decoder.decode(vector.get(row));
}

/** A stream may add to a dictionary, which then has several parts. */
function dictionaryReader({ values, dictionary }: Data): ValueReader {
  const parts = (dictionary?.data ?? []).map((part) => ({ length: part.length, read: readerOf(part) }));
  return (row) => {
    let position = Number(values[row]);
    for (const { length, read } of parts) {
      if (position >= 0 && position < length) return read(position);
      position -= length;
    }
    throw new Error("a batch names a value that its dictionary lacks");
  };
}
