// Binds window frames, putting each offset into the units that the operator counts in.
import { parseDecimal, unitsAt } from "../columns/decimal.ts";
import { DOUBLE, kindOf, typeText, WIDE_DECIMAL } from "../columns/types.ts";
import type { Frame, FrameBound, SortKey } from "../plan/plan.ts";
import type { BoundClause, FrameClause, Term } from "../sql/syntax.ts";
import { invalid, located } from "./binder.ts";
import { ROWS_SO_FAR } from "./plans.ts";
import type { Scope } from "./scope.ts";
import { bindTerm } from "./terms.ts";

const SIDES = ["preceding", "current", "following"];
const LONG_MAX = 2n ** 63n - 1n;

export function bindFrame(clause: FrameClause | undefined, orderBy: readonly SortKey[], scope: Scope): Frame {
  if (!clause)
    return orderBy.length > 0 ? { ...ROWS_SO_FAR, unit: "range" } : { ...ROWS_SO_FAR, end: { kind: "unbounded" } };
  const { unit, start, end, exclude, span } = clause;
  const isUnbounded = (bound: BoundClause, side: string) => bound.side === side && !bound.offset;
  if (
    isUnbounded(start, "following") ||
    isUnbounded(end, "preceding") ||
    SIDES.indexOf(start.side) > SIDES.indexOf(end.side)
  ) {
    throw invalid("A frame cannot end before it starts.", span);
  }
  const bindBound = ({ side, offset }: BoundClause, edge: "start" | "end"): FrameBound => {
    if (side === "current") return { kind: "current" };
    if (!offset) return { kind: "unbounded" };
    if (unit !== "range") return { kind: side, offset: rowOffset(offset, scope) };
    if (orderBy.length !== 1) throw invalid("RANGE with an offset needs exactly one ORDER BY key.", span);
    const roundsUp = (edge === "start") === (side === "following");
    return { kind: side, offset: located(offset.span, () => rangeOffset(offset, orderBy[0], roundsUp, scope)) };
  };
  return { unit, start: bindBound(start, "start"), end: bindBound(end, "end"), exclude };
}

function rowOffset(term: Term, scope: Scope): number {
  const offset = scope.binder.wholeNumber(bindTerm(term, scope), "The offset of a frame", term.span);
  if (offset < 0) throw invalid("The offset of a frame cannot be negative.", term.span);
  return offset;
}

/** An offset that falls between two values of an integer key is rounded toward the inside of the frame. */
function rangeOffset(term: Term, { expression: { type } }: SortKey, roundsUp: boolean, scope: Scope): number | bigint {
  const { binder } = scope;
  const kind = kindOf(type);
  if (kind !== "integer" && kind !== "double") {
    const key = type.name === "BIG_DECIMAL" ? "a decimal of more than 18 digits" : typeText(type);
    throw invalid(`RANGE with an offset cannot be ordered by ${key}.`, term.span);
  }
  const value = binder.constantOf(binder.cast(bindTerm(term, scope), kind === "double" ? DOUBLE : WIDE_DECIMAL));
  if (!(Number(value ?? -1) >= 0)) throw invalid("The offset of a frame must be a constant from zero up.", term.span);
  if (kind === "double") return Number(value);
  const distance = parseDecimal(String(value));
  const scale = type.name === "BIG_DECIMAL" ? (type.fixed?.scale ?? 0) : 0;
  const units = unitsAt(distance, scale) + (roundsUp && distance.scale > scale ? 1n : 0n);
  return units < LONG_MAX ? units : LONG_MAX;
}
