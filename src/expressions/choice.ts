// CASE and COALESCE, which take each row's value from one of several inputs.
import { type Pointer, VALUE_BYTES, type Vector } from "../columns/vector.ts";
import { kernels } from "../memory/arena.ts";
import { type Batch, Selection } from "./batch.ts";
import type { Evaluator, Formula, Operation } from "./formula.ts";
import { both, either, except, spelledOut, whereTrue } from "./masks.ts";

/** Gives a whole vector, whose rows outside the mask mean nothing. */
type MaskedEvaluator = (batch: Batch, mask: Pointer) => Vector;

export function onlyWhere({ light, shape }: Formula, evaluate: Evaluator): MaskedEvaluator {
  if (light) return evaluate;
  const width = VALUE_BYTES[shape.kind];
  return (batch, mask) => {
    const { rowCount, scratch } = batch;
    const selection = mask === 0 ? undefined : Selection.where(mask, rowCount, scratch);
    if (!selection || selection.count === rowCount) return evaluate(batch);
    const spread = (source: Pointer, sourceWidth: number) => {
      const target = scratch.filled(sourceWidth * rowCount, 0);
      kernels.rows.scatterRows(sourceWidth, source, selection.rows, selection.count, target);
      return target;
    };
    const { values, validity } = selection.count > 0 ? evaluate(batch.select(selection)) : { values: 0, validity: 0 };
    return { values: spread(values, width), validity: validity && spread(validity, 1) };
  };
}

export function compileChoice({ call, shape, inputs: formulas }: Operation, inputs: readonly Evaluator[]): Evaluator {
  const masked = inputs.map((input, index) => onlyWhere(formulas[index], input));
  const isCase = call.name === "case";
  const last = masked.length - 1;
  const width = VALUE_BYTES[shape.kind];
  const otherwise = formulas[last];
  if (isCase && last === 2 && otherwise.kind === "constant" && otherwise.value === null) {
    // The one result serves as it is, with the other rows marked NULL.
    return (batch) => {
      const taken = whereTrue(inputs[0](batch), batch);
      const { values, validity } = masked[1](batch, taken);
      return { values, validity: both(taken, validity, batch) };
    };
  }

  return (batch) => {
    const { rowCount, scratch } = batch;
    const values = scratch.filled(width * rowCount, 0);
    let validity = shape.nullable ? scratch.filled(rowCount, 0) : 0;
    let remaining: Pointer = 0;
    for (let index = 0; index <= last; index++) {
      let taken = remaining;
      if (isCase && index < last) taken = both(taken, whereTrue(masked[index++](batch, remaining), batch), batch);
      const result = masked[index](batch, taken);
      const present = both(taken, result.validity, batch);
      kernels.rows.blendRows(width, result.values, spelledOut(present, batch), rowCount, values);
      validity = either(validity, present, batch);
      if (index < last) remaining = except(remaining, isCase ? taken : present, batch);
    }
    return { values, validity };
  };
}
