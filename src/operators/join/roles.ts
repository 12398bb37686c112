// Every join type, with either side built, as three choices: whether matching pairs come out, and what
// becomes of the rows of each side.
import type { JoinType } from "../../plan/plan.ts";

/** Which of a side's rows come out on their own: none, those with a match, those with none, or all with a mark. */
export type Alone = "none" | "matched" | "unmatched" | "marked";

export type Roles = Readonly<{ pairs: boolean; probe: Alone; build: Alone }>;

const BY_TYPE: Readonly<Record<JoinType, Readonly<{ pairs: boolean; left: Alone; right: Alone }>>> = {
  inner: { pairs: true, left: "none", right: "none" },
  left: { pairs: true, left: "unmatched", right: "none" },
  single: { pairs: true, left: "unmatched", right: "none" },
  right: { pairs: true, left: "none", right: "unmatched" },
  full: { pairs: true, left: "unmatched", right: "unmatched" },
  semi: { pairs: false, left: "matched", right: "none" },
  anti: { pairs: false, left: "unmatched", right: "none" },
  mark: { pairs: false, left: "marked", right: "none" },
};

export function rolesOf(type: JoinType, buildsLeft: boolean): Roles {
  const { pairs, left, right } = BY_TYPE[type];
  return buildsLeft ? { pairs, probe: right, build: left } : { pairs, probe: left, build: right };
}

/** Whether a probe row without a match has no effect at all. */
export function dropsUnmatchedProbeRows({ probe }: Roles): boolean {
  return probe === "none" || probe === "matched";
}
