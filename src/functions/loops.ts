// The few ways in which a function's declaration drives a loop in `asm/`.
import { kindOf, typeText, type Value } from "../columns/types.ts";
import { type Pointer, VALUE_BYTES } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import { heap, kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { valuesOf, valuesOfBatch, vectorOf } from "../memory/values.ts";
import type { Call } from "../plan/expression.ts";
import type { Evaluate } from "./declare.ts";
import type { KernelImplementation, RowImplementation } from "./implementation.ts";

/** The longest string that a function may build. */
export const TEXT_BYTES_MAX = 2 ** 24;

/** One batch, with room for the result. `validity` is that of a `KernelBatch`. */
export type Rows = Readonly<{
  count: number;
  validity: Pointer;
  result: Pointer;
  /** Only in a loop that `makesNulls`: a copy of `validity`, in which the kernel may clear more rows. */
  resultValidity: Pointer;
  scratch: Scratch;
  input(index: number): Pointer;
}>;

export type Write = (rows: Rows) => void;

/** Reads the first input's texts into the result where it can, and clears those rows' `pending` bytes. */
export type Reader = (rows: Rows, pending: Pointer) => void;

type Prepare = KernelImplementation["prepare"];

type LoopOptions = Readonly<{ makesNulls?: boolean }>;

/** `write` fills the result, which is NULL where an input is. */
export function loop(write: (rows: Rows, call: Call) => void): Prepare {
  return preparedLoop((call) => (rows) => write(rows, call));
}

/** Like `loop`, for a kernel that reads tables made from the call's constants. */
export function preparedLoop(prepare: (call: Call, constants: Scratch) => Write, options: LoopOptions = {}): Prepare {
  return (call, constants) => {
    const write = prepare(call, constants);
    const valueBytes = VALUE_BYTES[kindOf(call.type)];
    return (batch) => {
      const { rowCount: count, validity, scratch } = batch;
      const result = scratch.allocate(count * valueBytes);
      const resultValidity = options.makesNulls ? copyOfValidity(validity, count, scratch) : 0;
      write({ count, validity, result, resultValidity, scratch, input: (index) => batch.input(index).values });
      return { values: result, validity: resultValidity || validity };
    };
  };
}

function copyOfValidity(validity: Pointer, count: number, scratch: Scratch): Pointer {
  return validity === 0 ? scratch.filled(count, 1) : scratch.copyOf(heap.bytes.subarray(validity, validity + count));
}

/** For a kernel that returns whether every result fitted its type. */
export function checkedLoop(write: (rows: Rows, call: Call) => boolean): Prepare {
  return loop((rows, call) => {
    if (!write(rows, call)) throw new SoleraError("execution", `${call.name} overflowed ${typeText(call.type)}.`);
  });
}

/**
 * For a kernel that does only the usual cases, and clears the `pending` byte of each row that it did. `evaluate`
 * does the rest, and may give NULL only in a loop that `makesNulls`.
 */
export function writeWithFallback(rows: Rows, call: Call, write: (pending: Pointer) => void, evaluate: Evaluate): void {
  const { count, validity, result, scratch } = rows;
  const pending = copyOfValidity(validity, count, scratch);
  write(pending);
  const list = scratch.allocate(4 * count);
  const left = heap.words.subarray(list / 4, list / 4 + kernels.filter.listSet(pending, count, 0, list));
  if (left.length === 0) return;

  const columns = call.inputs.map(({ type }, index) => {
    const values = scratch.allocate(VALUE_BYTES[kindOf(type)] * left.length);
    kernels.rows.gatherRows(VALUE_BYTES[kindOf(type)], rows.input(index), list, left.length, values);
    return valuesOfBatch(type, { values, validity: 0 }, left.length, scratch);
  });
  const results = columns[0].map((_, index) =>
    (evaluate as RowImplementation["evaluate"])(...columns.map((column) => column[index])),
  );
  const { values } = vectorOf(call.type, results, scratch);
  const width = VALUE_BYTES[kindOf(call.type)];
  for (const [index, row] of left.entries()) {
    heap.bytes.copyWithin(result + row * width, values + index * width, values + (index + 1) * width);
    if (results[index] === null) heap.bytes[rows.resultValidity + row] = 0;
  }
}

/**
 * For a kernel that makes new strings (see `asm/string/build.ts`). It runs with no `target` to say how much room
 * it needs, which is taken from the query's budget, and then runs again to write there.
 */
export function builtText(build: (rows: Rows, target: Pointer, call: Call) => number): Prepare {
  return loop((rows, call) => buildText(rows, call, (target) => build(rows, target, call)));
}

export function buildText(rows: Rows, call: Call, build: (target: Pointer) => number): void {
  const byteLength = build(0);
  if (byteLength < 0) throw textTooLong(call.name);
  const target = rows.scratch.allocate(byteLength);
  build(target);
  kernels.string.finishViews(rows.count, rows.result, target);
}

/** For a table of u32s. */
export function bytesOfWords(words: readonly number[]): Uint8Array {
  return new Uint8Array(Uint32Array.from(words).buffer);
}

export function textTooLong(name: string): SoleraError {
  return new SoleraError("resourceLimit", `${name} would make a string of more than ${TEXT_BYTES_MAX} bytes.`);
}

/**
 * For a kernel that reads a table compiled from the inputs at `indexes`, such as a pattern or a time zone. Literals are
 * compiled once. Otherwise the kernel gets each run of rows that share their values, which are texts or INTs.
 */
export function compiledLoop<Sources extends (string | number)[]>(
  indexes: readonly number[],
  compile: (sources: Sources, scratch: Scratch, call: Call) => Write,
  options?: LoopOptions,
): Prepare {
  return preparedLoop((call, constants) => {
    const sources = indexes.map((index) => call.inputs[index]);
    if (sources.every((source) => source.kind === "literal")) {
      const values: Value[] = sources.map(({ value }) => value);
      return values.includes(null) ? (rows) => clear(rows, call) : compile(values as Sources, constants, call);
    }
    return (rows) => {
      clear(rows, call);
      const columns = indexes.map((index) =>
        valuesOf(call.inputs[index].type, { values: rows.input(index), validity: rows.validity }, rows.count),
      );
      const known = new Map<string, Write>();
      for (let start = 0, end = 0; start < rows.count; start = end) {
        const values = columns.map((column) => column[start]);
        while (end < rows.count && columns.every((column) => column[end] === column[start])) end++;
        if (values.includes(null)) continue;
        const write = known.getOrInsertComputed(JSON.stringify(values), () =>
          compile(values as Sources, rows.scratch, call),
        );
        write(slice(rows, call, start, end));
      }
    };
  }, options);
}

function slice(rows: Rows, call: Call, start: number, end: number): Rows {
  return {
    count: end - start,
    validity: 0,
    result: rows.result + start * VALUE_BYTES[kindOf(call.type)],
    resultValidity: rows.resultValidity && rows.resultValidity + start,
    scratch: rows.scratch,
    input: (index) => rows.input(index) + start * VALUE_BYTES[kindOf(call.inputs[index].type)],
  };
}

/** A NULL row's view must be safe to follow. */
function clear({ count, result }: Rows, call: Call): void {
  heap.bytes.fill(0, result, result + count * VALUE_BYTES[kindOf(call.type)]);
}
