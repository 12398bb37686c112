// Places a join by the cheapest strategy that its hints and the pool allow.
import { SoleraError } from "../errors/errors.ts";
import { termsOf } from "../plan/build.ts";
import type { Join } from "../plan/plan.ts";
import { type Fragment, rowsOf, type Spread, scansIn, spreadsGiven } from "./fragment.ts";
import { hintOf, isHinted, notFollowed } from "./hints.ts";
import { JOIN_ROW_COST, type Sides, type Strategy, strategiesFor } from "./join-strategies.ts";
import type { Placement } from "./placement.ts";

/** What a hint asks for, and why no strategy may give it. */
type Wish = Readonly<{ key: string; isMetBy(strategy: Strategy): boolean; obstacle: string }>;

export function placeJoin(join: Join, inputs: Sides<Fragment>, placement: Placement): Fragment {
  if (placement.isLite && !placement.context.settings.liteAllowsJoins) {
    throw new SoleraError("unsupported", "This broker refuses joins in Lite Mode. Set useLiteMode = false.");
  }
  let strategies = strategiesFor(join, inputs, placement);
  const notes: string[] = [];
  for (const { key, isMetBy, obstacle } of wishesOf(join)) {
    if (strategies.some(isMetBy)) strategies = strategies.filter(isMetBy);
    else notes.push(notFollowed(key, placement.isLite ? "Lite Mode joins on one worker" : obstacle));
  }
  if (scansIn(join.right).some((scan) => isHinted(scan, "is_replicated"))) strategies = preferring(strategies, looksUp);
  strategies = preferring(strategies, ({ target }) => placement.mayWorkAt(target));
  if (placement.alwaysSpreads) strategies = preferring(strategies, ({ target }) => target.slots.length > 1);

  // Workers share the work, but more of them than make the inputs would only wait for those.
  const work = JOIN_ROW_COST * (rowsOf(join.left) + rowsOf(join.right) + rowsOf(join));
  const busyMax = Math.max(inputs.left.slots.length, inputs.right.slots.length);
  const timeOf = ({ cost, target }: Strategy) => (cost + work) / Math.min(target.slots.length, busyMax);
  const { name, target, arrange } = strategies.reduce((best, other) => (timeOf(other) < timeOf(best) ? other : best));
  const sides = arrange();
  const note = [`${name} join`, ...notes].join(", ");
  const plan = { ...join, left: sides.left.plan, right: sides.right.plan, note };
  return { plan, slots: target.slots, isLeaf: target.isLeaf, spreads: spreadsAfter(join, sides) };
}

function preferring(strategies: Strategy[], isPreferred: (strategy: Strategy) => boolean): Strategy[] {
  return strategies.some(isPreferred) ? strategies.filter(isPreferred) : strategies;
}

function looksUp({ name }: Strategy): boolean {
  return name === "lookup" || name === "local";
}

function wishesOf(join: Join): Wish[] {
  const wishes: Wish[] = [];
  const staysPut = ({ name }: Strategy) => name === "colocated" || name === "local";
  const wish = (key: string, value: string, isMetBy: Wish["isMetBy"], obstacle: string) => {
    if (hintOf(join, key) === value) wishes.push({ key: `${key}='${value}'`, isMetBy, obstacle });
  };
  const wouldBeWrong = "it would not bring matching rows together once";
  wish("is_colocated_by_join_keys", "true", staysPut, "the sides are not partitioned alike on the join's keys");
  wish("is_colocated_by_join_keys", "false", ({ name }) => name !== "colocated", wouldBeWrong);
  wish("join_strategy", "lookup", looksUp, "the right side is not whole on every server, or its rows are preserved");
  wish("join_strategy", "hash", ({ name }) => name !== "lookup", wouldBeWrong);
  wish("join_strategy", "dynamic_broadcast", ({ movements }) => movements.left === "local", wouldBeWrong);
  for (const side of ["left", "right"] as const) {
    // Rows that may go anywhere may as well stay.
    for (const [value, movement] of Object.entries({
      local: "local",
      random: "local",
      hash: "hash",
      broadcast: "broadcast",
    })) {
      wish(`${side}_distribution_type`, value, ({ movements }) => movements[side] === movement, wouldBeWrong);
    }
  }
  return wishes;
}

/** A side that is padded with NULLs has them on every worker. */
function spreadsAfter(join: Join, { left, right }: Sides<Fragment>): readonly Spread[] {
  if (join.type === "inner") return spreadsGiven([...left.spreads, ...right.spreads], termsOf(join));
  if (join.type === "full") return [];
  return join.type === "right" ? right.spreads : left.spreads;
}
