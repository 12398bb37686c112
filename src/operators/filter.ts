// Drops rows. Each test sees only the rows that passed those before it.
import { type Batch, fieldOf, Selection } from "../expressions/batch.ts";
import { compile } from "../expressions/compile.ts";
import { decoded, type Formula, fieldFormula } from "../expressions/formula.ts";
import { whereTrue } from "../expressions/masks.ts";
import { kernels } from "../memory/arena.ts";
import type { Scratch } from "../memory/scratch.ts";
import { conjunctsOf, type Expression } from "../plan/expression.ts";
import { bitPositions } from "./hashing.ts";
import { type Execution, formulasFor, type Operator, type Pipeline, portable, withOperator } from "./operator.ts";
import { type KeyBitmap, type RuntimeFilter, Usefulness } from "./runtime-filter.ts";

/** Gives the rows of a batch that pass, or nothing if it lets all through unseen. */
export type RowTest = (batch: Batch) => Selection | undefined;

export function withCondition(input: Pipeline, condition: Expression, execution: Execution): Pipeline {
  const formulas = formulasFor(input, execution);
  const tests = conjunctsOf(condition).map((term) => formulas.valuesOf(term));
  return withFilter(input, [], tests);
}

export function withFilter(input: Pipeline, filters: readonly RuntimeFilter[], tests: readonly Formula[]): Pipeline {
  const bitmaps = filters.flatMap(({ columnId, bitmap, dictionary }) => {
    const codes = fieldFormula(fieldOf(input.fields, columnId));
    if (!bitmap || (dictionary && dictionary.views !== codes.shape.dictionary?.views)) return [];
    return { bitmap, key: dictionary ? codes : decoded(codes) };
  });
  return bitmaps.length + tests.length === 0 ? input : withOperator(input, filterOperator({ bitmaps, tests }));
}

export function compileTest(formula: Formula, constants: Scratch): RowTest {
  const evaluate = compile(formula, constants);
  return (batch) => Selection.where(whereTrue(evaluate(batch), batch), batch.rowCount, batch.scratch);
}

type BitmapPlan = Readonly<{ bitmap: KeyBitmap; key: Formula }>;
type FilterPlan = Readonly<{ bitmaps: readonly BitmapPlan[]; tests: readonly Formula[] }>;

const filterOperator = portable("filter", (plan: FilterPlan, thread): Operator => {
  const constants = thread.scratch("filter");
  const tests = [
    ...plan.bitmaps.map((bitmap) => compileBitmapTest(bitmap, constants)),
    ...plan.tests.map((test) => compileTest(test, constants)),
  ];
  return {
    apply(input) {
      let batch = input;
      for (const test of tests) {
        const passed = test(batch);
        if (passed) batch = batch.keep(passed);
        if (batch.rowCount === 0) break;
      }
      return [batch];
    },
  };
});

function compileBitmapTest({ bitmap, key }: BitmapPlan, constants: Scratch): RowTest {
  const evaluate = compile(key, constants);
  const usefulness = new Usefulness();
  return (batch) => {
    if (usefulness.isResting()) return undefined;
    const { rowCount, scratch } = batch;
    const positions = bitPositions(bitmap, key.shape, evaluate(batch), batch);
    const mask = scratch.allocate(rowCount);
    kernels.filter.inBitmap(bitmap.bits, bitmap.first ?? 0n, bitmap.bitCount, positions, rowCount, mask);
    const passed = Selection.where(mask, rowCount, scratch);
    usefulness.note(passed.count, rowCount);
    return passed;
  };
}
