// Takes a run of joins apart into inputs and conditions, which may then be put together in any order.
import { assert } from "../errors/errors.ts";
import { isVolatile } from "../expressions/core.ts";
import { extend, filter, isPassThrough, partition, predicate, replacementsOf, termsOf } from "../plan/build.ts";
import { type ColumnId, type ColumnReference, columnsRead, conjunctsOf, type Expression } from "../plan/expression.ts";
import { columnsOf, type Join, type Output, type Plan } from "../plan/plan.ts";
import type { Context } from "./context.ts";
import { equalColumns, equatedColumns } from "./derive-predicates.ts";
import { estimate } from "./estimate.ts";
import { canFail, readsAny } from "./expression-facts.ts";
import { computesVolatile, orientationsOf } from "./plan-facts.ts";

/** A set of a graph's inputs, one bit for each. */
export type Members = bigint;

export type GraphInput = Readonly<{
  plan: Plan;
  /** For the right side of a semi, anti, mark or left join, which can be joined to any set that has `needs`. */
  attachment?: Readonly<{ join: Join; needs: Members }>;
}>;

type Condition = Readonly<{ term: Expression; members: Members; keySides?: readonly [Members, Members] }>;
type EqualColumn = Readonly<{ column: ColumnReference; member: Members }>;
/** Columns that must all be equal, those of larger tables first. */
type EqualClass = Readonly<{ columns: readonly EqualColumn[]; members: Members }>;

/** Joins below this depth are ordered on their own, which bounds the cubic greedy search. */
const DEPTH_MAX = 100;

export function isReorderable(plan: Plan): boolean {
  if (plan.kind === "filter") return isReorderable(plan.input);
  if (plan.kind !== "join" || plan.nullAware || (plan.hints && Object.keys(plan.hints).length > 0)) return false;
  if (plan.type === "inner") return true;
  return plan.type !== "single" && plan.type !== "right" && plan.type !== "full" && !termsOf(plan).some(mustWait);
}

/** The joins around such a term may be what guards it. An equality is let off, or its join would have no key. */
function mustWait(term: Expression): boolean {
  return isVolatile(term) || (canFail(term) && orientationsOf(term).length === 0);
}

/**
 * Join(Project(Join(a, b)), c)  =>  Project(Join(Join(a, b), c))
 *
 * So that a projection does not split a run of joins. Its columns must not be read by the join or padded with NULL.
 */
export function liftProjections(plan: Plan): Plan {
  if (plan.kind !== "join" || !isReorderable(plan)) return plan;
  const lifted: Output[] = [];
  const without = (side: Plan): Plan => {
    if (side.kind !== "project" || !isReorderable(side.input)) return side;
    const computed = side.outputs.filter((output) => !isPassThrough(output));
    const replacements = replacementsOf(computed);
    if (computesVolatile(side) || termsOf(plan).some((term) => readsAny(term, replacements))) return side;
    lifted.push(...computed);
    return side.input;
  };
  const sides = { left: without(plan.left), right: plan.type === "inner" ? without(plan.right) : plan.right };
  return extend({ ...plan, ...sides }, lifted);
}

export class JoinGraph {
  readonly inputs: GraphInput[] = [];
  /** To be checked after the last join. */
  readonly lastTerms: Expression[] = [];
  private readonly conditions: Condition[] = [];
  private readonly classes: readonly EqualClass[];
  private readonly owners = new Map<ColumnId, number>();

  /** `prepare` is applied to each input. */
  constructor(plan: Plan, prepare: (input: Plan) => Plan, context: Context) {
    const terms: Expression[] = [];
    this.collect(plan, prepare, terms, 0);
    const [equalities, others] = partition(terms, (term) => this.linksPlainInputs(term));
    for (const term of others) this.addCondition(term);
    this.classes = [...new Set(equalColumns(equalities).values())].map((columns) => this.classOf(columns, context));
  }

