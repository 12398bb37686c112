// Binds window functions, and gathers those with one partitioning and order into one Window node.

import { DOUBLE, LONG } from "../columns/types.ts";
import { aggregateNames, isAggregate } from "../functions/aggregate/resolve.ts";
import { unify } from "../functions/coerce.ts";
import { extend, isNotNull } from "../plan/build.ts";
import { type Expression, literal, long, reference } from "../plan/expression.ts";
import { expressionKey } from "../plan/expression-key.ts";
import type { Output, SortKey, WindowCall, WindowFunction } from "../plan/plan.ts";
import type { CallTerm, Name, Select, WindowSpecification } from "../sql/syntax.ts";
import { both, callKey, lowerAggregate, type WindowPart } from "./aggregation.ts";
import { invalid } from "./binder.ts";
import { unknownFunction } from "./calls.ts";
import { bindFrame } from "./frames.ts";
import { hintsFor } from "./hints.ts";
import type { Scope } from "./scope.ts";
import { bindCondition, bindOrdering, bindTerms } from "./terms.ts";

/** The calls of one node, and what is computed straight after it. */
type OpenWindow = Readonly<{ calls: Map<string, WindowCall>; results: Output[] }>;
type Signature = Readonly<{ name: WindowFunction; inputCounts: readonly number[] }>;

const SIGNATURES: readonly Signature[] = [
  { name: "rowNumber", inputCounts: [0] },
  { name: "rank", inputCounts: [0] },
  { name: "denseRank", inputCounts: [0] },
  { name: "percentRank", inputCounts: [0] },
  { name: "cumeDist", inputCounts: [0] },
  { name: "ntile", inputCounts: [1] },
  { name: "lag", inputCounts: [1, 2, 3] },
  { name: "lead", inputCounts: [1, 2, 3] },
  { name: "firstValue", inputCounts: [1] },
  { name: "lastValue", inputCounts: [1] },
  { name: "nthValue", inputCounts: [2] },
];

export const WINDOW_FUNCTIONS = new Map(SIGNATURES.map((signature) => [signature.name.toLowerCase(), signature]));

/** The windows of one SELECT. */
export class Windows {
  private readonly named = new Map<string, WindowSpecification>();
  /** The nodes that can still take more calls. */
  private readonly open = new Map<string, OpenWindow>();
  private stepCount = 0;

  constructor(definitions: Select["windows"]) {
    for (const { name, window } of definitions) {
      if (this.named.has(name.text.toLowerCase()))
        throw invalid(`The window ${name.text} is defined twice.`, name.span);
      this.named.set(name.text.toLowerCase(), this.complete(window));
    }
  }

  /** Fills in what a window takes from the one that it names. */
  complete(window: WindowSpecification): WindowSpecification {
    if (!window.base) return window;
    const base = this.lookUp(window.base);
    if (window.partitionBy.length > 0 || (window.orderBy.length > 0 && base.orderBy.length > 0)) {
      throw invalid(`A window cannot replace the PARTITION BY or ORDER BY of ${window.base.text}.`, window.base.span);
    }
    const orderBy = window.orderBy.length > 0 ? window.orderBy : base.orderBy;
    return { partitionBy: base.partitionBy, orderBy, frame: window.frame ?? base.frame };
  }

  over(partitionBy: Expression[], orderBy: SortKey[], { steps, hints }: Scope): OpenWindow {
    // A later call may read what another kind of step has added since, such as a subquery.
    if (steps.count !== this.stepCount) this.open.clear();
    const order = orderBy.map((key) => [expressionKey(key.expression), key.descending, key.nullsFirst]);
    return this.open.getOrInsertComputed(JSON.stringify([partitionBy.map(expressionKey), order]), () => {
      const calls = new Map<string, WindowCall>();
      const node = { kind: "window", partitionBy, orderBy, hints: hintsFor("windowOptions", hints) } as const;
      const results: Output[] = [];
      steps.add((input) => extend({ ...node, input, calls: [...calls.values()] }, results));
      this.stepCount = steps.count;
      return { calls, results };
    });
  }

