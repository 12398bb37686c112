// Runtime filters from a join's comparisons, where one row is built: `time > (SELECT max(time) ...)` skips blocks.
import { kindOf } from "../../columns/types.ts";
import { compile } from "../../expressions/compile.ts";
import { passingRange } from "../../expressions/literal-tests.ts";
import { Formulas } from "../../expressions/prepare.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { valuesOf } from "../../memory/values.ts";
import { type Call, columnsRead, conjunctsOf, type Expression, literal } from "../../plan/expression.ts";
import { addressesOf, batchOfRows, storedFields } from "../rows.ts";
import { type RuntimeFilter, sourceColumn } from "../runtime-filter.ts";
import type { Build } from "./build.ts";

/** A range does not say how many keys it holds. */
const MANY_KEYS = 2 ** 31 - 1;

export function comparisonFilters(condition: Expression | undefined, build: Build, scratch: Scratch): RuntimeFilter[] {
  if (!condition || build.rowCount !== 1) return [];
  const fields = storedFields(build.layout);
  const formulas = new Formulas(fields, scratch, 1);
  const row = batchOfRows(build.layout, addressesOf(build.blocks[0], build.layout, scratch), 1, scratch);

  /** `position` is that of the build side's operand. */
  function filterOf(comparison: Call, position: number): RuntimeFilter[] {
    const operand = comparison.inputs[position];
    const columnId = sourceColumn(comparison.inputs[1 - position]);
    const isNumber = kindOf(operand.type) === "integer" || kindOf(operand.type) === "double";
    if (!isNumber || columnId === undefined || fields.has(columnId)) return [];
    if (![...columnsRead(operand)].every((id) => fields.has(id))) return [];
    const formula = formulas.valuesOf(operand);
    // What could fail is left for the rows that really reach it.
    if (!formula.light) return [];
    const [value] = valuesOf(operand.type, compile(formula, scratch)(row), 1);
    const bounds =
      value === null ? undefined : passingRange(comparison.name, literal(operand.type, value), position === 0);
    return bounds ? [{ columnId, bounds, keyCount: MANY_KEYS }] : [];
  }

  const comparisons = conjunctsOf(condition).filter(
    (term) => term.kind === "call" && /^(less|greater)(OrEqual)?$/.test(term.name),
  );
  return (comparisons as Call[]).flatMap((comparison) => [0, 1].flatMap((position) => filterOf(comparison, position)));
}