  /** The terms that can first be checked when two sets are joined, and whether one of them is a key. */
  termsBetween(left: Members, right: Members): { terms: Expression[]; hasKey: boolean } {
    const terms: Expression[] = [];
    for (const { columns, members } of this.classes) {
      if ((members & left) === 0n || (members & right) === 0n) continue;
      const [firstLeft, ...otherLeft] = unequatedColumns(columns, left);
      const [firstRight, ...otherRight] = unequatedColumns(columns, right);
      for (const column of [firstLeft, ...otherLeft]) terms.push(predicate("equals", column, firstRight));
      for (const column of otherRight) terms.push(predicate("equals", firstLeft, column));
    }
    let hasKey = terms.length > 0;
    const both = left | right;
    for (const { term, members, keySides } of this.conditions) {
      // A term on an attachment alone is due when that is attached.
      const isChecked = contains(left, members) || (contains(right, members) && !isSingle(right));
      if (isChecked || !contains(both, members)) continue;
      terms.push(term);
      hasKey ||= keySides?.some((side, index) => contains(left, side) && contains(right, keySides[1 - index])) ?? false;
    }
    return { terms, hasKey };
  }

  private collect(plan: Plan, prepare: (input: Plan) => Plan, terms: Expression[], depth: number): void {
    if (!isReorderable(plan) || depth === DEPTH_MAX) {
      this.addInput({ plan: prepare(plan) }, columnsOf(plan));
    } else if (plan.kind === "filter") {
      this.collect(plan.input, prepare, terms, depth + 1);
      terms.push(...conjunctsOf(plan.condition));
    } else if (plan.kind === "join" && plan.type === "inner") {
      this.collect(plan.left, prepare, terms, depth + 1);
      this.collect(plan.right, prepare, terms, depth + 1);
      terms.push(...termsOf(plan));
    } else if (plan.kind === "join") {
      this.collect(plan.left, prepare, terms, depth + 1);
      const attachment = { join: plan, needs: this.membersRead(termsOf(plan)) };
      this.addInput({ plan: prepare(plan.right), attachment }, plan.mark ? [plan.mark] : columnsOf(plan.right));
    }
  }

  private addInput(input: GraphInput, columns: readonly { id: ColumnId }[]): void {
    for (const { id } of columns) this.owners.set(id, this.inputs.length);
    this.inputs.push(input);
  }

  private addCondition(term: Expression): void {
    const members = this.membersRead([term]);
    const index = members.toString(2).length - 1;
    const isLocal = isSingle(members) && !this.inputs[index].attachment;
    const sides = orientationsOf(term)[0]?.map((operand) => this.membersRead([operand]));
    const isKey = sides?.every((side) => side !== 0n) && (sides[0] & sides[1]) === 0n;
    if (members === 0n || isVolatile(term) || (canFail(term) && !isKey)) this.lastTerms.push(term);
    else if (isLocal) this.inputs[index] = { plan: filter(this.inputs[index].plan, [term]) };
    else this.conditions.push({ term, members, keySides: isKey ? [sides[0], sides[1]] : undefined });
  }

  private linksPlainInputs(term: Expression): boolean {
    const owners = equatedColumns(term)?.map(({ id }) => this.ownerOf(id));
    return owners !== undefined && owners[0] !== owners[1] && owners.every((index) => !this.inputs[index].attachment);
  }

  private classOf(columns: readonly ColumnReference[], context: Context): EqualClass {
    const tableRows = ({ id }: ColumnReference): number =>
      estimate(this.inputs[this.ownerOf(id)].plan, context).column(id)?.source?.rows ?? 0;
    const sorted = columns.toSorted((one, other) => tableRows(other) - tableRows(one));
    return {
      columns: sorted.map((column) => ({ column, member: memberAt(this.ownerOf(column.id)) })),
      members: this.membersRead(columns),
    };
  }

  private ownerOf(id: ColumnId): number {
    const index = this.owners.get(id);
    assert(index !== undefined, "a join to read only the columns of its inputs");
    return index;
  }

  /** Among the inputs collected so far. */
  private membersRead(expressions: readonly Expression[]): Members {
    let members = 0n;
    for (const id of expressions.flatMap((expression) => [...columnsRead(expression)])) {
      if (this.owners.has(id)) members |= memberAt(this.ownerOf(id));
    }
    return members;
  }
}

/** One column stands for a side's whole class, once a join within that side has made them all equal. */
function unequatedColumns(columns: readonly EqualColumn[], side: Members): ColumnReference[] {
  const within = columns.filter(({ member }) => (member & side) !== 0n);
  const areEquated = within.some(({ member }) => member !== within[0].member);
  return (areEquated ? within.slice(0, 1) : within).map(({ column }) => column);
}

export function memberAt(index: number): Members {
  return 1n << BigInt(index);
}

export function contains(set: Members, subset: Members): boolean {
  return (set & subset) === subset;
}

function isSingle(members: Members): boolean {
  return (members & (members - 1n)) === 0n;
}
