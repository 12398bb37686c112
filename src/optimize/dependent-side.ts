// Runs a correlated subquery for all outer rows at once, after Neumann and Kemper, "Unnesting Arbitrary Queries".
import { LONG, sameType } from "../columns/types.ts";
import {
  aggregate,
  coalesce,
  extend,
  filter,
  isCall,
  isNotNull,
  join,
  notDistinct,
  outputOf,
  partition,
  passThrough,
  predicate,
  termsOf,
  twinOf,
  uniqueOutputs,
  valueOverNoRows,
  withTerms,
} from "../plan/build.ts";
import {
  type Column,
  type ColumnId,
  type ColumnReference,
  call,
  columnsRead,
  conjunctsOf,
  type Expression,
  literal,
  reference,
} from "../plan/expression.ts";
import {
  type Aggregate,
  columnsOf,
  type Frame,
  type Join,
  type Limit,
  type Output,
  type Plan,
  type Shared,
  type Sort,
  type SortKey,
  type Union,
} from "../plan/plan.ts";
import { expressionsOf, mapInputs, substitute, substituteIn } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { canFail, readsAny } from "./expression-facts.ts";
import { idsOf, isDependent, isUniqueOn, orientationsOf, outerColumnsOf } from "./plan-facts.ts";
import { share, useAgain } from "./shared.ts";

/** For an outer column, the column that holds its value. */
type StandIns = ReadonlyMap<ColumnId, ColumnReference>;

/**
 * A plan that reads no outer column. Its rows whose stand-ins equal the values of some outer row are the rows of
 * the original plan for that outer row. `order` is the order that the original had.
 */
type Freed = Readonly<{ plan: Plan; standIns: StandIns; order?: readonly SortKey[] }>;

const WHOLE_PARTITION: Frame = {
  unit: "rows",
  start: { kind: "unbounded" },
  end: { kind: "unbounded" },
  exclude: "noOthers",
};

/** Frees the right side of one dependent join. */
export class DependentSide {
  private readonly outerIds: ReadonlySet<ColumnId>;
  private sharedLeft?: Shared;

  constructor(
    private readonly left: Plan,
    private readonly context: Context,
  ) {
    this.outerIds = idsOf(left);
  }

  joinWith(plan: Join): Join {
    const right = this.free(plan.right);
    const sides = { left: this.sharedLeft ?? this.left, right: right.plan };
    return withTerms({ ...plan, ...sides }, [...this.matching(right.standIns), ...termsOf(plan)]);
  }

  /** An aggregate without keys has a row for every outer row, so the outer rows themselves can supply the missing. */
  joinTotals(plan: Aggregate): Plan {
    const { groups, defaults } = this.groupTotals(plan);
    return extend(join("left", this.sharedLeft ?? this.left, groups.plan, this.matching(groups.standIns)), defaults);
  }

  private matching(standIns: StandIns): Expression[] {
    return this.outerColumns(standIns.keys()).map((outer) => notDistinct(outer, standIns.get(outer.id) ?? outer));
  }

  private outerColumns(ids: Iterable<ColumnId>): Column[] {
    const wanted = new Set(ids);
    return columnsOf(this.left).filter(({ id }) => wanted.has(id));
  }

  private free(plan: Plan): Freed {
    if (this.outerReadsWithin(plan).length === 0 && !isOrdered(plan)) return { plan, standIns: new Map() };
    switch (plan.kind) {
      case "scan":
      case "values":
      case "shared":
        return { plan, standIns: new Map() };
      case "filter":
        return this.freeFilter(this.free(plan.input), conjunctsOf(plan.condition));
      case "project": {
        const { node, input } = this.overFreedInput(plan);
        return { ...input, plan: extend(input.plan, node.outputs) };
      }
      case "unnest": {
        const { node, input } = this.overFreedInput(plan);
        return { plan: node, standIns: input.standIns };
      }
      case "window": {
        const { node, input } = this.overFreedInput(plan);
        return {
          plan: { ...node, partitionBy: [...distinct(input.standIns), ...node.partitionBy] },
          standIns: input.standIns,
        };
      }
      case "aggregate":
        return plan.keys.length > 0 ? this.freeGroups(plan) : this.freeTotals(plan);
      case "sort":
      case "limit":
        return this.freeRange(plan);
      case "union":
        return this.freeUnion(plan);
      case "join":
        return this.freeJoin(plan);
    }
  }

  /** The node, reading stand-ins from its freed input. */
  private overFreedInput<Node extends Plan & { input: Plan }>(plan: Node): { node: Node; input: Freed } {
    const input = this.prepare(this.free(plan.input), expressionsOf(plan));
    const node = mapInputs(plan, () => input.plan);
    return { node: substituteIn(node, input.standIns) as Node, input };
  }

