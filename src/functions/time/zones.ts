// Time zones as tables of offsets, which kernels and formatters search without asking Temporal for each row.
import { SoleraError } from "../../errors/errors.ts";
import { DAYS_PER_CYCLE, MS_PER_DAY } from "./calendar.ts";

/** `shifts[i]` is added to a time from `starts[i]` on. The first start is before every time. */
export type ShiftTable = Readonly<{ starts: readonly number[]; shifts: readonly number[] }>;

export type Zone = Readonly<{ id: string; toLocal: ShiftTable; toUtc: ShiftTable }>;

const CYCLE_MS = DAYS_PER_CYCLE * MS_PER_DAY;
const TABLE_START_MS = Date.UTC(1800, 0);
/** No zone has plans that differ from year to year in the last cycle, so later times are looked up in it. */
export const TABLE_END_MS = Date.UTC(2500, 0);

/** There are some hundreds of zones, and a few thousand fixed offsets. */
const zones = new Map<string, Zone>();

/** Takes a name such as `Europe/Oslo` in any case, or an offset such as `+05:30` or `UTC+2`. */
export function zoneNamed(name: string): Zone {
  const key = name.toLowerCase();
  let zone = zones.get(key);
  if (!zone) {
    zone = tabulate(startIn(name));
    zones.set(key, zone);
  }
  return zone;
}

export function shiftAt({ starts, shifts }: ShiftTable, epochMs: number): number {
  const time = epochMs < TABLE_END_MS ? epochMs : TABLE_END_MS - CYCLE_MS + ((epochMs - TABLE_END_MS) % CYCLE_MS);
  let low = 0;
  for (let high = starts.length; high - low > 1; ) {
    const middle = (low + high) >> 1;
    if (starts[middle] <= time) low = middle;
    else high = middle;
  }
  return shifts[low];
}

function startIn(name: string): Temporal.ZonedDateTime {
  const offset = /^(?:UTC|GMT|UT)?([-+])(\d\d?)(?::?(\d\d))?$/i.exec(name);
  const id = offset ? `${offset[1]}${offset[2].padStart(2, "0")}:${offset[3] ?? "00"}` : name.replace(/^Z$/i, "UTC");
  try {
    return new Temporal.ZonedDateTime(BigInt(TABLE_START_MS) * 1_000_000n, id);
  } catch {
    throw new SoleraError("validation", `There is no time zone '${name}'. Use a name like Europe/Oslo, or +01:00.`);
  }
}

function tabulate(start: Temporal.ZonedDateTime): Zone {
  const starts = [Number.MIN_SAFE_INTEGER];
  const shifts = [start.offsetNanoseconds / 1e6];
  let change = start.getTimeZoneTransition("next");
  for (; change && change.epochMilliseconds < TABLE_END_MS; change = change.getTimeZoneTransition("next")) {
    starts.push(change.epochMilliseconds);
    shifts.push(change.offsetNanoseconds / 1e6);
  }
  // A clock time that is skipped or repeated keeps the offset from before the change.
  const localStarts = starts.map((time, index) => (index ? time + Math.max(shifts[index - 1], shifts[index]) : time));
  return {
    id: start.timeZoneId,
    toLocal: { starts, shifts },
    toUtc: { starts: localStarts, shifts: shifts.map((shift) => -shift) },
  };
}
