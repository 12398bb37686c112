// How large a statement may be. Past these it is refused; below them, parsing and binding take linear time.
import { SoleraError } from "../errors/errors.ts";

/** In UTF-16 units. */
export const SQL_LENGTH_MAX = 8 * 2 ** 20;

/** A list of a million ids has two million. A token takes up to a kilobyte to parse and bind, which no budget covers. */
export const TOKENS_MAX = 3_000_000;

/** The height of the syntax tree. Lists, and chains of AND, OR or UNION, count as one level. */
export const NESTING_MAX = 1000;

/** How many terms a query may gain where aliases, BETWEEN and the like repeat what was written once. */
export const EXPANSION_MAX = 100_000;

/** Operators and function calls. Each takes some 10 KiB to plan and run, which no budget covers. Literals cost little. */
export const CALLS_MAX = 100_000;

export function tooManyCalls(): SoleraError {
  const message = `The query has more than ${CALLS_MAX} operators and calls. Put long lists in IN or VALUES.`;
  return new SoleraError("resourceLimit", message);
}

/** Each becomes a pipeline of its own. */
export const SELECTS_MAX = 5000;

/** The columns of every table, join and select list of a statement, added up. */
export const COLUMNS_MAX = 2_000_000;

export const SELECT_ITEMS_MAX = 10_000;

export const GROUPING_SETS_MAX = 4096;

export const GAPFILL_BUCKETS_MAX = 1_000_000;
