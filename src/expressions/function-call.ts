// Runs a function of the registry: its kernel, or its TypeScript for each row.
import type { Value } from "../columns/types.ts";
import type { Pointer } from "../columns/vector.ts";
import { SoleraError } from "../errors/errors.ts";
import type { RowImplementation } from "../functions/implementation.ts";
import { ResultSizes } from "../functions/result-size.ts";
import { implementationOf } from "../functions/scalar.ts";
import type { Scratch } from "../memory/scratch.ts";
import { valuesOfBatch, vectorOf } from "../memory/values.ts";
import { compileOver } from "./evaluate-rows.ts";
import type { Evaluator, Operation } from "./formula.ts";
import { both } from "./masks.ts";

export function compileFunction(operation: Operation, inputs: readonly Evaluator[], constants: Scratch): Evaluator {
  const implementation = implementationOf(operation.call);
  const handlesNulls = implementation.handlesNulls === true;
  if ("evaluate" in implementation) return compileForEachRow(operation, inputs, implementation, handlesNulls);

  const kernel = implementation.prepare(operation.call, constants, compileOver);
  const nullableInputs = handlesNulls ? [] : inputs.filter((_, index) => operation.inputs[index].shape.nullable);
  return (batch) => {
    let validity: Pointer = 0;
    for (const input of nullableInputs) validity = both(validity, input(batch).validity, batch);
    return kernel({
      rowCount: batch.rowCount,
      input: (index) => inputs[index](batch),
      validity,
      scratch: batch.scratch,
    });
  };
}

function compileForEachRow(
  { call, inputs: formulas }: Operation,
  inputs: readonly Evaluator[],
  { evaluate }: RowImplementation,
  handlesNulls: boolean,
): Evaluator {
  const varying = [...formulas.keys()].filter((index) => formulas[index].kind !== "constant");
  const row: Value[] = formulas.map((formula) => (formula.kind === "constant" ? formula.value : null));
  return (batch) => {
    const columns = varying.map((index) =>
      valuesOfBatch(formulas[index].shape.type, inputs[index](batch), batch.rowCount, batch.scratch),
    );
    const results: Value[] = [];
    const sizes = new ResultSizes(call.name, batch.scratch);
    try {
      for (let position = 0; position < batch.rowCount; position++) {
        for (let column = 0; column < varying.length; column++) row[varying[column]] = columns[column][position];
        results.push(handlesNulls || !row.includes(null) ? sizes.checked(evaluate(...row), row) : null);
      }
      return vectorOf(call.type, results, batch.scratch);
    } catch (error) {
      if (error instanceof SoleraError) throw error;
      // The libraries behind functions have errors of their own for values that they cannot take.
      throw new SoleraError("execution", `${call.name} failed: ${error instanceof Error ? error.message : error}`);
    }
  };
}
