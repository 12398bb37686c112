// Collects the keys and aggregates of one SELECT, and makes its Aggregate node.

import { INT } from "../columns/types.ts";
import { resolveAggregate } from "../functions/aggregate/resolve.ts";
import { orderKey } from "../functions/text/order.ts";
import { isNotNull } from "../plan/build.ts";
import { allOf, type Column, type ColumnId, type Expression, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { AggregateCall, Output, Plan, Tally, WindowCall } from "../plan/plan.ts";
import { parseTerm } from "../sql/parse.ts";
import { allTerms, type CallTerm, type Term } from "../sql/syntax.ts";
import { embedded, invalid } from "./binder.ts";
import { findField } from "./columns.ts";
import { aggregateSets, type GroupingSets } from "./grouping-sets.ts";
import { hintsFor } from "./hints.ts";
import { type Field, markCorrelated, type Scope } from "./scope.ts";
import { termKey } from "./term-key.ts";
import { bindCondition, bindOrdering, bindTerm, bindTerms } from "./terms.ts";

/** Adds one accumulation to the node being built, and gives a reference to its result. */
export type Accumulate = (part: Omit<AggregateCall, "column"> & Pick<Column, "type">) => Expression;

/** A call over a window, before it has a column and a frame. */
export type WindowPart = Omit<WindowCall, "column" | "frame"> & Pick<Column, "type">;

export class Aggregation {
  /** By the key of the term that each groups by. */
  readonly groups = new Map<string, Field>();
  sets?: GroupingSets;
  private readonly keys: Output[] = [];
  private readonly elementNumbers = new Map<ColumnId, Column>();
  private readonly calls = new Map<string, AggregateCall>();

  /** `input` is the scope of the rows before they are grouped. */
  constructor(
    readonly input: Scope,
    private readonly hasSets: boolean,
  ) {}

  /** A row counts once for each element of a multi-value key. */
  groupBy(term: Term, name: string, scope: Scope): Column {
    return this.groups.getOrInsertComputed(termKey(term, scope), () => {
      const value = bindTerm(term, scope);
      const number =
        this.hasSets && scope.binder.isMultiValue(value) ? scope.binder.ids.create("element", INT) : undefined;
      const expression = elementsIfMultiValue(value, name, scope, number);
      const column = scope.binder.ids.create(name, expression.type);
      this.keys.push({ column, expression });
      if (number) this.elementNumbers.set(column.id, number);
      return { name, column };
    }).column;
  }

  readonly accumulate: Accumulate = ({ type, ...part }) => {
    const create = () => ({ ...part, column: this.input.binder.ids.create(part.name, type) });
    return reference(this.calls.getOrInsertComputed(callKey({ type, ...part }), create).column);
  };

  over(input: Plan): Plan {
    const hints = hintsFor("aggOptions", this.input.hints);
    const { keys } = this;
    const calls = [...this.calls.values()];
    const plain = { kind: "aggregate", input, keys, calls, hints, isGroupBy: keys.length > 0 } as const;
    return this.sets ? aggregateSets(plain, this.sets, this.elementNumbers, this.input.binder) : plain;
  }
}

export function bindAggregate(term: CallTerm, scope: Scope): Expression {
  const owner = ownerOf(term, scope);
  const { aggregation } = owner;
  if (!aggregation && owner !== scope) {
    const message = `The aggregate ${term.name.text} reads only an outer query's columns, and that query is not grouped there.`;
    throw invalid(message, term.span);
  }
  if (!aggregation) throw invalid(`The aggregate ${term.name.text} cannot be used in ${owner.clause}.`, term.span);
  markCorrelated(scope, owner);
  const input = { ...aggregation.input, aliases: owner.aliases, clause: "another aggregate" };
  return lowerAggregate(term, input, aggregation.accumulate);
}

/** Writes an aggregate, plain or over a window, in terms of what operators can accumulate. */
export function lowerAggregate(
  term: CallTerm,
  scope: Scope,
  accumulate: Accumulate,
  addToFrames?: (part: WindowPart) => Expression,
): Expression {
  const countsRows = term.key === "count" && term.inputs.length === 1 && term.inputs[0].kind === "star";
  if (countsRows && term.distinct) throw invalid("COUNT(DISTINCT ...) takes columns, not *.", term.span);
  const written = term.inputs.flatMap((input) => (input.kind === "row" && term.distinct ? input.inputs : [input]));
  const request = {
    inputs: countsRows ? [] : bindTerms(written, scope),
    distinct: term.distinct,
    orderBy: term.orderBy.map((ordering) => bindOrdering(ordering, scope)),
    segmentName: () => segmentNameIn(scope),
    bindText: (sql: string) => embedded(() => bindTerm(parseTerm(sql), scope)),
  };
  const isPresent = term.ignoresNulls && request.inputs.length > 0 ? isNotNull(request.inputs[0]) : undefined;
  const filter = both(term.filter && bindCondition(term.filter, scope), isPresent);
  const filtered: Accumulate = (part) => accumulate({ ...part, filter: both(filter, part.filter) });
  const tally =
    addToFrames &&
    ((name: Tally, value: Expression, rank?: Expression) =>
      addToFrames({ name, type: value.type, inputs: [orderKey(value), value], filter, rank }));
  return resolveAggregate(term.key, { ...request, tally }, filtered, scope.binder.context);
}

/** Equal for calls that compute the same. */
export function callKey({ name, type, inputs, filter, distinct, rank }: WindowPart): string {
  const operands = [filter, rank, ...inputs].map((operand) => operand && expressionKey(operand));
  return JSON.stringify([name, type, operands, !!distinct]);
}

export function both(left: Expression | undefined, right: Expression | undefined): Expression | undefined {
  return left && right ? allOf([left, right]) : (left ?? right);
}

export function elementsIfMultiValue(
  value: Expression,
  name: string,
  { binder, steps }: Scope,
  ordinality?: Column,
): Expression {
  if (value.type.name !== "ARRAY" || !binder.isMultiValue(value)) return value;
  const column = binder.ids.create(name, value.type.element);
  steps.add((input) => ({ kind: "unnest", input, arrays: [{ column, expression: value }], ordinality, outer: true }));
  return reference(column);
}

/** An aggregate of only an outer query's columns belongs to that query. */
function ownerOf(term: CallTerm, scope: Scope): Scope {
  const owners = new Set(allTerms(term).map((inner) => ("query" in inner ? scope : findField(inner, scope)?.owner)));
  for (let owner: Scope | undefined = scope; owner; owner = owner.parent) {
    if (owners.has(owner)) return owner;
  }
  return scope;
}

/** Nothing unless the rows come straight from one table. */
function segmentNameIn({ fields, groups }: Scope): Expression | undefined {
  const [field] = fields.find("$segmentName", ({ hidden }) => hidden === "virtual");
  const isOneTable = field && !groups && fields.items.every(({ qualifier }) => qualifier === field.qualifier);
  return isOneTable ? reference(field.column) : undefined;
}
