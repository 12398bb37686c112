// Three-valued logic.
import type { Pointer } from "../columns/vector.ts";
import { onlyWhere } from "./choice.ts";
import type { Evaluator, Operation } from "./formula.ts";
import { both, either, except, whereFalse, whereTrue } from "./masks.ts";

export function compileLogic(operation: Operation, inputs: readonly Evaluator[]): Evaluator {
  const [input] = inputs;
  if (operation.call.name === "isNull") {
    return (batch) => ({ values: except(0, input(batch).validity, batch), validity: 0 });
  }
  if (operation.call.name === "not") {
    return (batch) => {
      const { values, validity } = input(batch);
      return { values: except(0, values, batch), validity };
    };
  }
  return compileConnective(operation, inputs);
}

/** One FALSE decides an AND and one TRUE an OR. A term that could fail sees only the rows still undecided. */
function compileConnective({ call, inputs: formulas }: Operation, inputs: readonly Evaluator[]): Evaluator {
  const isAnd = call.name === "and";
  const terms = inputs.map((input, index) => onlyWhere(formulas[index], input));
  return (batch) => {
    let undecided: Pointer = 0;
    let allKnown: Pointer = 0;
    for (const term of terms) {
      const vector = term(batch, undecided);
      undecided = except(undecided, isAnd ? whereFalse(vector, batch) : whereTrue(vector, batch), batch);
      allKnown = both(allKnown, vector.validity, batch);
    }
    const decided = except(0, undecided, batch);
    return { values: isAnd ? undecided : decided, validity: either(decided, allKnown, batch) };
  };
}
