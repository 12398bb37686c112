// Lowers an ASOF join to one sort: both sides go into one stream, and each left row takes the last right row before it.
import { BOOLEAN } from "../columns/types.ts";
import { SoleraError } from "../errors/errors.ts";
import { filter, isNotNull } from "../plan/build.ts";
import { MIRRORED } from "../plan/comparisons.ts";
import { type Column, columnsRead, type Expression, FALSE, literal, reference, TRUE } from "../plan/expression.ts";
import { columnsOf, type Plan, type WindowCall } from "../plan/plan.ts";
import type { JoinSource, Term } from "../sql/syntax.ts";
import { invalid } from "./binder.ts";
import type { Sides } from "./joins.ts";
import { ROWS_SO_FAR, stack } from "./plans.ts";
import type { Relation, Scope } from "./scope.ts";
import { bindCondition } from "./terms.ts";

/** `left name right`, where each operand reads only its side. */
type Comparison = Readonly<{ name: string; left: Expression; right: Expression }>;

export function bindAsOf({ type, span }: JoinSource, matchTerm: Term, sides: Sides, scope: Scope): Relation {
  const { binder } = scope;
  if (type !== "inner" && type !== "left")
    throw new SoleraError("unsupported", "An ASOF join is inner or left.", { span });
  const match = acrossSides(bindCondition(matchTerm, scope), sides);
  if (!match || match.name === "equals" || match.name === "notEquals") {
    throw invalid("MATCH_CONDITION must compare the two sides with >, >=, < or <=.", matchTerm.span);
  }
  const keys = sides.conditions
    .filter((condition) => condition.kind !== "literal" || condition.value !== true)
    .map((condition) => {
      const key = acrossSides(condition, sides);
      if (key?.name !== "equals")
        throw invalid("The ON of an ASOF join takes only equalities between its sides.", span);
      return key;
    });

  const compared = [match, ...keys];
  const [leftColumns, rightColumns] = [columnsOf(sides.left), columnsOf(sides.right)];
  const carried = [...leftColumns, ...rightColumns];
  const absent = (column: Column) => literal(column.type, null);
  const matchable = compared.map(({ right }) => isNotNull(right));
  const leftValues = [
    FALSE,
    ...compared.map(({ left }) => left),
    ...leftColumns.map(reference),
    ...rightColumns.map(absent),
  ];
  const rightValues = [
    TRUE,
    ...compared.map(({ right }) => right),
    ...leftColumns.map(absent),
    ...rightColumns.map(reference),
  ];
  const stream = stack(
    ["isRight", "time", ...keys.map(() => "key"), ...carried.map((column) => column.name)],
    [
      { plan: sides.left, values: leftValues },
      {
        plan: filter(sides.right, matchable),
        values: rightValues.map((value, index) => binder.cast(value, leftValues[index].type)),
      },
    ],
    binder,
  );
  const [isRight, time, ...rest] = stream.columns.map(reference);
  const streamedLeft = rest.slice(keys.length, keys.length + leftColumns.length);
  const streamedRight = rest.slice(keys.length + leftColumns.length);

  const latest = (value: Column): WindowCall => {
    return {
      column: binder.copyOf(value),
      name: "lastValue",
      inputs: [reference(value)],
      frame: ROWS_SO_FAR,
      filter: isRight,
    };
  };
  const isMatched = latest({ ...isRight, name: "isMatched", type: BOOLEAN });
  const matches = streamedRight.map(latest);
  const orderBy = [
    // A left row without a time comes before every right row, and so matches none.
    { expression: time, descending: match.name.startsWith("less"), nullsFirst: true },
    { expression: isRight, descending: match.name.endsWith("OrEqual"), nullsFirst: false },
  ];
  const calls = [isMatched, ...matches];
  const window: Plan = { kind: "window", input: stream, partitionBy: rest.slice(0, keys.length), orderBy, calls };
  const kept = [binder.apply("not", [isRight]), ...(type === "inner" ? [reference(isMatched.column)] : [])];

  const results = [...streamedLeft, ...matches.map(({ column }) => column)];
  const renamed = new Map(carried.map((column, index) => [column.id, results[index]]));
  const fields = scope.fields.items.map((field) => ({
    ...field,
    column: renamed.get(field.column.id) ?? field.column,
    stored: field.stored && renamed.get(field.stored.id),
  }));
  return { plan: filter(window, kept), fields };
}

function acrossSides(condition: Expression, sides: Sides): Comparison | undefined {
  if (condition.kind !== "call" || !Object.hasOwn(MIRRORED, condition.name)) return undefined;
  const isOf = (side: Plan, operand: Expression) => {
    return columnsRead(operand).isSubsetOf(new Set(columnsOf(side).map((column) => column.id)));
  };
  const [first, second] = condition.inputs;
  if (isOf(sides.left, first) && isOf(sides.right, second)) return { name: condition.name, left: first, right: second };
  if (isOf(sides.left, second) && isOf(sides.right, first))
    return { name: MIRRORED[condition.name], left: second, right: first };
  return undefined;
}