  /** Where `outer = inner` must hold, `inner` stands in for `outer` and no outer values are needed. */
  private freeFilter(input: Freed, terms: readonly Expression[]): Freed {
    const standIns = new Map(input.standIns);
    const outputs: Output[] = [];
    const rest: Expression[] = [];
    for (const term of terms) {
      const binding = orientationsOf(term).find(([outer, inner]) => this.canStandIn(inner, outer, standIns));
      if (binding?.[0].kind !== "column") {
        rest.push(term);
        continue;
      }
      const [outer, inner] = binding;
      const widened = sameType(inner.type, outer.type) ? inner : call("convert", outer.type, [inner]);
      const output = outputOf(widened, outer.name, this.context);
      outputs.push(output);
      standIns.set(outer.id, reference(output.column));
      if (isCall(term, "equals")) rest.push(isNotNull(reference(output.column)));
    }
    const supplied = this.prepare({ plan: extend(input.plan, outputs), standIns }, rest);
    const condition = rest.map((term) => substitute(term, supplied.standIns));
    return { plan: filter(supplied.plan, condition), standIns: supplied.standIns, order: input.order };
  }

  private canStandIn(inner: Expression, outer: Expression, standIns: StandIns): boolean {
    if (outer.kind !== "column" || !this.outerIds.has(outer.id) || standIns.has(outer.id)) return false;
    const fits = sameType(inner.type, outer.type) || (inner.type.name === "INT" && outer.type.name === "LONG");
    return fits && !readsAny(inner, this.outerIds) && !canFail(inner);
  }

  private freeGroups(plan: Aggregate): Freed {
    const { node, input } = this.overFreedInput(plan);
    const keys = uniqueOutputs([...distinct(input.standIns).map(passThrough), ...node.keys]);
    return { plan: { ...node, keys }, standIns: input.standIns };
  }

  /** Outer values that find no rows still get their row, with a count of 0. */
  private freeTotals(plan: Aggregate): Freed {
    const { groups, defaults } = this.groupTotals(plan);
    const domain = this.domain(groups.standIns.keys());
    const joined = join("left", domain.plan, groups.plan, agreeing(domain.standIns, groups.standIns));
    return { plan: extend(joined, defaults), standIns: domain.standIns };
  }

  private groupTotals(plan: Aggregate): { groups: Freed; defaults: Output[] } {
    const defaults: Output[] = [];
    const calls = plan.calls.map((original) => {
      const empty = valueOverNoRows(original);
      if (empty.value === null) return original;
      const column = twinOf(original.column, this.context);
      defaults.push({ column: original.column, expression: coalesce(column, empty) });
      return { ...original, column };
    });
    return { groups: this.freeGroups({ ...plan, calls }), defaults };
  }

  /** A limit applies to each outer row, so it becomes a bound on row numbers. */
  private freeRange(plan: Sort | Limit): Freed {
    const { node, input } = this.overFreedInput(plan);
    const order = node.kind === "sort" ? node.keys : input.order;
    if (plan.limit === undefined && plan.offset === 0) return { ...input, order };
    if (input.standIns.size === 0) return { plan: limited(input.plan, order, plan), standIns: input.standIns, order };
    const number = reference(this.context.ids.create("rowNumber", LONG));
    const numbered: Plan = {
      kind: "window",
      input: input.plan,
      partitionBy: distinct(input.standIns),
      orderBy: order ?? [],
      calls: [{ column: number, name: "rowNumber", inputs: [], frame: WHOLE_PARTITION }],
    };
    const bounds: Expression[] = [];
    const first = BigInt(plan.offset);
    if (plan.limit !== undefined)
      bounds.push(predicate("lessOrEqual", number, literal(LONG, first + BigInt(plan.limit))));
    if (plan.offset > 0) bounds.push(predicate("greater", number, literal(LONG, first)));
    return { plan: filter(numbered, bounds), standIns: input.standIns, order };
  }

  private freeUnion(plan: Union): Freed {
    const outerColumns = this.outerColumns(this.outerReadsWithin(plan));
    const outerIds = outerColumns.map(({ id }) => id);
    const branches = plan.branches.map(({ input, columnIds }) => {
      const { plan: freed, standIns } = this.supply(this.free(input), outerIds);
      return { input: freed, columnIds: [...columnIds, ...outerIds.map((id) => standIns.get(id)?.id ?? id)] };
    });
    const standIns = new Map(outerColumns.map((outer) => [outer.id, twinOf(outer, this.context)]));
    return { plan: { kind: "union", columns: [...plan.columns, ...standIns.values()], branches }, standIns };
  }

