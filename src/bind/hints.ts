// Checks Pinot's hints, and picks those that concern one kind of plan node.
import { SoleraError } from "../errors/errors.ts";
import { nearestName } from "../errors/nearest.ts";
import type { Hints } from "../plan/plan.ts";
import type { Hint } from "../sql/syntax.ts";
import type { Binder } from "./binder.ts";

const FLAG = /^(?:true|false)$/i;
const COUNT = /^[1-9]\d*$/;
const TEXT = /./;
/** It is read, and checked, as its setting is. */
const CAP = TEXT;
const DISTRIBUTION = /^(?:local|random|hash|broadcast)$/i;

/** The values that each key of each hint takes. docs/placement.md says what they do. */
const KEYS = {
  joinOptions: {
    join_strategy: /^(?:hash|lookup|dynamic_broadcast)$/i,
    left_distribution_type: DISTRIBUTION,
    right_distribution_type: DISTRIBUTION,
    is_colocated_by_join_keys: FLAG,
    max_rows_in_join: CAP,
    join_overflow_mode: CAP,
  },
  aggOptions: {
    is_skip_leaf_stage_group_by: FLAG,
    is_skip_leaf_stage_aggregate: FLAG,
    is_partitioned_by_group_by_keys: FLAG,
    is_leaf_return_final_result: FLAG,
    is_enable_group_trim: FLAG,
    mse_min_group_trim_size: /^-?\d+$/,
    num_groups_limit: CAP,
    error_on_num_groups_limit: CAP,
  },
  windowOptions: {
    is_partitioned_by_window_keys: FLAG,
    max_rows_in_window: CAP,
    window_overflow_mode: CAP,
  },
  setOpOptions: { is_colocated_by_set_op_keys: FLAG },
  tableOptions: {
    partition_key: TEXT,
    partition_function: TEXT,
    partition_size: COUNT,
    partition_parallelism: COUNT,
    is_replicated: FLAG,
  },
} satisfies Record<string, Record<string, RegExp>>;

type HintName = keyof typeof KEYS;

export function hintsFor(name: HintName, hints: readonly Hint[]): Hints | undefined {
  const matching = hints.filter((hint) => hint.name.toLowerCase() === name.toLowerCase());
  return matching.length > 0 ? Object.fromEntries(matching.flatMap((hint) => Object.entries(hint.options))) : undefined;
}

/** A hint that nothing reads would leave its author believing that it is followed. */
export function checkHints(hints: readonly Hint[], { context }: Binder): void {
  if (context.settings.unknownOptions === "NONE") return;
  for (const { name, options } of hints) {
    const [, keys] = Object.entries(KEYS).find(([known]) => known.toLowerCase() === name.toLowerCase()) ?? [];
    if (!keys) throw unknown(`There is no hint ${name}.`, name, Object.keys(KEYS));
    for (const [key, value] of Object.entries(options)) {
      if (!Object.hasOwn(keys, key)) throw unknown(`The hint ${name} has no key ${key}.`, key, Object.keys(keys));
      if (!(keys as Record<string, RegExp>)[key].test(value)) {
        throw new SoleraError("validation", `'${value}' is not a value of the hint ${key}.`);
      }
    }
  }
}

function unknown(message: string, written: string, names: readonly string[]): SoleraError {
  const nearest = nearestName(written, names);
  const advice = nearest ? `Did you mean ${nearest}?` : `There are ${names.join(", ")}.`;
  return new SoleraError("validation", `${message} ${advice}`);
}
