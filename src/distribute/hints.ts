// Reads Pinot's placement hints, and words the note that EXPLAIN shows for one that does not hold.
import type { Hints } from "../plan/plan.ts";

type Hinted = Readonly<{ hints?: Hints }>;

export function hintOf({ hints }: Hinted, key: string): string | undefined {
  return hints?.[key]?.toLowerCase();
}

export function isHinted(plan: Hinted, key: string): boolean {
  return hintOf(plan, key) === "true";
}

export function notFollowed(key: string, reason: string): string {
  return `hint ${key} not followed: ${reason}`;
}
