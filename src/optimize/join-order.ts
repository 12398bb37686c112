// Orders joins by cost: exhaustively for a few inputs, greedily for many.
import { assert } from "../errors/errors.ts";
import { filter, join, termsOf } from "../plan/build.ts";
import type { Plan } from "../plan/plan.ts";
import { mapInputs } from "../plan/rewrite.ts";
import type { Context } from "./context.ts";
import { asJoinInput, hashJoinNs, type JoinInput, nestedLoopNs } from "./cost.ts";
import { type Estimate, estimate, estimateFilter, estimateJoin } from "./estimate.ts";
import { contains, type GraphInput, isReorderable, JoinGraph, type Members, memberAt } from "./join-graph.ts";
import { orientationsOf } from "./plan-facts.ts";

/** The search tries up to 3^n splits. */
const EXHAUSTIVE_INPUTS_MAX = 9;

/** One way to join a set of inputs. */
type Candidate = JoinInput &
  Readonly<{
    members: Members;
    estimate: Estimate;
    costNs: number;
    /** Set while it is a lone right side that must be attached to something. */
    attachment?: GraphInput["attachment"];
    build(): Plan;
  }>;

export function orderJoins(plan: Plan, context: Context): Plan {
  const reorder = (input: Plan): Plan => orderJoins(input, context);
  if (!isReorderable(plan)) return mapInputs(plan, reorder);
  const graph = new JoinGraph(plan, reorder, context);
  const inputs = graph.inputs.map(({ plan: input, attachment }, index): Candidate => {
    const facts = { members: memberAt(index), estimate: estimate(input, context), costNs: 0, attachment };
    return { ...asJoinInput(input, context), ...facts, build: () => input };
  });
  const parts = inputs.length <= EXHAUSTIVE_INPUTS_MAX ? joinExhaustively(inputs, graph) : inputs;
  return filter(joinGreedily(parts, graph).build(), graph.lastTerms);
}

/** The cheapest plan for each group of inputs that conditions connect. */
function joinExhaustively(inputs: readonly Candidate[], graph: JoinGraph): Candidate[] {
  const best = new Array<Candidate | undefined>(2 ** inputs.length).fill(undefined);
  for (const [index, input] of inputs.entries()) best[1 << index] = input;
  for (let set = 3; set < best.length; set++) {
    for (let half = (set - 1) & set; half > set - half; half = (half - 1) & set) {
      const one = best[set - half];
      const other = best[half];
      const known = best[set];
      const candidate = one && other && combine(one, other, graph, { estimate: known?.estimate });
      if (candidate && (!known || candidate.costNs < known.costNs)) best[set] = candidate;
    }
  }
  const parts: Candidate[] = [];
  let taken = 0;
  for (let set = best.length - 1; set > 0; set--) {
    const candidate = best[set];
    if (!candidate || (set & taken) !== 0) continue;
    parts.push(candidate);
    taken |= set;
  }
  return parts;
}

/** Always makes the join with the fewest rows, and a cross join only when nothing else is left. */
function joinGreedily(initial: readonly Candidate[], graph: JoinGraph): Candidate {
  const pairsWith = (one: Candidate, others: readonly Candidate[], allowsCross: boolean): Candidate[] =>
    others.flatMap((other) => combine(other, one, graph, { allowsCross }) ?? []);
  const crossJoins = (parts: readonly Candidate[]): Candidate[] => {
    const [smallest, ...others] = parts.filter((part) => !part.attachment).sort((one, other) => one.rows - other.rows);
    return pairsWith(smallest, others, true);
  };
  let parts = initial;
  let options = parts.flatMap((part, index) => pairsWith(part, initial.slice(0, index), false));
  while (parts.length > 1) {
    const choices = options.length > 0 ? options : crossJoins(parts);
    assert(choices.length > 0, "some pair of inputs to be joinable");
    const chosen = choices.reduce((least, each) => (weightOf(each) < weightOf(least) ? each : least));
    const isUntouched = ({ members }: Candidate): boolean => (members & chosen.members) === 0n;
    const others = parts.filter(isUntouched);
    options = [...options.filter(isUntouched), ...pairsWith(chosen, others, false)];
    parts = [...others, chosen];
  }
  return parts[0];
}

/** Cost only breaks near ties, which keeps a nested loop from winning on its few rows alone. */
function weightOf({ rows, costNs }: Candidate): number {
  return rows + costNs / 100;
}

/** `estimate` is that of another way to join the same inputs, so that all ways are compared on one guess. */
function combine(
  one: Candidate,
  other: Candidate,
  graph: JoinGraph,
  options: Readonly<{ estimate?: Estimate; allowsCross?: boolean }>,
): Candidate | undefined {
  const [left, right] = one.attachment ? [other, one] : [one, other];
  const { attachment } = right;
  if (left.attachment || (attachment && !contains(left.members, attachment.needs))) return undefined;
  const { terms, hasKey } = graph.termsBetween(left.members, right.members);
  if (!attachment && terms.length === 0 && !options.allowsCross) return undefined;

  const own = attachment ? termsOf(attachment.join) : terms;
  const after = attachment ? terms : [];
  const type = attachment?.join.type ?? "inner";
  const result = options.estimate ?? estimateFilter(estimateJoin(type, left.estimate, right.estimate, own), after);
  // Every pair with equal keys is fetched, even if another term then drops it.
  const equalities = own.filter((term) => orientationsOf(term).length > 0);
  const isAllKept = !attachment && (equalities.length === own.length || !hasKey);
  const matches = isAllKept
    ? result.rows
    : estimateJoin("inner", left.estimate, right.estimate, equalities.length > 0 ? equalities : own).rows;
  const isHashed = attachment ? equalities.length > 0 : hasKey;
  const joinNs = isHashed
    ? Math.min(hashJoinNs(left, right, matches), hashJoinNs(right, left, matches))
    : nestedLoopNs(left, right, matches);
  return {
    members: left.members | right.members,
    estimate: result,
    rows: result.rows,
    widthNs: left.widthNs + (type === "inner" || type === "left" ? right.widthNs : 0),
    avoidableNs: 0,
    costNs: left.costNs + right.costNs + joinNs,
    build() {
      if (attachment) return filter({ ...attachment.join, left: left.build(), right: right.build() }, after);
      const [larger, smaller] = left.rows >= right.rows ? [left, right] : [right, left];
      return join("inner", larger.build(), smaller.build(), terms);
    },
  };
}
