// Finds that two plans give the same rows, though perhaps other columns of them, and makes one that serves for both.
import { isPassThrough, passThrough, termsOf, uniqueOutputs } from "../plan/build.ts";
import { type ColumnId, type ColumnReference, conjunctsOf, type Expression, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { columnsOf, type Plan, type Scan } from "../plan/plan.ts";
import { substitute } from "../plan/rewrite.ts";
import { computesVolatile } from "./plan-facts.ts";

/** For a column of the second plan, the column of the first that has its values. */
export type Twins = Map<ColumnId, ColumnReference>;

/** The plan has all columns of `first`, and those of `second` that it does not add to `twins`. */
export function unite(first: Plan, second: Plan, twins: Twins): Plan | undefined {
  if (computesVolatile(first) || computesVolatile(second)) return undefined;
  if (first.kind === "project") {
    const input = unite(first.input, second, twins);
    return (
      input && { ...first, input, outputs: uniqueOutputs([...columnsOf(input).map(passThrough), ...first.outputs]) }
    );
  }
  if (second.kind === "project") {
    const input = unite(first, second.input, twins);
    const computed = second.outputs
      .filter((output) => !isPassThrough(output))
      .map(({ column, expression }) => ({ column, expression: substitute(expression, twins) }));
    return input && { ...second, input, outputs: [...columnsOf(input).map(passThrough), ...computed] };
  }
  if (first.kind === "scan" && second.kind === "scan") return uniteScans(first, second, twins);
  if (first.kind === "filter" && second.kind === "filter") {
    const input = unite(first.input, second.input, twins);
    return input && areAlike(conjunctsOf(first.condition), conjunctsOf(second.condition), twins)
      ? { ...first, input }
      : undefined;
  }
  if (first.kind !== "join" || second.kind !== "join" || first.type !== second.type) return undefined;
  if (first.mark || first.hints || second.hints) return undefined;
  const left = unite(first.left, second.left, twins);
  const right = left && unite(first.right, second.right, twins);
  return left && right && areAlike(termsOf(first), termsOf(second), twins) ? { ...first, left, right } : undefined;
}

function uniteScans(first: Scan, second: Scan, twins: Twins): Plan | undefined {
  if (first.table !== second.table || JSON.stringify(first.hints) !== JSON.stringify(second.hints)) return undefined;
  const byName = new Map(first.columns.map((column) => [column.name, column]));
  for (const column of second.columns) {
    const twin = byName.getOrInsert(column.name, column);
    if (twin !== column) twins.set(column.id, reference(twin));
  }
  return { ...first, columns: [...byName.values()] };
}

function areAlike(first: readonly Expression[], second: readonly Expression[], twins: Twins): boolean {
  const isSame = (term: Expression, index: number): boolean =>
    expressionKey(term) === expressionKey(substitute(second[index], twins));
  return first.length === second.length && first.every(isSame);
}
