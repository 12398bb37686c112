// A plan with blanks for its constants, which serves other statements of the same shape without planning them.
import { Binder } from "../bind/binder.ts";
import type { Blanks, Constants } from "../bind/blanks.ts";
import { estimate } from "../optimize/estimate.ts";
import type { Literal } from "../plan/expression.ts";
import type { Plan } from "../plan/plan.ts";
import type { PlanningContext, Query } from "../plan/query.ts";

/** Joins were ordered for the first constants, which suits others while each filter's rows are within this ratio. */
const ROWS_RATIO_MAX = 3;
/** Below about this many rows, any plan is quick. */
const ROWS_NEGLIGIBLE = 1000;

/** An object or array of the plan that has a blank somewhere in it, and which of its keys lead to one. */
type Holder = Readonly<{ original: object; changes: readonly (readonly [key: string, partIndex: number])[] }>;

export class PlanTemplate {
  /** With the constants that it was planned for. */
  readonly example: Query;
  /** A plan's parts are numbered: its blanks, then these, each after all that it holds. */
  private readonly holders: Holder[] = [];
  private readonly filterRows: readonly number[];

  /** `query` was planned with `blanks`. */
  constructor(
    query: Query,
    readonly blanks: Blanks,
    context: PlanningContext,
  ) {
    blanks.close();
    this.addHolders(query, new Map(this.blanks.indexes));
    const parts = this.partsWith(this.blanks.exampleLiterals);
    this.example = this.holders.length > 0 ? (parts.at(-1) as Query) : query;
    this.filterRows = filterRowsIn(parts, context);
  }

  /** For constants that pass `blanks.hasSameText`. Nothing if they need a plan of their own. */
  planFor(constants: Constants, context: PlanningContext): Query | undefined {
    const literals = this.blanks.fill(constants, new Binder(context, ""));
    if (!literals) return undefined;
    const parts = this.partsWith(literals);
    const isAlike = (rows: number, index: number) => {
      const ratio = (rows + ROWS_NEGLIGIBLE) / (this.filterRows[index] + ROWS_NEGLIGIBLE);
      return Math.max(ratio, 1 / ratio) <= ROWS_RATIO_MAX;
    };
    if (!filterRowsIn(parts, context).every(isAlike)) return undefined;
    return this.holders.length > 0 ? (parts.at(-1) as Query) : this.example;
  }

  /** Gives the node's number as a part, if it holds a blank. A subplan with two readers stays one object. */
  private addHolders(node: unknown, known: Map<object, number | undefined>): number | undefined {
    if (typeof node !== "object" || node === null || ArrayBuffer.isView(node)) return undefined;
    if (known.has(node)) return known.get(node);
    const changes = Object.entries(node).flatMap(([key, value]) => {
      const partIndex = this.addHolders(value, known);
      return partIndex === undefined ? [] : [[key, partIndex] as const];
    });
    const partCount = this.blanks.exampleLiterals.length;
    known.set(node, changes.length > 0 ? partCount + this.holders.push({ original: node, changes }) - 1 : undefined);
    return known.get(node);
  }

  private partsWith(literals: readonly Literal[]): object[] {
    const parts: object[] = [...literals];
    for (const { original, changes } of this.holders) {
      const copy = (Array.isArray(original) ? original.slice() : { ...original }) as Record<string, unknown>;
      for (const [key, partIndex] of changes) copy[key] = parts[partIndex];
      parts.push(copy);
    }
    return parts;
  }
}

function filterRowsIn(parts: readonly object[], planning: PlanningContext): number[] {
  const filters = (parts as readonly Plan[]).filter(({ kind }) => kind === "filter");
  return filters.map((filter) => estimate(filter, planning).rows);
}
