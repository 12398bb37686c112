// Turns a formula into a function from a batch to a vector, for one thread.
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { repeated } from "../memory/values.ts";
import { compileArithmetic } from "./arithmetic.ts";
import type { Batch } from "./batch.ts";
import { compileChoice } from "./choice.ts";
import { compileComparison } from "./comparison.ts";
import { compileConversion } from "./convert.ts";
import { familyOf } from "./core.ts";
import type { Constant, Evaluator, Formula, Lookup, Membership, Operation, Range, Search } from "./formula.ts";
import { compileFunction } from "./function-call.ts";
import { compileLogic } from "./logic.ts";
import { both } from "./masks.ts";
import { findCodes } from "./search.ts";

/** `constants` must last as long as the evaluator and its results are used. */
export function compile(formula: Formula, constants: Scratch): Evaluator {
  if (formula.kind === "field") return (batch) => batch.column(formula.field);
  if (formula.kind === "constant") return compileConstant(formula, constants);
  const evaluate = compileStep(formula, constants);
  return (batch) => {
    let vector = batch.vectors.get(formula);
    if (!vector) {
      vector = evaluate(batch);
      batch.vectors.set(formula, vector);
    }
    return vector;
  };
}

function compileStep(formula: Lookup | Search | Range | Membership | Operation, constants: Scratch): Evaluator {
  switch (formula.kind) {
    case "lookup":
      return compileLookup(formula, compile(formula.input, constants));
    case "search":
      return compileSearch(formula, compile(formula.input, constants));
    case "range":
      return compileRange(formula, compile(formula.input, constants));
    case "membership":
      return compileMembership(formula, compile(formula.input, constants));
    case "operation":
      return compileOperation(formula, constants);
  }
}

function compileOperation(operation: Operation, constants: Scratch): Evaluator {
  const inputs = operation.inputs.map((input) => compile(input, constants));
  switch (familyOf(operation.call)) {
    case "logic":
      return compileLogic(operation, inputs);
    case "comparison":
      return compileComparison(operation, inputs);
    case "choice":
      return compileChoice(operation, inputs);
    case "arithmetic":
      return compileArithmetic(operation, inputs);
    case "conversion":
      return compileConversion(operation, inputs[0]);
    case "function":
      return compileFunction(operation, inputs, constants);
  }
}

/** A constant is a vector like any other, so that kernels need one form. It is filled once, as far as needed. */
function compileConstant({ shape, value }: Constant, constants: Scratch): Evaluator {
  let vector: Vector = { values: 0, validity: 0 };
  let capacity = 0;
  return ({ rowCount }) => {
    if (rowCount > capacity) {
      capacity = 2 ** Math.ceil(Math.log2(rowCount));
      vector = repeated(shape.type, value, capacity, constants);
    }
    return vector;
  };
}

function compileLookup({ shape, table, nullCode, span, entryBytes }: Lookup, input: Evaluator): Evaluator {
  return (batch) => {
    const { rowCount, scratch } = batch;
    const { values, validity } = input(batch);
    let entries = values;
    if (span || (nullCode !== undefined && validity !== 0)) {
      entries = scratch.allocate(VALUE_BYTES.integer * rowCount);
      const last = span ? span.entryCount - 1 : (nullCode ?? 0);
      kernels.expression.entriesOf(values, validity, rowCount, span?.first ?? 0n, last, entries);
    }
    const read = (source: Pointer, width: number, narrowBytes?: number) => {
      const target = scratch.allocate(width * rowCount);
      if (narrowBytes) kernels.expression.readNarrowEntries(narrowBytes, source, entries, rowCount, target);
      else kernels.rows.gatherCodes(width, source, entries, rowCount, target);
      return target;
    };
    const inputNulls = nullCode === undefined ? validity : 0;
    return {
      values: read(table.values, VALUE_BYTES[shape.kind], entryBytes),
      validity: table.validity ? read(table.validity, 1) : inputNulls,
    };
  };
}

function compileSearch({ dictionary }: Search, input: Evaluator): Evaluator {
  return (batch) => {
    const { values, validity } = input(batch);
    return { values: findCodes(dictionary, values, batch), validity };
  };
}

function compileRange({ input: { shape }, min, max, negated }: Range, input: Evaluator): Evaluator {
  return (batch) => {
    const { values, validity } = input(batch);
    const passes = batch.scratch.allocate(batch.rowCount);
    kernels.filter.inRange(shape.kind === "double", values, min, max, negated, batch.rowCount, passes);
    return { values: passes, validity };
  };
}

function compileMembership(formula: Membership, input: Evaluator): Evaluator {
  const { members, slots, slotBits, listsNull } = formula;
  const { kind } = formula.input.shape;
  return (batch: Batch) => {
    const { values, validity } = input(batch);
    const found = batch.scratch.allocate(batch.rowCount);
    kernels.filter.probeSet(
      VALUE_BYTES[kind],
      kind === "double",
      slots,
      slotBits,
      members,
      values,
      batch.rowCount,
      found,
    );
    return { values: found, validity: listsNull ? both(validity, found, batch) : validity };
  };
}
