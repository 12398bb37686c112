// What is timed of each kernel family.
import { arrayOf, type DataType, DOUBLE, INT, LONG, STRING, TIMESTAMP } from "../../src/columns/types.ts";
import type { Pointer } from "../../src/columns/vector.ts";
import { readingFrom } from "../../src/kernels/block-files.ts";
import { heap, kernels } from "../../src/memory/arena.ts";
import { Scratch } from "../../src/memory/scratch.ts";
import { vectorOf } from "../../src/memory/values.ts";
import { createJsonEncoder } from "../../src/operators/encode/json-rows.ts";
import { bitmapBytes } from "../../src/operators/runtime-filter.ts";
import { BLOCK_ROWS, BlockEntry } from "../../src/storage/format.ts";
import { type Random, scramble } from "../workloads/generate.ts";
import { hexId, PERIOD_MS, START_MS } from "../workloads/values.ts";
import type { Inputs } from "./inputs.ts";

/** `prepare` makes the inputs and returns one pass over them, which reads `rowBytes` of input for each row. */
export type KernelCase = Readonly<{
  name: string;
  rowBytes: number;
  /** It reads a table at random, and not its input in order. */
  isRandom?: boolean;
  /** If a pass does not take one step for each row. */
  stepsPerRow?: number;
  prepare: (inputs: Inputs) => () => void;
}>;

type Column = Readonly<{ type: DataType; stride: number; rowBytes: number; make: (inputs: Inputs) => Pointer }>;
type Step = (values: Pointer, output: Pointer) => unknown;

const STORED_MAX = 200_000;
const RECEIVER_COUNT = 16;
const count = BLOCK_ROWS;

function numbers(type: DataType, make: (random: Random) => number | bigint): Column {
  return { type, stride: 8, rowBytes: 8, make: (inputs) => inputs.numbers(type, make) };
}

const integers = numbers(LONG, (random) => BigInt(random.below(1e9)));
const prices = numbers(DOUBLE, (random) => random.below(1e7) / 100);
const fractions = numbers(DOUBLE, (random) => random.fraction());
const times = numbers(TIMESTAMP, (random) => BigInt(START_MS + random.below(PERIOD_MS)));
const texts: Column = {
  type: STRING,
  stride: 16,
  rowBytes: 48,
  make: (inputs) => inputs.views(STRING, (random) => hexId(random.below(1e9)) + hexId(random.below(1e9))),
};
const triples: Column = {
  type: arrayOf(INT),
  stride: 16,
  rowBytes: 47,
  make: (inputs) => inputs.views(arrayOf(INT), (random) => [random.below(9), random.below(9), random.below(9)]),
};

/** A kernel that reads one column from start to end. */
function streaming(name: string, column: Column, prepare: (scratch: Scratch) => Step): KernelCase {
  return {
    name,
    rowBytes: column.rowBytes,
    prepare(inputs) {
      const values = column.make(inputs);
      const step = prepare(inputs.scratch);
      return inputs.inBatches((row) => step(values + row * column.stride, inputs.output));
    },
  };
}

function encoding(name: string, column: Column): KernelCase {
  return streaming(`encode: ${name}`, column, (constants) => {
    const encode = createJsonEncoder([column.type], constants);
    const scratch = new Scratch(constants.budget);
    return (values) => {
      scratch.reset();
      encode([{ values, validity: 0 }], count, scratch);
    };
  });
}

