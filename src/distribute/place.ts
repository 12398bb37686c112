// Gives each node of a plan its workers, from the scans up, and puts exchanges where rows have to move.
import { sourcesOf } from "../optimize/shared.ts";
import { noRows } from "../plan/build.ts";
import { conjunctsOf, reference } from "../plan/expression.ts";
import type { Aggregate, Plan, Scan, Shared } from "../plan/plan.ts";
import { type Above, placeAggregate } from "./aggregates.ts";
import { type Fragment, inOrder, spreadOn, spreadsGiven, spreadsThrough } from "./fragment.ts";
import { placeJoin } from "./joins.ts";
import { placeLimit, placeSort, placeWindow } from "./order.ts";
import { NO_INPUT, type Placement } from "./placement.ts";
import { hasOneText } from "./pruning.ts";
import { partitioningKey } from "./reads.ts";
import { placeUnion } from "./unions.ts";

/** `isLast`: once these rows are on one worker, nothing above moves them again. */
export function place(plan: Plan, isLast: boolean, placement: Placement): Fragment {
  const inner = (input: Plan) => place(input, false, placement);
  switch (plan.kind) {
    case "scan":
      return placeScan(plan, placement);
    case "values":
      return { ...placement.single(), plan, spreads: [] };
    case "filter":
    case "project":
    case "unnest": {
      const input = place(plan.input, isLast, placement);
      let { spreads } = input;
      if (plan.kind === "filter") spreads = spreadsGiven(spreads, conjunctsOf(plan.condition));
      if (plan.kind === "project") spreads = spreadsThrough(spreads, plan.outputs);
      return { ...input, plan: { ...plan, input: input.plan }, spreads };
    }
    case "aggregate":
      return placeAggregates(plan, { isLast }, placement);
    case "sort":
      return placeSort(plan, place(plan.input, isLast, placement), isLast, placement);
    case "limit":
      return placeLimit(plan, place(plan.input, isLast, placement), isLast, placement);
    case "window":
      return placeWindow(plan, inner(plan.input), placement);
    case "join":
      return placeJoin(plan, { left: inner(plan.left), right: inner(plan.right) }, placement);
    case "union":
      return placeUnion(
        plan,
        plan.branches.map(({ input }) => inner(input)),
        placement,
      );
    case "shared":
      return placeUse(plan, placement);
  }
}

function placeAggregates(plan: Aggregate, above: Above, placement: Placement): Fragment {
  const { input } = plan;
  const placed =
    input.kind === "aggregate"
      ? placeAggregates(input, { isLast: false, outer: plan }, placement)
      : place(input, false, placement);
  return placeAggregate(plan, placed, above, placement);
}

function placeScan(scan: Scan, placement: Placement): Fragment {
  const { table, segments, byServer, owners } = placement.readOf(scan);
  if (segments.length === 0) return { ...placement.single(), plan: { ...noRows(scan), estimatedRows: 0 }, spreads: [] };
  const { partitioning } = table;
  const key = scan.columns.find(({ name, type }) => name === partitioning?.column && hasOneText(type));
  const partitions = partitioning && owners && { partitioningKey: partitioningKey(partitioning), owners };
  const slots = inOrder(Array.from(byServer.keys(), (nodeId) => ({ nodeId, index: 0 })));
  return {
    plan: scan,
    slots,
    spreads: key && partitions ? [spreadOn([reference(key)], partitions)] : [],
    isLeaf: true,
  };
}

/** A spool stays where its rows were made, and each use starts from there. */
function placeUse(use: Shared, placement: Placement): Fragment {
  const { cuts, spools } = placement;
  const sharedId = spools.getOrInsertComputed(
    use.sharedId,
    () => cuts.push({ fragment: place(use.input, false, placement) }) - 1,
  );
  const { fragment } = cuts[sharedId];
  const spreads = spreadsThrough(fragment.spreads, sourcesOf(use));
  return { ...fragment, plan: { ...use, sharedId, input: NO_INPUT }, spreads };
}
