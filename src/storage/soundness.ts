// What must hold of a segment's parts beyond their checksums, since kernels index memory by what they say.
import { contains } from "../columns/bounds.ts";
import { type DataType, FIXED_PRECISION_MAX, kindOf } from "../columns/types.ts";
import type { Bounds, Shape } from "../columns/vector.ts";
import { areWellFormed, hasInnerLayout } from "../columns/well-formed.ts";
import { aligned, type ColumnLayout, type Footer, type Region } from "./container.ts";
import { placeInList, rowsInBlock } from "./decode.ts";
import { BLOCK_ROWS, BlockEntry, type Encoding } from "./format.ts";
import { GROUP_BYTES } from "./indexes/bloom.ts";

const WIDTHS = [0, 1, 2, 4, 8];
const BOOLEAN_BOUNDS: Bounds = { min: 0n, max: 1n };

export type Entry = Region &
  Bounds &
  Readonly<{ step: bigint; width: number; nullCount: number; rowCount: number; validityBytes: number }>;

/** What a directory says of all its blocks. Without a value that is not NULL, there is no `range`. */
export type Overview = Readonly<{ range?: Bounds; hasNulls: boolean }>;

/** `footer` is any JSON. */
export function isSoundFooter(footer: Footer): boolean {
  return (
    isCount(footer?.rowCount) &&
    Array.isArray(footer.columns) &&
    footer.columns.every((layout) => layout && isSoundLayout(layout, footer.rowCount))
  );
}

function isSoundLayout({ encoding, directory, dictionary, order, bloom }: ColumnLayout, rowCount: number): boolean {
  const isDirectory = (region: Region, count: number) =>
    isRegion(region) && region.byteLength === BlockEntry.size * Math.ceil(count / BLOCK_ROWS);
  const isOrder = ({ count, keys, rows }: NonNullable<typeof order>) =>
    isCount(count) &&
    count <= rowCount &&
    (rows ? isDirectory(keys, count) && isDirectory(rows, count) : isDirectory(keys, rowCount));
  return (
    isSoundEncoding(encoding) &&
    isDirectory(directory, rowCount) &&
    (encoding.kind === "dictionary" ? isRegion(dictionary) : !dictionary) &&
    (!order || isOrder(order)) &&
    (!bloom || (isRegion(bloom) && bloom.byteLength > 0 && bloom.byteLength % GROUP_BYTES === 0))
  );
}

function isSoundEncoding(encoding: Encoding): boolean {
  if (encoding?.kind === "dictionary") return isCount(encoding.count);
  if (encoding?.kind === "decimals" || encoding?.kind === "scaledDoubles") {
    return isCount(encoding.scale) && encoding.scale <= FIXED_PRECISION_MAX;
  }
  return ["integers", "doubles", "bytes"].includes(encoding?.kind);
}

function isRegion(region: Region | undefined): boolean {
  return Boolean(region && isCount(region.offset) && isCount(region.byteLength));
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < 2 ** 32;
}

/** `totalRows` are those of all the directory's blocks. */
export function entryAt(directory: Buffer, index: number, totalRows: number): Entry {
  const long = (field: number) => directory.readBigInt64LE(index * BlockEntry.size + field);
  const word = (field: number) => directory.readUInt32LE(index * BlockEntry.size + field);
  const rowCount = rowsInBlock(index, totalRows);
  return {
    min: long(BlockEntry.min),
    max: long(BlockEntry.max),
    step: long(BlockEntry.step),
    width: word(BlockEntry.width),
    nullCount: word(BlockEntry.nullCount),
    offset: word(BlockEntry.offset),
    byteLength: word(BlockEntry.byteLength),
    checksum: word(BlockEntry.checksum),
    rowCount,
    validityBytes: word(BlockEntry.nullCount) > 0 ? aligned(rowCount / 8) : 0,
  };
}

/** Nothing if the directory is not sound. */
export function overviewOf(directory: Buffer, totalRows: number, hasLists: boolean): Overview | undefined {
  let range: Bounds | undefined;
  let hasNulls = false;
  for (let index = 0; index * BLOCK_ROWS < totalRows; index++) {
    const entry = entryAt(directory, index, totalRows);
    if (!isSoundEntry(entry, hasLists)) return undefined;
    const { min, max, nullCount, rowCount } = entry;
    hasNulls ||= nullCount > 0;
    if (nullCount === rowCount || hasLists) continue;
    range = { min: range && range.min < min ? range.min : min, max: range && range.max > max ? range.max : max };
  }
  return { range, hasNulls };
}

