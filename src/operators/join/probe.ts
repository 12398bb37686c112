// Streams rows past a join's table.
import type { Pointer, Vector } from "../../columns/vector.ts";
import { SoleraError } from "../../errors/errors.ts";
import { Batch, Selection } from "../../expressions/batch.ts";
import { compile } from "../../expressions/compile.ts";
import type { Evaluator, Formula } from "../../expressions/formula.ts";
import { either } from "../../expressions/masks.ts";
import { heap, kernels } from "../../memory/arena.ts";
import type { Scratch } from "../../memory/scratch.ts";
import { compileTest, type RowTest } from "../filter.ts";
import { type Operator, portable, type Thread } from "../operator.ts";
import { matchSlots, type Slot, slotOf } from "../rows.ts";
import { type AlonePlan, rowsAlone } from "./alone.ts";
import { MATCHED_OFFSET } from "./build.ts";
import type { Roles } from "./roles.ts";
import { batchOfMatches, findChains, type JoinTable } from "./table.ts";

export type ProbePlan = Readonly<{
  table: JoinTable;
  roles: Roles;
  keys: readonly Formula[];
  conditions: readonly Formula[];
  alone: AlonePlan;
  isSingle: boolean;
  nullAware: boolean;
}>;

export const probeOperator = portable("join probe", (plan: ProbePlan, thread): Operator => new Probe(plan, thread));

/** Probe rows, and the address of a build row for each. */
type Pairs = Readonly<{ probeRows: Selection; buildRows: Pointer }>;

const WHOLE_CHAIN = 2 ** 30;

class Probe implements Operator {
  private readonly keys: readonly Evaluator[];
  private readonly keySlots: readonly Slot[];
  private readonly conditions: readonly RowTest[];
  /** For one batch of pairs. What concerns the whole input batch goes in that batch's own scratch. */
  private readonly scratch: Scratch;

  constructor(
    private readonly plan: ProbePlan,
    private readonly thread: Thread,
  ) {
    const constants = thread.scratch("join");
    const { layout, keys } = plan.table.build;
    this.keys = plan.keys.map((key) => compile(key, constants));
    this.keySlots = keys.map(({ field }) => slotOf(layout, field.id));
    this.conditions = plan.conditions.map((condition) => compileTest(condition, constants));
    this.scratch = thread.scratch("join");
  }

  *apply(batch: Batch): Iterable<Batch> {
    const { table, roles } = this.plan;
    const keys = this.keys.map((key) => key(batch));
    const chains = findChains(table, keys, batch);
    const matched = roles.probe === "none" ? 0 : batch.scratch.filled(batch.rowCount, 0);
    if (!roles.pairs && roles.build !== "none" && table.hasChains && this.conditions.length === 0) {
      const { probeRows } = this.withEqualKeys(this.firstPairs(chains, batch), keys);
      kernels.join.claimChains(chains, probeRows.rows, probeRows.count, MATCHED_OFFSET);
    }

    for (const candidates of this.candidates(chains, matched, batch)) {
      const pairs = this.meetingConditions(this.withEqualKeys(candidates, keys), batch);
      this.noteMatches(pairs, matched);
      yield roles.pairs ? this.joined(pairs, batch) : Batch.of(0, this.scratch, []);
    }
    if (matched !== 0) yield rowsAlone(this.plan.alone, batch, matched, this.markValidity(keys[0], matched, batch));
  }

  private *candidates(chains: Pointer, matched: Pointer, batch: Batch): Iterable<Pairs> {
    if (!this.plan.table.hasChains) {
      yield this.firstPairs(chains, batch);
      return;
    }
    // One match settles a probe row, so look a little way down each chain before looking further.
    const stopsAtMatch = !this.plan.roles.pairs && matched !== 0;
    const { scratch } = this;
    const capacity = Math.max(this.thread.batchRowsMax, batch.rowCount);
    const walking = batch.scratch.allocate(4 * (batch.rowCount + 1));
    kernels.join.listChains(chains, batch.rowCount, walking);
    for (let depth = stopsAtMatch ? 1 : WHOLE_CHAIN; heap.words[walking / 4] > 0; ) {
      scratch.reset();
      const rows = scratch.allocate(4 * capacity);
      const buildRows = scratch.allocate(4 * capacity);
      const count = kernels.join.pairChains(chains, walking, depth, capacity, rows, buildRows);
      yield { probeRows: new Selection(rows, count, scratch), buildRows };
      if (stopsAtMatch) kernels.join.dropMatched(walking, matched);
      depth = Math.min(4 * depth, WHOLE_CHAIN);
    }
  }

  private firstPairs(chains: Pointer, { rowCount }: Batch): Pairs {
    const { scratch } = this;
    scratch.reset();
    if (kernels.join.areAllFound(chains, rowCount))
      return { probeRows: Selection.range(0, rowCount, scratch), buildRows: chains };
    const rows = scratch.allocate(4 * rowCount);
    const buildRows = scratch.allocate(4 * rowCount);
    const count = kernels.join.pairFirst(chains, rowCount, rows, buildRows);
    return { probeRows: new Selection(rows, count, scratch), buildRows };
  }

  private withEqualKeys(pairs: Pairs, keys: readonly Vector[]): Pairs {
    if (this.plan.table.index.kind !== "hashed") return pairs;
    const { probeRows, buildRows } = pairs;
    const probeKeys = keys.map((key, index) => probeRows.gather(key, this.keySlots[index].field));
    const equal = matchSlots(this.keySlots, probeKeys, buildRows, { rowCount: probeRows.count, scratch: this.scratch });
    return equal === 0 ? pairs : narrow(pairs, Selection.where(equal, probeRows.count, this.scratch));
  }

  private meetingConditions(candidates: Pairs, batch: Batch): Pairs {
    let pairs = candidates;
    for (const condition of this.conditions) {
      const passed = pairs.probeRows.count > 0 ? condition(this.joined(pairs, batch)) : undefined;
      if (passed) pairs = narrow(pairs, passed);
    }
    return pairs;
  }

  private noteMatches({ probeRows, buildRows }: Pairs, matched: Pointer): void {
    if (this.plan.roles.build !== "none") kernels.rows.setSharedFlags(buildRows, MATCHED_OFFSET, probeRows.count);
    const repeated = matched !== 0 && kernels.join.flagProbeRows(probeRows.rows, probeRows.count, matched);
    if (repeated && this.plan.isSingle) {
      throw new SoleraError("execution", "A subquery that is used as a value gave more than one row.");
    }
  }

  private joined({ probeRows, buildRows }: Pairs, batch: Batch): Batch {
    const { table } = this.plan;
    const { layout } = table.build;
    const probe = table.hasChains ? batch.select(probeRows) : batch.keep(probeRows);
    const build = batchOfMatches(table, buildRows, probeRows.count, this.scratch);
    return probe.extend(
      (id) => layout.slots.has(id),
      (field, selection) => build.column(field, selection),
      this.scratch,
    );
  }

  /** As with IN: a row without a match gets NULL if its own key is NULL, or any key of a build side is. */
  private markValidity(key: Vector, matched: Pointer, batch: Batch): Pointer {
    const { rowCount, keys } = this.plan.table.build;
    if (!this.plan.nullAware || rowCount === 0) return 0;
    return keys[0].nullCount > 0 ? matched : either(matched, key.validity, batch);
  }
}

function narrow(pairs: Pairs, kept: Selection): Pairs {
  if (kept.count === pairs.probeRows.count) return pairs;
  return { probeRows: kept.through(pairs.probeRows), buildRows: kept.pick(pairs.buildRows, 4) };
}