/** A kernel on a segment's column of 32-bit numbers, which it brings in from outside the arena. */
function scanning(
  name: string,
  prepare: (column: Pointer, scratch: Scratch) => (block: number, output: Pointer) => void,
) {
  return {
    name: `scan: ${name}`,
    rowBytes: 4,
    prepare(inputs: Inputs) {
      const { scratch, rowCount, output } = inputs;
      const blockCount = rowCount / BLOCK_ROWS;
      const directory = scratch.filled(BlockEntry.size * blockCount, 0);
      const stored = inputs.words((random) => random.below(STORED_MAX));
      const blocks = Array.from({ length: blockCount }, (_, block) => {
        const entry = directory + BlockEntry.size * block;
        heap.integers[(entry + BlockEntry.max) / 8] = BigInt(STORED_MAX);
        heap.integers[(entry + BlockEntry.step) / 8] = 1n;
        heap.words[(entry + BlockEntry.width) / 4] = 4;
        heap.words[(entry + BlockEntry.byteLength) / 4] = 4 * count;
        return heap.bytes.subarray(stored + 4 * count * block, stored + 4 * count * (block + 1));
      });
      const column = scratch.allocate(kernels.scan.columnBytes(rowCount, 4));
      const step = prepare(column, scratch);
      const pass = inputs.inBatches((row) => step(row / BLOCK_ROWS, output));
      return () => {
        kernels.scan.openColumn(column, 0, directory, rowCount);
        readingFrom([{ block: (index) => blocks[index] }], pass);
      };
    },
  };
}

/** An empty table that one distinct hash for each row fills by half. */
function hashTable(inputs: Inputs) {
  const bits = Math.log2(inputs.rowCount) + 1;
  const slots = inputs.scratch.filled(8 << bits, 0);
  const clear = () => heap.bytes.fill(0, slots, slots + (8 << bits));
  return { bits, slots, clear, hashes: inputs.words((_, row) => scramble(row)) };
}

function joinTable(inputs: Inputs) {
  const { bits, slots, clear, hashes } = hashTable(inputs);
  const first = inputs.scratch.allocate(8 * inputs.rowCount);
  const rows = inputs.words((_, row) => first + 8 * row);
  const link = inputs.inBatches((row) =>
    kernels.join.linkHashed(slots, bits, hashes + 4 * row, 0, rows + 4 * row, count, false, inputs.output),
  );
  const probe = inputs.inBatches((row) => kernels.join.findHashed(slots, bits, hashes + 4 * row, count, inputs.output));
  function build(): void {
    clear();
    link();
  }
  return { build, probe };
}

function prepareProbe(inputs: Inputs): () => void {
  const { build, probe } = joinTable(inputs);
  build();
  return probe;
}

function prepareGrouping(inputs: Inputs): () => void {
  const { bits, slots, hashes } = hashTable(inputs);
  const { scratch, rowCount, output } = inputs;
  const states = scratch.filled(16 * rowCount, 0);
  const added = scratch.allocate(8 * count);
  const values = prices.make(inputs);
  return inputs.inBatches((row) => {
    kernels.aggregate.findHashed(slots, bits, 0, hashes + 4 * row, count, 0, 0, states + 16 * row, 16, output, added);
    kernels.aggregate.sumWords(true, output, 0, values + 8 * row, 0, count, false);
  });
}

function prepareGather(inputs: Inputs): () => void {
  const values = integers.make(inputs);
  const rows = inputs.words((random) => random.below(inputs.rowCount));
  return inputs.inBatches((row) => kernels.rows.gatherRows(8, values, rows + 4 * row, count, inputs.output));
}

function prepareSort(inputs: Inputs): () => void {
  const { scratch, rowCount } = inputs;
  const keys = inputs.keys();
  // One step that compares the whole first word of a row, and the step that ends the list.
  const steps = scratch.copyOf(new Uint8Array(Int32Array.of(-1, -1, 0, 1, 0, 0, 0, 0).buffer));
  const [rows, entries, spare] = [4, 8, 8].map((width) => scratch.allocate(width * rowCount));
  return () => {
    kernels.rows.sequence(keys, 8, rowCount, rows);
    kernels.sort.sortRows(steps, rows, rowCount, entries, spare, inputs.output);
  };
}