function isSoundEntry(entry: Entry, hasLists: boolean): boolean {
  const { min, max, step, width, nullCount, rowCount } = entry;
  const bodyBytes = entry.byteLength - entry.validityBytes;
  if (entry.offset !== aligned(entry.offset) || nullCount > rowCount || step < 1n) return false;
  if (hasLists) return width === 0 && bodyBytes >= 4 * (rowCount + 1);
  if (nullCount === rowCount && (min !== 0n || max !== 0n)) return false;
  return WIDTHS.includes(width) && bodyBytes === width * rowCount && (width === 0 ? min === max : min < max);
}

/** `listed` is the type of the values of a bytes block. */
export function isSoundBlock(block: Buffer, entry: Entry, listed: DataType | undefined): boolean {
  const { rowCount, validityBytes } = entry;
  const isNull = (row: number) => validityBytes > 0 && ((block[row >> 3] >> (row & 7)) & 1) === 0;
  let nullCount = 0;
  for (let row = 0; validityBytes > 0 && row < rowCount; row++) nullCount += Number(isNull(row));
  if (nullCount !== entry.nullCount) return false;
  const body = block.subarray(validityBytes);
  if (listed) return isSoundList(body, rowCount, listed, isNull);
  return entry.width === 0 || largestNumber(body, entry.width) <= (entry.max - entry.min) / entry.step;
}

/** It reads whole words, which is quicker than bytes. The padding after a block is zeros. */
function largestNumber(body: Buffer, width: number): bigint {
  const words = new Uint32Array(body.buffer, body.byteOffset, Math.ceil(body.length / 4));
  let high = 0;
  let low = 0;
  if (width === 8) {
    for (let index = 1; index < words.length; index += 2) {
      if (words[index] < high || (words[index] === high && words[index - 1] <= low)) continue;
      high = words[index];
      low = words[index - 1];
    }
    return (BigInt(high) << 32n) + BigInt(low);
  }
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    if (width === 4) low = Math.max(low, word);
    else if (width === 2) low = Math.max(low, word & 0xffff, word >>> 16);
    else low = Math.max(low, word & 0xff, (word >>> 8) & 0xff, (word >>> 16) & 0xff, word >>> 24);
  }
  return BigInt(low);
}

function isSoundList(list: Buffer, count: number, type: DataType, isNull: (row: number) => boolean): boolean {
  const headBytes = 4 * (count + 1);
  if (list.length < headBytes || list.byteOffset % 4 !== 0) return false;
  const offsets = new Uint32Array(list.buffer, list.byteOffset, count + 1);
  for (let index = 0; index < count; index++) if (offsets[index] > offsets[index + 1]) return false;
  if (offsets[0] !== 0 || offsets[count] !== list.length - headBytes) return false;
  return !hasInnerLayout(type) || areWellFormed(type, list, count, isNull);
}

export function isSoundDictionary(list: Buffer, count: number, type: DataType): boolean {
  if (!isSoundList(list, count, type, () => false)) return false;
  for (let code = 1; code < count; code++) {
    const [start, end] = placeInList(list, count, code);
    const before = start - (list.readUInt32LE(4 * code) - list.readUInt32LE(4 * code - 4));
    let same = 0;
    while (before + same < start && start + same < end && list[before + same] === list[start + same]) same++;
    const isAscending = start + same < end && (before + same === start || list[before + same] < list[start + same]);
    if (!isAscending) return false;
  }
  return true;
}

/** Whether a column can be read as the catalog describes it. */
export function fitsShape(encoding: Encoding, { range, hasNulls }: Overview, shape: Shape): boolean {
  const { type, nullable, bounds } = shape;
  const kind = kindOf(type);
  const fits = (allowed: Bounds | undefined, factor = 1n) =>
    !range || !allowed || contains(allowed, { min: range.min * factor, max: range.max * factor });
  if (hasNulls && !nullable) return false;
  switch (encoding.kind) {
    case "integers":
      return kind === "boolean"
        ? fits(BOOLEAN_BOUNDS)
        : kind === "integer" && type.name !== "BIG_DECIMAL" && fits(bounds);
    case "doubles":
    case "scaledDoubles":
      return kind === "double";
    case "decimals": {
      if (type.name !== "BIG_DECIMAL") return false;
      const addedScale = (type.fixed?.scale ?? encoding.scale) - encoding.scale;
      return addedScale >= 0 && fits(bounds, 10n ** BigInt(addedScale));
    }
    case "dictionary":
    case "bytes":
      return kind === "bytes";
  }
}
