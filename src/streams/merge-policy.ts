// Chooses which small segments to merge. Those of like size go together, so a row is written again only a few times.

import { DEFAULT_THRESHOLDS, type Thresholds } from "../catalog/stream-config.ts";
import type { SegmentSummary } from "../catalog/table.ts";
import { DAY_MS } from "../catalog/values/timestamps.ts";
import { SEGMENT_ROWS } from "../storage/writer.ts";

/** How many segments of one tier make a merge, and how many times larger the next tier's are. */
const FAN_IN = 8;
const LOWEST_TIER_ROWS = 8192;
const INPUTS_MAX = 128;
/** An upload's segment has a name that its user may delete it by, so it is left alone until there are this many. */
const UPLOADS_MIN = 64;
const UPLOAD_ROWS_MAX = 65_536;

/** Two or more segments of one partition, or nothing. */
export function nextMerge(
  segments: readonly SegmentSummary[],
  nowMs: number,
  given: Thresholds = DEFAULT_THRESHOLDS,
): SegmentSummary[] | undefined {
  const thresholds = { ...given, rowCount: Math.min(given.rowCount, SEGMENT_ROWS) };
  const spanOf = (epochMs: number) => Math.floor(epochMs / thresholds.spanMs);
  const small = segments.filter((segment) => isSmall(segment, thresholds));
  // Rows of other times stay apart, since retention drops whole segments.
  const groups = Map.groupBy(small, ({ partition, openedMs, endTime }) =>
    openedMs === undefined
      ? `${partition} day ${endTime && Math.floor(endTime.epochMs / DAY_MS)}`
      : `${partition} span ${spanOf(openedMs)}`,
  );
  for (const group of groups.values()) {
    const { openedMs } = group[0];
    const chosen = openedMs === undefined ? crowdOf(group) : dueOf(group, spanOf(openedMs) < spanOf(nowMs), thresholds);
    const run = fitting(chosen, thresholds).slice(0, INPUTS_MAX);
    if (run.length > 1) return run;
  }
  return undefined;
}

/** Any two that are small fit in one segment. */
function isSmall({ rowCount, byteLength, isSealed, origins }: SegmentSummary, thresholds: Thresholds): boolean {
  // A later upload of that name replaces the whole segment.
  if (isSealed || origins?.some(({ segmentName }) => segmentName)) return false;
  return 2 * rowCount <= thresholds.rowCount && 2 * byteLength <= thresholds.byteLength;
}

function crowdOf(uploads: readonly SegmentSummary[]): SegmentSummary[] {
  const tiny = uploads.filter(({ rowCount }) => rowCount < UPLOAD_ROWS_MAX);
  return tiny.length >= UPLOADS_MIN ? tiny : [];
}

/** All of them once their span is over or they would fill a segment, and until then a tier that is full. */
function dueOf(group: SegmentSummary[], isOver: boolean, thresholds: Thresholds): SegmentSummary[] {
  if (isOver || fitting(group, thresholds).length < group.length) return group;
  const tierOf = ({ rowCount }: SegmentSummary) =>
    Math.max(-1, Math.floor(Math.log(rowCount / LOWEST_TIER_ROWS) / Math.log(FAN_IN)));
  return [...Map.groupBy(group, tierOf).values()].find((tier) => tier.length >= FAN_IN) ?? [];
}

/** As many of the first as one segment holds. */
function fitting(segments: SegmentSummary[], thresholds: Thresholds): SegmentSummary[] {
  let rowCount = 0;
  let byteLength = 0;
  const end = segments.findIndex((segment) => {
    rowCount += segment.rowCount;
    byteLength += segment.byteLength;
    return rowCount > thresholds.rowCount || byteLength > thresholds.byteLength;
  });
  return end < 0 ? segments : segments.slice(0, end);
}
