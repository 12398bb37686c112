// Picks the hints that concern one kind of plan node.
import type { Hints } from "../plan/plan.ts";
import type { Hint } from "../sql/syntax.ts";

export function hintsFor(
  name: "joinOptions" | "aggOptions" | "windowOptions" | "tableOptions",
  hints: readonly Hint[],
): Hints | undefined {
  const matching = hints.filter((hint) => hint.name.toLowerCase() === name.toLowerCase());
  return matching.length > 0 ? Object.fromEntries(matching.flatMap((hint) => Object.entries(hint.options))) : undefined;
}
