// Finds the name that a misspelt one probably meant.
import { distance } from "fastest-levenshtein";

/** Nothing if no candidate is close. Letter case does not count. */
export function nearestName(written: string, candidates: Iterable<string>): string | undefined {
  const wanted = written.toLowerCase();
  let nearest: string | undefined;
  let distanceMax = Math.max(2, Math.floor(wanted.length / 2));
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - wanted.length) > distanceMax) continue;
    const edits = distance(wanted, candidate.toLowerCase());
    if (edits > distanceMax || edits >= Math.max(wanted.length, candidate.length)) continue;
    nearest = candidate;
    distanceMax = edits - 1;
  }
  return nearest;
}
