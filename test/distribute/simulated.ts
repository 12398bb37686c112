// Plans SQL for clusters whose tables exist only as statistics and lists of segments.
import { bind } from "../../src/bind/bind.ts";
import { describeStages } from "../../src/distribute/describe.ts";
import { scansIn } from "../../src/distribute/fragment.ts";
import { distribute } from "../../src/distribute/stages.ts";
import { evaluateConstant } from "../../src/expressions/evaluate-rows.ts";
import { optimize } from "../../src/optimize/optimize.ts";
import { ColumnIds } from "../../src/plan/expression.ts";
import { describePlanned } from "../../src/schedule/planned.ts";
import { parse } from "../../src/sql/parse.ts";
import { testScratch } from "../support/arena.ts";
import { settingsOf } from "../support/settings.ts";

/** `columns` gives the distinct count of each, and all are LONGs. */
export function table(name, rowCount, columns, segments, changes = {}) {
  return {
    name,
    rowCount,
    columns: Object.entries(columns).map(([column, distinctCount]) => ({
      name: column,
      type: { name: "LONG" },
      standIn: null,
      statistics: { distinctCount, nullCount: 0 },
    })),
    segments: segments.map((segment, index) => ({ name: `${name}_${index}`, path: "", rowCount: 1000, ...segment })),
    primaryKey: [],
    isDimension: false,
    ...changes,
  };
}

export function catalogOf(nodes, ...tables) {
  return { nodes, tables: new Map(tables.map((each) => [each.name, each])) };
}

export function modulo(column, count) {
  return { column, functionName: "Modulo", count, functionConfig: {} };
}

/** `options` are query options or config keys. */
export function planned(catalog, sql, options = {}, nowMs = 0) {
  const pairs = Object.entries(options).map(([name, value]) => [name, String(value)]);
  const context = {
    catalog,
    settings: settingsOf(pairs),
    ids: new ColumnIds(),
    nowMs,
    evaluateConstant: (expression) => evaluateConstant(expression, testScratch().budget),
  };
  const query = optimize(bind(parse(sql), context), context);
  const stages = distribute(query, context);
  const workers = stages.flatMap((stage) => stage.workers);
  const { summary, dispatch } = describePlanned(query, stages, context, {});
  return {
    stages,
    summary,
    dispatched: dispatch,
    text: () => describeStages(stages, {}).join("\n"),
    /** From the leaves up, without the last one to the broker. */
    exchanges: () =>
      describeStages(stages, {})
        .flatMap((line) => /^Stage (?!1:)\d+: (\S+) (?:exchange|once)/.exec(line)?.[1] ?? [])
        .reverse(),
    /** The nodes that run stages with no scan. */
    upperNodes: () =>
      [...new Set(workers.filter(({ plan }) => scansIn(plan).length === 0).map(({ slot }) => slot.nodeId))].sort(),
    /** By server, the names of the segments that it reads. */
    reads() {
      const reads = {};
      for (const { slot, plan } of workers) {
        for (const { segments } of scansIn(plan)) {
          reads[slot.nodeId] = [...(reads[slot.nodeId] ?? []), ...segments.map(({ name }) => name)];
        }
      }
      return reads;
    },
  };
}