export const kernelCases: readonly KernelCase[] = [
  scanning(
    "decode",
    (column) => (block, output) => kernels.scan.readRows(column, 1n, 0, block * count, 0, count, output, 0),
  ),
  scanning("select a hundredth", (column, scratch) => {
    const [test, work, progress] = [kernels.scan.testBytes(), 10 * count, 16].map((size) => scratch.filled(size, 0));
    kernels.scan.describeRange(test, column, 5n, BigInt(STORED_MAX / 100), false);
    return (block, output) => kernels.scan.selectBlocks(test, 1, block, block + 1, 1, output, work, progress);
  }),
  scanning("select by a set", (column, scratch) => {
    const [test, work, progress] = [kernels.scan.testBytes(), 10 * count, 16].map((size) => scratch.filled(size, 0));
    const bits = scratch.filled(bitmapBytes(STORED_MAX), 0);
    for (let byte = 0; byte < STORED_MAX / 8; byte += 12) heap.bytes[bits + byte] = 1;
    kernels.scan.describeRange(test, column, 0n, BigInt(STORED_MAX), false);
    kernels.scan.describeSet(test, bits, 0n, STORED_MAX, false);
    return (block, output) => kernels.scan.selectBlocks(test, 1, block, block + 1, 1, output, work, progress);
  }),
  streaming("filter: select half", integers, (scratch) => {
    const mask = scratch.allocate(count);
    return (values, output) => {
      kernels.filter.inRange(false, values, 0n, 500_000_000n, false, count, mask);
      kernels.filter.listSet(mask, count, 0, output);
    };
  }),
  streaming(
    "expression: add doubles",
    prices,
    () => (values, output) => kernels.expression.calculateDoubles(0, values, values, count, output),
  ),
  { name: "rows: gather at random", isRandom: true, rowBytes: 12, prepare: prepareGather },
  streaming(
    "hash: integers",
    integers,
    () => (values, output) => kernels.hash.hashColumn(8, false, values, 0, count, true, output),
  ),
  streaming(
    "hash: text",
    texts,
    () => (values, output) => kernels.hash.hashColumn(16, false, values, 0, count, true, output),
  ),
  { name: "join: build", isRandom: true, rowBytes: 8, prepare: (inputs) => joinTable(inputs).build },
  { name: "join: probe", isRandom: true, rowBytes: 4, prepare: prepareProbe },
  streaming("aggregate: one sum", prices, (scratch) => {
    const state = scratch.filled(16, 0);
    return (values) => kernels.aggregate.sumDoublesOfOne(state, values, 0, count);
  }),
  { name: "aggregate: sum by distinct keys", isRandom: true, rowBytes: 12, prepare: prepareGrouping },
  streaming("statistics: variance", prices, (scratch) => {
    const state = scratch.filled(64, 0);
    return (values) => kernels.statistics.addCoMomentsToOne(values, values, 0, state, count);
  }),
  { name: "sort: 64-bit keys", isRandom: true, rowBytes: 8, prepare: prepareSort },
  streaming("window: running sum", integers, (scratch) => {
    const sums = scratch.allocate(8 * (count + 1));
    return (values) => kernels.window.sumBefore(values, count, sums);
  }),
  streaming("exchange: partition by hash", integers, (scratch) => {
    const [receivers, ends] = [scratch.allocate(4 * count), scratch.allocate(4 * RECEIVER_COUNT)];
    return (values, output) => {
      heap.bytes.fill(0, ends, ends + 4 * RECEIVER_COUNT);
      kernels.hash.hashColumn(8, false, values, 0, count, true, receivers);
      kernels.exchange.receiversOfHashes(receivers, count, RECEIVER_COUNT);
      kernels.exchange.listByReceiver(receivers, count, RECEIVER_COUNT, ends, output);
    };
  }),
  streaming("string: contains", texts, (scratch) => {
    const needles = vectorOf(STRING, Array(count).fill("cafe"), scratch).values;
    return (values, output) => kernels.string.contains(count, output, values, needles);
  }),
  streaming("time: year", times, () => (values, output) => kernels.time.year(count, output, values)),
  streaming("math: logarithm", prices, () => (values, output) => kernels.math.ln(count, output, values)),
  streaming(
    "array: count elements",
    triples,
    () => (values, output) => kernels.array.presentCounts(values, 0, count, output),
  ),
  encoding("integers", integers),
  encoding("prices", prices),
  encoding("any doubles", fractions),
  encoding("timestamps", times),
  encoding("text", texts),
];
