// Lowers grouping sets to one aggregation, in which each row appears once for each set.
import { arrayOf, BOOLEAN, INT, kindOf, LONG } from "../columns/types.ts";
import { coalesce, join, onlyIf, predicate, project, valueOverNoRows, withFreshColumns } from "../plan/build.ts";
import { type Column, type ColumnId, call, type Expression, literal, reference } from "../plan/expression.ts";
import type { Aggregate, AggregateCall, Output, Plan } from "../plan/plan.ts";
import type { CallTerm } from "../sql/syntax.ts";
import { type Binder, invalid } from "./binder.ts";
import type { Scope } from "./scope.ts";
import { termKey } from "./term-key.ts";

/** `number` says which set a group belongs to, by its position in `keys`. */
export type GroupingSets = Readonly<{ number: Column; keys: readonly ReadonlySet<ColumnId>[] }>;

const GROUPING_BITS_MAX = 31;

/** `elementNumbers` has, for each multi-value key, the place of its element in the row's array. */
export function aggregateSets(
  plain: Aggregate,
  sets: GroupingSets,
  elementNumbers: ReadonlyMap<ColumnId, Column>,
  binder: Binder,
): Plan {
  const merges = elementNumbers.size === 0 && plain.calls.every(canMerge);
  const { input, keys, calls } = merges ? overFinestGroups(plain, binder) : plain;
  const numbers = setNumbers([...sets.keys.keys()], binder);
  const number = reference(numbers.columns[0]);
  const maskedKeys = keys.map(({ column, expression }) => {
    const having = setsWhere(sets, (set) => set.has(column.id));
    if (having.length === sets.keys.length) return { column, expression };
    return { column, expression: onlyIf(isAmong(number, having), expression) };
  });
  // A set without a multi-value key counts each row once, not once for each element.
  const countsRow = [...elementNumbers].map(([key, element]) => {
    const isFirst = predicate("equals", coalesce(reference(element), literal(INT, 1)), literal(INT, 1));
    return predicate(
      "or",
      isFirst,
      isAmong(
        number,
        setsWhere(sets, (set) => set.has(key)),
      ),
    );
  });
  const grouped: Aggregate = {
    ...plain,
    input: join("inner", input, numbers, countsRow),
    keys: [{ column: sets.number, expression: number }, ...maskedKeys],
    calls,
  };
  return withEmptyTotals(grouped, plain.calls, sets, binder);
}

/** GROUPING and GROUPING_ID: a bit for each argument, the last lowest, set where the key is rolled up. */
export function bindGroupingBits(term: CallTerm, scope: Scope): Expression {
  const { aggregation } = scope;
  const { name, inputs, span } = term;
  if (!aggregation) throw invalid(`${name.text} needs a GROUP BY, and cannot be used before it.`, span);
  if (inputs.length === 0 || inputs.length > GROUPING_BITS_MAX) {
    throw invalid(`${name.text} takes from 1 to ${GROUPING_BITS_MAX} keys.`, span);
  }
  const ids = inputs.map((input) => {
    const group = aggregation.groups.get(termKey(input, scope));
    if (!group) throw invalid(`Each argument of ${name.text} must be a key of GROUP BY.`, input.span);
    return group.column.id;
  });
  const { sets } = aggregation;
  if (!sets) return literal(LONG, 0n);
  const bitsOf = (set: ReadonlySet<ColumnId>) => ids.reduce((bits, id) => 2 * bits + (set.has(id) ? 0 : 1), 0);
  const numbersByBits = Map.groupBy(sets.keys.keys(), (number) => bitsOf(sets.keys[number]));
  const branches = [...numbersByBits].flatMap(([bits, numbers]) => [
    isAmong(reference(sets.number), numbers),
    literal(LONG, BigInt(bits)),
  ]);
  return call("case", LONG, [...branches, literal(LONG, 0n)]);
}

function canMerge({ name, distinct, column }: AggregateCall): boolean {
  if (name === "sum") return !distinct && kindOf(column.type) !== "bytes";
  return name === "count" ? !distinct : name === "min" || name === "max" || name === "any";
}

/** Groups by all the keys first, so that only groups are repeated for each set, and not rows. */
function overFinestGroups(plain: Aggregate, binder: Binder): Aggregate {
  const finest = withFreshColumns(plain, binder.ids);
  const calls = plain.calls.map(({ column, name }, index): AggregateCall => {
    return { column, name: name === "count" ? "sum" : name, inputs: [reference(finest.calls[index].column)] };
  });
  const keys = plain.keys.map(({ column }, index) => ({ column, expression: reference(finest.keys[index].column) }));
  return { ...plain, input: finest, keys, calls };
}

/** A set with no keys has its one group even if there are no rows. */
function withEmptyTotals(
  grouped: Aggregate,
  calls: readonly AggregateCall[],
  sets: GroupingSets,
  binder: Binder,
): Plan {
  const emptySets = setsWhere(sets, (set) => set.size === 0);
  if (emptySets.length === 0) return grouped;
  const groups = withFreshColumns(grouped, binder.ids);
  const totals = setNumbers(emptySets, binder);
  const numbers = [reference(groups.keys[0].column), reference(totals.columns[0])];
  const keys = grouped.keys.map(({ column }, index): Output => {
    return { column, expression: index === 0 ? call("coalesce", INT, numbers) : reference(groups.keys[index].column) };
  });
  const results = calls.map((original, index): Output => {
    const value = reference(groups.calls[index].column);
    const overNoRows = valueOverNoRows(original);
    return { column: original.column, expression: overNoRows.value === null ? value : coalesce(value, overNoRows) };
  });
  return project(join("full", groups, totals, [call("equals", BOOLEAN, numbers)]), [...keys, ...results]);
}

function setNumbers(numbers: readonly number[], binder: Binder): Plan & { kind: "values" } {
  return { kind: "values", columns: [binder.ids.create("set", INT)], rows: numbers.map((number) => [number]) };
}

function setsWhere(sets: GroupingSets, test: (set: ReadonlySet<ColumnId>) => boolean): number[] {
  return sets.keys.flatMap((set, number) => (test(set) ? [number] : []));
}

function isAmong(number: Expression, numbers: readonly number[]): Expression {
  return call("in", BOOLEAN, [number, literal(arrayOf(INT), numbers)]);
}
