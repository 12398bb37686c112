// Finds conditions on one side of a join that follow from conditions on both.
import { sameType } from "../columns/types.ts";
import { isVolatile } from "../expressions/core.ts";
import { isCall } from "../plan/build.ts";
import { isComparison } from "../plan/comparisons.ts";
import { allOf, anyOf, type ColumnId, type ColumnReference, conjunctsOf, type Expression } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import { canFail, readsAny, readsOnly } from "./expression-facts.ts";

type Terms = readonly Expression[];

/** (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)  implies  a.x = 1 OR a.x = 3 */
export function impliedByDisjunctions(terms: Terms, side: ReadonlySet<ColumnId>): Terms {
  const isUsable = (term: Expression): boolean => readsOnly(term, side) && !canFail(term) && !isVolatile(term);
  return terms.flatMap((term) => {
    if (!isCall(term, "or") || readsOnly(term, side) || !readsAny(term, side)) return [];
    const branches = term.inputs.map((branch) => conjunctsOf(branch).filter(isUsable));
    return branches.every((branch) => branch.length > 0) ? anyOf(branches.map(allOf)) : [];
  });
}

/** a.x = b.y AND a.x > 1  implies  b.y > 1 */
export function impliedByEqualities(terms: Terms, side: ReadonlySet<ColumnId>): Terms {
  const classes = equalColumns(terms);
  if (classes.size === 0) return [];
  const spread = new Set<string>();
  return terms.flatMap((term) => {
    if (term.kind !== "call" || !(isComparison(term.name) || term.name === "in")) return [];
    const [subject, bound] = term.inputs;
    const equals = subject.kind === "column" && bound.kind === "literal" ? classes.get(subject.id) : undefined;
    if (!equals) return [];
    // A test that several equal columns already have is spread once.
    const key = `${equals[0].id} ${term.name} ${expressionKey(bound)}`;
    if (spread.has(key)) return [];
    spread.add(key);
    const isTarget = (other: ColumnReference): boolean =>
      side.has(other.id) && (term.name !== "in" || sameType(other.type, subject.type));
    return equals.filter(isTarget).map((other) => ({ ...term, inputs: [other, bound] }));
  });
}

/** For each column that `terms` equate with another, all that are equal to it. Equal columns share one list. */
export function equalColumns(terms: Terms): Map<ColumnId, readonly ColumnReference[]> {
  const classes = new Map<ColumnId, ColumnReference[]>();
  for (const term of terms) {
    const pair = equatedColumns(term)?.map((column) => classes.getOrInsert(column.id, [column]));
    if (!pair || pair[0] === pair[1]) continue;
    const [larger, smaller] = pair[0].length >= pair[1].length ? pair : pair.toReversed();
    for (const column of smaller) {
      larger.push(column);
      classes.set(column.id, larger);
    }
  }
  return classes;
}

export function equatedColumns(term: Expression): readonly [ColumnReference, ColumnReference] | undefined {
  if (!isCall(term, "equals")) return undefined;
  const [first, second] = term.inputs;
  return first.kind === "column" && second.kind === "column" && first.id !== second.id ? [first, second] : undefined;
}
