// Finds, by a segment's indexes, the rows that can pass a scan's conditions.
import { bufferOf } from "../../columns/codec.ts";
import type { Bounds } from "../../columns/vector.ts";
import { hashBytes, viewOf } from "../buffers/distinct-values.ts";
import { placeInList, rowsInBlock, StoredBlock } from "../decode.ts";
import {
  BLOCK_ROWS,
  BlockEntry,
  type Blocks,
  type IndexKind,
  type OrderIndex,
  type Segment,
  type StoredColumn,
} from "../format.ts";
import { mayHold } from "./bloom.ts";

/**
 * What a column must be: in one of some disjoint ranges of its stored integers, or one of some values of the bytes
 * kind. `kinds` are the indexes that may be used.
 */
export type Lookup = Readonly<{ column: string; kinds: readonly IndexKind[] }> &
  (Readonly<{ ranges: readonly Bounds[] }> | Readonly<{ texts: readonly Uint8Array[] }>);

/** In the time that an index takes to give one row, or to find one key, a scan tests about this many rows. */
const ROW_COST = 128;
const KEY_COST = 2048;
/** Below this cost either way is quick, and the index is used. */
const COST_FLOOR = 8 * BLOCK_ROWS;

/** No segment is large enough to look up more. */
export const KEYS_MAX = 2 ** 20 / KEY_COST;

const NO_ROWS = new Uint32Array();

/** Positions in an order index, `end` not included. */
type Span = Readonly<{ start: number; end: number }>;

/**
 * Ascending row numbers, or nothing if a plain scan is cheaper. Only the most selective index is read, and hashes
 * collide, so the scan still has to test these rows.
 */
export function candidateRows(segment: Segment, conditions: readonly Lookup[]): Uint32Array | undefined {
  const costMax = Math.max(segment.rowCount, COST_FLOOR);
  let best: Readonly<{ reader: OrderReader; spans: readonly Span[]; count: number }> | undefined;
  for (const condition of conditions) {
    const column = segment.column(condition.column);
    if (!column) return NO_ROWS;
    const bloom = condition.kinds.includes("bloom") ? column.indexes.bloom : undefined;
    const order = condition.kinds.some((kind) => kind !== "bloom") ? column.indexes.order : undefined;
    const keyCount = "texts" in condition ? condition.texts.length : condition.ranges.length;
    if (keyCount * KEY_COST > costMax) continue;
    const wanted = "texts" in condition ? keysOfTexts(column, condition.texts) : condition.ranges;
    const ranges = wanted.filter(({ min, max }) => min < max || (min === max && (!bloom || mayHold(bloom(), min))));
    if (ranges.length === 0) return NO_ROWS;
    if (!order) continue;
    const reader = new OrderReader(order, order.rows ? order.count : segment.rowCount);
    const spans = ranges.map(({ min, max }) => ({ start: reader.countBelow(min), end: reader.countBelow(max + 1n) }));
    const count = spans.reduce((total, { start, end }) => total + end - start, 0);
    if (count === 0) return NO_ROWS;
    if (count * ROW_COST <= costMax && (!best || count < best.count)) best = { reader, spans, count };
  }
  return best?.reader.rowsOf(best.spans, best.count);
}

function keysOfTexts(column: StoredColumn, texts: readonly Uint8Array[]): Bounds[] {
  const { encoding } = column;
  const keys =
    encoding.kind === "dictionary"
      ? texts.flatMap((text) => codeOf(text, bufferOf(column.dictionary()), encoding.count) ?? [])
      : texts.map((text) => hashBytes(viewOf(text), 0, text.length));
  return [...new Set(keys)].map((key) => ({ min: BigInt(key), max: BigInt(key) }));
}

function codeOf(text: Uint8Array, dictionary: Buffer, count: number): number | undefined {
  const compare = (code: number) => dictionary.compare(text, 0, text.length, ...placeInList(dictionary, count, code));
  const code = countWhile(count, (candidate) => compare(candidate) < 0);
  return code < count && compare(code) === 0 ? code : undefined;
}

/** Opening a block takes longer than searching it. */
const openedBlocks = new WeakMap<Blocks, StoredBlock[]>();

class OrderReader {
  private readonly directory: DataView;

  /** `storedCount` is the length of its `keys`, NULLs included. */
  constructor(
    private readonly order: OrderIndex,
    private readonly storedCount: number,
  ) {
    this.directory = viewOf(order.keys.directory());
  }

  /** How many keys are less than `key`. The directory tells which one block to read. */
  countBelow(key: bigint): number {
    const { keys, count } = this.order;
    const blockCount = Math.ceil(count / BLOCK_ROWS);
    const boundOf = (index: number, field: number) => this.directory.getBigInt64(index * BlockEntry.size + field, true);
    const index = countWhile(blockCount, (candidate) => boundOf(candidate, BlockEntry.max) < key);
    if (index === blockCount) return count;
    if (boundOf(index, BlockEntry.min) >= key) return index * BLOCK_ROWS;
    return index * BLOCK_ROWS + countWhile(rowsInBlock(index, count), this.blockOf(keys, index).below(key));
  }

  rowsOf(spans: readonly Span[], count: number): Uint32Array {
    const rows = new Uint32Array(count);
    let filled = 0;
    for (const { start, end } of spans) {
      for (let position = start; position < end; ) {
        const index = Math.floor(position / BLOCK_ROWS);
        const block = this.order.rows && this.blockOf(this.order.rows, index);
        const [min, step] = [Number(block?.min), Number(block?.step)];
        for (const last = Math.min(end, (index + 1) * BLOCK_ROWS); position < last; position++) {
          rows[filled++] = block ? min + step * block.narrowAt(position % BLOCK_ROWS) : position;
        }
      }
    }
    return rows.sort();
  }

  private blockOf(blocks: Blocks, index: number): StoredBlock {
    const opened = openedBlocks.getOrInsertComputed(blocks, () => []);
    opened[index] ??= new StoredBlock(blocks, index, rowsInBlock(index, this.storedCount));
    return opened[index];
  }
}

/** Binary search: how many of the first `count` numbers pass a test that only a prefix of them passes. */
export function countWhile(count: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = low + Math.floor((high - low) / 2);
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
