// Binds joins: ON, USING and NATURAL, with subqueries in their conditions and lateral right sides.

import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import { extend, filter, join } from "../plan/build.ts";
import { type Expression, reference } from "../plan/expression.ts";
import { columnsOf, type Output, type Plan } from "../plan/plan.ts";
import { conjunctTerms, type JoinSource, type Name, someTerm } from "../sql/syntax.ts";
import { bindAsOf } from "./as-of.ts";
import { type Binder, invalid, located } from "./binder.ts";
import { refuseRepeatedDraws } from "./draws.ts";
import { hintsFor } from "./hints.ts";
import { NameIndex } from "./names.ts";
import { output } from "./plans.ts";
import { type Field, innerScope, type Relation, type Scope, Steps } from "./scope.ts";
import { bindFilter } from "./select.ts";
import { bindSource, bindUnnest, type SourceScope } from "./sources.ts";
import { bindCondition } from "./terms.ts";

/** Two inputs and the conditions between them. */
export type Sides = Readonly<{ left: Plan; right: Plan; conditions: readonly Expression[] }>;

export function bindJoin(source: JoinSource, from: SourceScope): Relation {
  const { binder } = from.outer;
  const { type, on } = source;
  binder.requireMultiStage("A join", source.span);
  const left = bindSource(source.left, from);
  const isUnconditional = !source.using && !source.match && (!on || (on.kind === "truth" && on.value === true));
  if (source.right.kind === "unnest" && isUnconditional && (type === "inner" || type === "left")) {
    const { plan, fields } = bindUnnest(source.right, left, type === "left", from.lateral);
    return { plan, fields: [...left.fields, ...fields] };
  }
  // A right row that is kept without a match has no left row to read.
  const lateral = type === "right" || type === "full" ? from.lateral : innerScope(from.lateral, left.fields, "FROM");
  const right = bindSource(source.right, { ...from, lateral });
  const fields = [...left.fields, ...right.fields];
  const hints = [...from.hints, ...(source.right.kind === "table" ? source.right.hints : [])];
  const scope = { ...innerScope(from.lateral, fields, "ON"), hints };
  const pairs = pairsOf(source, left, right, binder);
  const equalities = pairs.map((pair) => located(source.span, () => binder.apply("equals", pair.map(valueOfField))));
  const written: Sides = { left: left.plan, right: right.plan, conditions: equalities };

  if (source.match) {
    const joined = bindAsOf(source, source.match, bindOn(source, written, scope), scope);
    const renamed = pairs.map((pair) => pair.map((field) => joined.fields[fields.indexOf(field)]));
    return merge(joined, renamed, type, binder);
  }
  const joinSides = ({ left, right, conditions }: Sides): Plan => {
    return { ...join(type, left, right, conditions), hints: hintsFor("joinOptions", hints) };
  };
  if (type === "inner" && on && someTerm(on, (term) => "query" in term)) {
    return { plan: bindFilter(on, joinSides(written), scope), fields };
  }
  const plan = joinSides(bindOn(source, written, scope));
  return type === "semi" || type === "anti"
    ? { plan, fields: left.fields }
    : merge({ plan, fields }, pairs, type, binder);
}

/** A subquery in ON is computed with the side that it reads or, if it reads both, for each pair of rows. */
function bindOn({ on, type }: JoinSource, sides: Sides, outer: Scope): Sides {
  let { left, right } = sides;
  const conditions = [...sides.conditions];
  for (const term of on ? conjunctTerms(on) : []) {
    const steps = new Steps();
    const condition = bindCondition(term, { ...outer, steps, drawsInPlace: true });
    located(term.span, () => refuseRepeatedDraws(condition));
    const reads = (side: Plan) => columnsOf(side).some((column) => steps.reads.has(column.id));
    if (steps.count === 0) {
      conditions.push(condition);
    } else if (!reads(left)) {
      right = steps.over(right);
      conditions.push(condition);
    } else if (!reads(right)) {
      left = steps.over(left);
      conditions.push(condition);
    } else if (type === "right" || type === "full") {
      const message = `A subquery in the ON of a ${type.toUpperCase()} JOIN can read only one side.`;
      throw new SoleraError("unsupported", message, { span: term.span });
    } else {
      right = filter(steps.over(right), [condition]);
    }
  }
  return { left, right, conditions };
}

function pairsOf({ using, span }: JoinSource, left: Relation, right: Relation, binder: Binder): Field[][] {
  if (!using) return [];
  const visible = ({ fields }: Relation) => fields.filter((field) => !field.hidden);
  const sides = [left, right].map((side) => new NameIndex(visible(side), binder.ignoresCase));
  const common = () => sides[0].names().filter((name) => sides[1].find(name).length > 0);
  const names: readonly Name[] = using === "natural" ? common().map((text) => ({ text, span })) : using;
  return names.map(({ text, span }) =>
    sides.map((side, index) => {
      const found = side.find(text);
      const subject = `The ${index === 0 ? "left" : "right"} side of the join`;
      if (found.length > 1) throw invalid(`${subject} has more than one column ${text}.`, span);
      if (found.length === 1) return found[0];
      const suggestion = nearestName(text, side.names());
      throw new SoleraError("unknownColumn", `${subject} has no column ${text}.`, { span, suggestion });
    }),
  );
}

/** Each pair becomes one field, listed first. */
function merge({ plan, fields }: Relation, pairs: Field[][], type: JoinSource["type"], binder: Binder): Relation {
  if (pairs.length === 0) return { plan, fields };
  const outputs: Output[] = [];
  const merged = pairs.map(([left, right]): Field => {
    if (type !== "full") return { ...(type === "right" ? right : left), qualifier: undefined };
    const either = output(left.name, binder.apply("coalesce", [left, right].map(valueOfField)), binder);
    outputs.push(either);
    return { name: left.name, column: either.column, isDate: left.isDate && right.isDate };
  });
  const paired = new Set(pairs.flat());
  const rest = fields.map((field): Field => (paired.has(field) ? { ...field, hidden: "merged" } : field));
  return { plan: extend(plan, outputs), fields: [...merged, ...rest] };
}

function valueOfField(field: Field): Expression {
  return reference(field.column);
}
