// Caps on the rows of joins, windows and aggregations. They wrap an operator from outside, and only once set.
import { SoleraError } from "../errors/errors.ts";
import { addTo, type Counter, countOf, createCounter } from "../memory/counter.ts";
import type { Aggregate, Hints, Join, Plan, Window } from "../plan/plan.ts";
import { readSetting, type Setting } from "../settings/define.ts";
import { guardSettings, ROWS_MAX_WITH_MODE } from "../settings/guards.ts";
import type { Settings } from "../settings/settings.ts";
import { currentMeter, type Meter } from "./meter.ts";
import { type Execution, type Operator, type Pipeline, portable, type Steps, withOperator } from "./operator.ts";

type Open = (execution: Execution) => Steps<Pipeline>;

/** Passing `rowsMax` fails with `failure`, or without one drops the rest. */
type Cap = Readonly<{ rowsMax: number; failure?: string }>;

export function* guardJoin(plan: Join, execution: Execution, open: Open): Steps<Pipeline> {
  const read = readerOf(execution.settings, plan.hints);
  const mode = read("joinOverflow", "join_overflow_mode");
  const rowsMax = read("joinRowsMax", "max_rows_in_join") ?? (mode && ROWS_MAX_WITH_MODE);
  if (!rowsMax || plan.hints?.join_strategy === "lookup") return yield* open(execution);
  const advice = "Filter its inputs, raise maxRowsInJoin, or set joinOverflowMode to BREAK for a partial result.";
  const capOf = (what: string): Cap => ({
    rowsMax,
    failure: mode === "BREAK" ? undefined : `${what}, reached number of rows limit: ${rowsMax}. ${advice}`,
  });

  let probeFeedCount = 0;
  const joined = yield* open(
    changingInputs(execution, (input, rows) => {
      if (input === plan[plan.build ?? "right"]) {
        return capped(rows, capOf("Cannot build in memory hash table for join operator"), execution);
      }
      probeFeedCount = rows.feeds.length;
      return withOperator(rows, startOfBlock(undefined));
    }),
  );
  const hasBroken = createCounter(execution.lasting("join"));
  const guarded = withOperator(joined, blockCap({ ...capOf("Cannot process join"), hasBroken }));
  // Later feeds give the held side's own rows, which are within the cap.
  return { ...joined, feeds: [...guarded.feeds.slice(0, probeFeedCount), ...joined.feeds.slice(probeFeedCount)] };
}

export function guardWindow(plan: Window, execution: Execution, open: Open): Steps<Pipeline> {
  const read = readerOf(execution.settings, plan.hints);
  const mode = read("windowOverflow", "window_overflow_mode");
  const rowsMax = read("windowRowsMax", "max_rows_in_window") ?? (mode && ROWS_MAX_WITH_MODE);
  if (!rowsMax) return open(execution);
  const failure =
    `Cannot build in memory window cache for WINDOW operator, reached number of rows limit: ${rowsMax}. ` +
    "Filter its input, raise maxRowsInWindow, or set windowOverflowMode to BREAK for a partial result.";
  const cap = { rowsMax, failure: mode === "BREAK" ? undefined : failure };
  return open(changingInputs(execution, (_, rows) => capped(rows, cap, execution)));
}

/** The groups that are kept have seen all of the worker's rows. Memory is the budget's to bound. */
export function guardGroups(plan: Aggregate, all: Pipeline, execution: Execution): Pipeline {
  if (!plan.isGroupBy || plan.note === "partial") return all;
  let groups = all;
  const { groupsWarning } = execution.settings;
  const read = readerOf(execution.settings, plan.hints);
  const rowsMax = read("groupsMax", "num_groups_limit");
  if (groupsWarning) {
    const seen = createCounter(execution.lasting("aggregation"));
    groups = withOperator(groups, warning({ rowsMax: groupsWarning, seen }));
  }
  if (!rowsMax) return groups;
  const failure = `NUM_GROUPS_LIMIT has been reached: more than ${rowsMax} groups. Filter the input, or raise numGroupsLimit.`;
  const fails = read("failsPastGroupsMax", "error_on_num_groups_limit");
  return capped(groups, { rowsMax, failure: fails ? failure : undefined }, execution);
}

/** An operator's hint wins over the query's setting. */
function readerOf(settings: Settings, hints: Hints | undefined) {
  return <Name extends keyof typeof guardSettings>(name: Name, hint: string): Settings[Name] => {
    const given = hints?.[hint];
    const setting = guardSettings[name] as Setting<unknown>;
    return given === undefined ? settings[name] : (readSetting(setting, hint, given) as Settings[Name]);
  };
}

export function changingInputs(execution: Execution, change: (input: Plan, rows: Pipeline) => Pipeline): Execution {
  return {
    ...execution,
    *open(input, demand) {
      return change(input, yield* execution.open(input, demand));
    },
  };
}

export function capped(rows: Pipeline, cap: Cap, execution: Execution): Pipeline {
  return withOperator(rows, totalCap({ ...cap, seen: createCounter(execution.lasting("query")) }));
}

function overflow({ failure }: Cap, meter: Meter): void {
  meter.add("overflows", 1);
  if (failure) throw new SoleraError("resourceLimit", failure);
}

const totalCap = portable("row cap", (cap: Cap & { seen: Counter }): Operator => {
  const meter = currentMeter();
  return {
    apply(batch) {
      const room = cap.rowsMax - addTo(cap.seen, batch.rowCount);
      if (room >= batch.rowCount) return [batch];
      if (room >= 0) overflow(cap, meter);
      meter.add("rowsDropped", batch.rowCount - Math.max(room, 0));
      return room > 0 ? [batch.slice(0, room, batch.scratch)] : [];
    },
    isDone: () => countOf(cap.seen) > cap.rowsMax,
  };
});

const warning = portable("row warning", ({ rowsMax, seen }: { rowsMax: number; seen: Counter }): Operator => {
  const meter = currentMeter();
  return {
    apply(batch) {
      const room = rowsMax - addTo(seen, batch.rowCount);
      if (room >= 0 && room < batch.rowCount) meter.add("warnings", 1);
      return [batch];
    },
  };
});

/** As in Pinot, a join's output is capped for each batch of its streamed side. A meter is one join's on one thread. */
const rowsOfBlock = new WeakMap<Meter, number>();

const startOfBlock = portable("start of block", (): Operator => {
  const meter = currentMeter();
  return {
    apply(batch) {
      rowsOfBlock.set(meter, 0);
      return [batch];
    },
  };
});

const blockCap = portable("block cap", (cap: Cap & { hasBroken: Counter }): Operator => {
  const meter = currentMeter();
  return {
    apply(batch) {
      const before = rowsOfBlock.get(meter) ?? 0;
      rowsOfBlock.set(meter, before + batch.rowCount);
      const room = cap.rowsMax - before;
      if (room >= batch.rowCount) return [batch];
      if (addTo(cap.hasBroken, 1) === 0) overflow(cap, meter);
      return room > 0 ? [batch.slice(0, room, batch.scratch)] : [];
    },
    isDone: () => countOf(cap.hasBroken) > 0,
  };
});