  private freeJoin(plan: Join): Freed {
    if (plan.type === "right") {
      return this.freeJoin(withTerms({ ...plan, type: "left", left: plan.right, right: plan.left }, termsOf(plan)));
    }
    if (plan.type === "full") return this.freeFullJoin(plan);
    if (plan.type === "inner" && !isDependent(plan)) {
      const [left, right] = [this.free(plan.left), this.free(plan.right)];
      const [own, outer] = partition(termsOf(plan), (term) => !readsAny(term, this.outerIds) && !canFail(term));
      const terms = [...agreeing(left.standIns, right.standIns), ...own];
      const joined = withTerms({ ...plan, left: left.plan, right: right.plan }, terms);
      return this.freeFilter({ plan: joined, standIns: new Map([...right.standIns, ...left.standIns]) }, outer);
    }
    // The right side now reads the left side's stand-ins, which makes it a dependent join for a later step.
    const reads = [...this.outerReadsWithin(plan.right), ...this.outerReadsOf(expressionsOf(plan))];
    const freed = this.free(plan.left);
    const mayFail = plan.type === "single" && !isUniqueOn(plan.right, new Set());
    const { plan: left, standIns } = mayFail ? this.restrict(freed, reads) : this.supply(freed, reads);
    const rename = (node: Plan): Plan =>
      this.outerReadsWithin(node).length === 0 ? node : substituteIn(mapInputs(node, rename), standIns);
    return { plan: substituteIn({ ...plan, left, right: rename(plan.right) }, standIns), standIns };
  }

  private freeFullJoin(plan: Join): Freed {
    const reads = this.outerReadsWithin(plan);
    const [left, right] = [plan.left, plan.right].map((side) => this.supply(this.free(side), reads));
    const own = termsOf(plan).map((term) => substitute(term, left.standIns));
    const terms = [...agreeing(left.standIns, right.standIns), ...own];
    const standIns = new Map<ColumnId, ColumnReference>();
    const outputs = [...left.standIns].map(([id, fromLeft]) => {
      const column = twinOf(fromLeft, this.context);
      standIns.set(id, column);
      return { column, expression: coalesce(fromLeft, right.standIns.get(id) ?? fromLeft) };
    });
    return { plan: extend(withTerms({ ...plan, left: left.plan, right: right.plan }, terms), outputs), standIns };
  }

  /** Readies rows for `expressions`. One that can fail must not meet rows that belong to no outer row. */
  private prepare(freed: Freed, expressions: readonly Expression[]): Freed {
    const reads = this.outerReadsOf(expressions);
    return expressions.some(canFail) ? this.restrict(freed, reads) : this.supply(freed, reads);
  }

  /** Makes sure that each of `outerIds` has a stand-in, by a join with the outer values if need be. */
  private supply(freed: Freed, outerIds: readonly ColumnId[]): Freed {
    return outerIds.every((id) => freed.standIns.has(id)) ? freed : this.restrict(freed, outerIds);
  }

  private restrict(freed: Freed, outerIds: readonly ColumnId[]): Freed {
    if (freed.standIns.size + outerIds.length === 0) return freed;
    const domain = this.domain([...freed.standIns.keys(), ...outerIds]);
    const plan = join("inner", freed.plan, domain.plan, agreeing(freed.standIns, domain.standIns));
    return { plan, standIns: domain.standIns, order: freed.order };
  }

  /** The distinct values that the outer rows have in these columns. */
  private domain(outerIds: Iterable<ColumnId>): Freed {
    this.sharedLeft ??= share(this.left, this.context);
    const { plan, twins } = useAgain(this.sharedLeft, this.context);
    const wanted = new Set(outerIds);
    const standIns = new Map([...twins].filter(([id]) => wanted.has(id)));
    return { plan: aggregate(plan, [...standIns.values()].map(passThrough), []), standIns };
  }

  private outerReadsWithin(plan: Plan): ColumnId[] {
    return [...outerColumnsOf(plan).keys()].filter((id) => this.outerIds.has(id));
  }

  private outerReadsOf(expressions: readonly Expression[]): ColumnId[] {
    const found = new Set<ColumnId>();
    for (const expression of expressions) columnsRead(expression, found);
    return [...found.intersection(this.outerIds)];
  }
}

/** Conditions that hold where both describe the same outer row. */
function agreeing(first: StandIns, second: StandIns): Expression[] {
  return [...first].flatMap(([id, column]) => {
    const other = second.get(id);
    return other ? notDistinct(column, other) : [];
  });
}

function distinct(standIns: StandIns): ColumnReference[] {
  return [...new Map(standIns.values().map((column) => [column.id, column])).values()];
}

/** An order must be tracked even where nothing is correlated, since a correlated limit above may depend on it. */
function isOrdered(plan: Plan): boolean {
  if (plan.kind === "filter" || plan.kind === "project" || plan.kind === "limit") return isOrdered(plan.input);
  return plan.kind === "sort";
}

function limited(input: Plan, keys: readonly SortKey[] | undefined, { limit, offset }: Sort | Limit): Plan {
  return keys ? { kind: "sort", input, keys, limit, offset } : { kind: "limit", input, limit, offset };
}
