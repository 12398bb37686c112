// Reads orderings, window specifications and frames.
import type { Cursor } from "./cursor.ts";
import { readTerm } from "./parse-term.ts";
import type { BoundClause, FrameClause, Ordering, Term, WindowSpecification } from "./syntax.ts";

const WINDOW_CLAUSES = new Set(["PARTITION", "ROWS", "RANGE", "GROUPS"]);

/** Empty if no ORDER BY comes next. */
export function readOrderBy(cursor: Cursor): Ordering[] {
  if (!cursor.take("ORDER")) return [];
  cursor.expect("BY");
  return cursor.list(readOrdering);
}

export function readWindow(cursor: Cursor): WindowSpecification {
  if (!cursor.at("(")) return { base: cursor.name("a window"), partitionBy: [], orderBy: [] };
  return cursor.parenthesized(() => ({
    base: cursor.atName() && !WINDOW_CLAUSES.has(cursor.peek().key) ? cursor.name() : undefined,
    partitionBy: cursor.take("PARTITION", "BY") ? cursor.list(readTerm) : [],
    orderBy: readOrderBy(cursor),
    frame: readFrame(cursor),
  }));
}

function readOrdering(cursor: Cursor): Ordering {
  const term: Term = cursor.at("ALL") ? { kind: "all", span: cursor.next().span } : readTerm(cursor);
  const descending = cursor.takeOneOf("ASC", "DESC") === "DESC";
  if (!cursor.take("NULLS")) return { term, descending, nullsFirst: descending };
  const place = cursor.takeOneOf("FIRST", "LAST");
  if (!place) throw cursor.expected("FIRST or LAST");
  return { term, descending, nullsFirst: place === "FIRST" };
}

function readFrame(cursor: Cursor): FrameClause | undefined {
  const first = cursor.peek();
  const unit = cursor.takeOneOf("ROWS", "RANGE", "GROUPS")?.toLowerCase() as FrameClause["unit"] | undefined;
  if (!unit) return undefined;
  const hasEnd = cursor.take("BETWEEN");
  const start = readBound(cursor);
  if (hasEnd) cursor.expect("AND");
  const end: BoundClause = hasEnd ? readBound(cursor) : { side: "current" };
  return { unit, start, end, exclude: readExclusion(cursor), span: cursor.spanFrom(first) };
}

function readBound(cursor: Cursor): BoundClause {
  if (cursor.take("CURRENT", "ROW")) return { side: "current" };
  const offset = cursor.take("UNBOUNDED") ? undefined : readTerm(cursor);
  if (cursor.take("PRECEDING")) return { side: "preceding", offset };
  if (cursor.take("FOLLOWING")) return { side: "following", offset };
  throw cursor.expected("PRECEDING or FOLLOWING");
}

function readExclusion(cursor: Cursor): FrameClause["exclude"] {
  if (!cursor.take("EXCLUDE") || cursor.take("NO", "OTHERS")) return "noOthers";
  if (cursor.take("CURRENT", "ROW")) return "currentRow";
  if (cursor.take("GROUP")) return "group";
  if (cursor.take("TIES")) return "ties";
  throw cursor.expected("CURRENT ROW, GROUP, TIES or NO OTHERS");
}