  private lookUp(name: Name): WindowSpecification {
    const window = this.named.get(name.text.toLowerCase());
    if (!window) throw invalid(`No window is called ${name.text}.`, name.span);
    return window;
  }
}

export function bindWindowCall(term: CallTerm, over: WindowSpecification, outer: Scope): Expression {
  const { windows, binder } = outer;
  binder.requireMultiStage("A window function", term.span);
  if (!windows) throw invalid(`A window function cannot be used in ${outer.clause}.`, term.span);
  const scope = { ...outer, windows: undefined, guard: undefined, clause: "another window function" };
  const window = windows.complete(over);
  const partitionBy = bindTerms(window.partitionBy, scope);
  const orderBy = window.orderBy.map((ordering) => bindOrdering(ordering, scope));
  const frame = bindFrame(window.frame, orderBy, scope);
  const frameKey = JSON.stringify(frame, (_, value) => (typeof value === "bigint" ? String(value) : value));
  let collects = false;
  const add = ({ type, ...part }: WindowPart): Expression => {
    const create = () => ({ ...part, frame, column: binder.ids.create(part.name, type) });
    collects ||= part.name === "collect";
    const { calls } = windows.over(partitionBy, orderBy, scope);
    return reference(calls.getOrInsertComputed(callKey({ type, ...part }) + frameKey, create).column);
  };
  const signature = WINDOW_FUNCTIONS.get(term.key);
  if (signature) return add(bindWindowFunction(signature, term, scope));
  if (!isAggregate(term.key)) {
    throw unknownFunction(term, "window function", [...SIGNATURES.map(({ name }) => name), ...aggregateNames()]);
  }
  // The optimizer turns these into a grouping, which collects each partition's values once.
  const isGrouping = orderBy.length === 0 && !window.frame;
  const expression = lowerAggregate(term, scope, add, isGrouping ? undefined : add);
  if (!collects || expression.kind !== "call") return expression;
  // Otherwise a later window would store a copy of the list with every row.
  const column = binder.ids.create(term.key, expression.type);
  windows.over(partitionBy, orderBy, scope).results.push({ column, expression });
  return reference(column);
}

function bindWindowFunction({ name, inputCounts }: Signature, term: CallTerm, scope: Scope): WindowPart {
  const { binder } = scope;
  const written = term.name.text;
  if (!inputCounts.includes(term.inputs.length)) {
    throw invalid(`${written} takes ${inputCounts.join(" or ")} arguments, not ${term.inputs.length}.`, term.span);
  }
  const isRanking = term.inputs.length === 0 || name === "ntile";
  if (term.distinct || term.orderBy.length > 0 || (isRanking && (term.filter || term.ignoresNulls))) {
    throw invalid(`${written} does not take the clauses of an aggregate.`, term.span);
  }
  const inputs = bindTerms(term.inputs, scope);
  const countAt = (index: number, min: number) => {
    const { span } = term.inputs[index];
    const count = binder.wholeNumber(inputs[index], `This argument of ${written}`, span);
    if (count < min) throw invalid(`This argument of ${written} must be at least ${min}.`, span);
    return count;
  };
  if (name === "ntile") return { name, type: LONG, inputs: [long(countAt(0, 1))] };
  if (isRanking) return { name, type: name === "percentRank" || name === "cumeDist" ? DOUBLE : LONG, inputs };

  const [value] = inputs;
  const isPresent = term.ignoresNulls ? isNotNull(value) : undefined;
  const filter = both(term.filter && bindCondition(term.filter, scope), isPresent);
  if (name === "nthValue") return { name, type: value.type, inputs: [value, long(countAt(1, 1))], filter };
  if (name !== "lag" && name !== "lead") return { name, type: value.type, inputs, filter };

  const offset = inputs.length > 1 ? countAt(1, Number.NEGATIVE_INFINITY) : 1;
  const [shifted, otherwise] = unify([value, inputs[2] ?? literal(value.type, null)], binder.context);
  const looksBack = (name === "lag") === offset >= 0;
  const shiftInputs = [shifted, long(Math.abs(offset)), otherwise];
  return { name: looksBack ? "lag" : "lead", type: shifted.type, inputs: shiftInputs, filter };
}
