// A join: store and index one side, tell the other side's scans which keys to expect, then stream it past.
import { shapeOf } from "../../columns/bounds.ts";
import { INT } from "../../columns/types.ts";
import type { Dictionary } from "../../columns/vector.ts";
import { type Field, fieldOf, fieldsFrom } from "../../expressions/batch.ts";
import type { Formula } from "../../expressions/formula.ts";
import { Formulas } from "../../expressions/prepare.ts";
import { type ColumnId, conjunctsOf, type Expression, literal } from "../../plan/expression.ts";
import { columnsOf, inputsOf, type Join, type Plan } from "../../plan/plan.ts";
import {
  abandoned,
  alsoReading,
  type Demand,
  type Execution,
  type Feed,
  formulasFor,
  type Pipeline,
  type Steps,
  withOperator,
} from "../operator.ts";
import { withFields } from "../project.ts";
import { storedFields } from "../rows.ts";
import { type RuntimeFilter, sourceColumn } from "../runtime-filter.ts";
import { buildRowsSource } from "./alone.ts";
import { storeBuild } from "./build.ts";
import { dictionaryForKey, keyFormula } from "./coded-keys.ts";
import { comparisonFilters } from "./comparison-filters.ts";
import { probeOperator } from "./probe.ts";
import { dropsUnmatchedProbeRows, type Roles, rolesOf } from "./roles.ts";
import { indexBuild, type JoinTable, type Probing } from "./table.ts";

type Side = Readonly<{ plan: Plan; ids: ReadonlySet<ColumnId>; keys: readonly Expression[] }>;

/** A join without keys is one on a key that is always equal: one chain then holds every row. */
const ALWAYS_EQUAL = { left: literal(INT, 0), right: literal(INT, 0), nullsEqual: false };

export function* openJoin(plan: Join, demand: Demand, execution: Execution): Steps<Pipeline> {
  const keys = plan.keys.length > 0 ? plan.keys : [ALWAYS_EQUAL];
  const sideOf = (name: "left" | "right"): Side => ({
    plan: plan[name],
    ids: new Set(columnsOf(plan[name]).map((column) => column.id)),
    keys: keys.map((key) => key[name]),
  });
  const buildsLeft = plan.build === "left";
  const [buildSide, probeSide] = buildsLeft ? [sideOf("left"), sideOf("right")] : [sideOf("right"), sideOf("left")];
  const roles = rolesOf(plan.type, buildsLeft);
  const read = [...alsoReading(demand.columns, [plan.condition])];
  const demandOn = (side: Side, other: Side, own: readonly RuntimeFilter[]): Demand => ({
    columns: alsoReading(
      read.filter((id) => side.ids.has(id)),
      side.keys,
    ),
    filters: [...own, ...inherited(demand.filters, side, plan.nullAware ? undefined : other)],
  });

  const buildInput = yield* execution.open(buildSide.plan, demandOn(buildSide, probeSide, []));
  const probeRows = rowsScannedBy(probeSide.plan);
  const buildKeys = prepareBuildKeys(buildSide, buildInput, probeSide, probeRows, execution);
  const dictionaries = buildKeys.map((key) => key.dictionary);
  const keyed = withFields(
    buildInput,
    buildKeys.map((key) => key.formula),
  );
  const request = {
    keys: keyed.fields.map((field, index) => ({ field, nullsEqual: keys[index].nullsEqual })),
    payload: read.filter((id) => buildSide.ids.has(id)).map((id) => fieldOf(buildInput.fields, id)),
    flagsMatches: roles.build !== "none",
  };
  const build = yield* storeBuild(keyed.pipeline, request, execution);
  const filtered = probeSide.keys.map((key) => (dropsUnmatchedProbeRows(roles) ? sourceColumn(key) : undefined));
  const filteredKeys = filtered.map((id) => id !== undefined);
  const probing = { filteredKeys, rowCount: probeRows, payload: request.payload, asks: questionOf(plan, roles) };
  const table = yield* indexBuild(build, probing, execution);

  const compared = dropsUnmatchedProbeRows(roles)
    ? comparisonFilters(plan.condition, build, execution.lasting("join"))
    : [];
  const filters = [...filtersOf(table, filtered, dictionaries), ...compared];
  const probeInput = yield* execution.open(probeSide.plan, {
    ...demandOn(probeSide, buildSide, filters),
    cutoff: demand.cutoff,
  });
  const probeFormulas = formulasFor(probeInput, execution);
  const probeKeys = probeSide.keys.map((key, index) =>
    keyFormula(probeFormulas.of(key), dictionaries[index], probeRows, execution.lasting("join")),
  );
  const cannotMatch = build.rowCount === 0 && dropsUnmatchedProbeRows(roles);
  return probed(plan, roles, table, cannotMatch ? abandoned(probeInput) : probeInput, probeKeys, execution);
}

function questionOf({ condition }: Join, roles: Roles): Probing["asks"] {
  if (roles.build !== "none") return "flags";
  return roles.pairs || condition ? "rows" : "any";
}

function prepareBuildKeys(build: Side, input: Pipeline, probe: Side, probeRows: number, execution: Execution) {
  const formulas = formulasFor(input, execution);
  const rowCount = Math.min(input.estimatedRows, build.plan.estimatedRows ?? input.estimatedRows);
  return build.keys.map((expression, index) => {
    const key = formulas.of(expression);
    const dictionary = dictionaryForKey(
      { key, rowCount },
      { key: probe.keys[index], plan: probe.plan, rowCount: probeRows },
      execution,
    );
    return { dictionary, formula: keyFormula(key, dictionary, rowCount, execution.lasting("join")) };
  });
}

function probed(
  plan: Join,
  roles: Roles,
  table: JoinTable,
  input: Pipeline,
  keys: readonly Formula[],
  execution: Execution,
): Pipeline {
  const { build } = table;
  const buildFields = [...storedFields(build.layout).values()];
  const probeFields = [...input.fields.values()];
  const formulas = new Formulas(
    fieldsFrom([...probeFields, ...buildFields]),
    execution.lasting("join"),
    input.estimatedRows,
  );
  const absent = (fields: readonly Field[]) => new Set(roles.pairs ? fields.map((field) => field.id) : []);
  const markId = plan.mark?.id;
  const nullAware = plan.nullAware === true;
  const probe = probeOperator({
    table,
    roles,
    keys,
    conditions: (plan.condition ? conjunctsOf(plan.condition) : []).map((term) => formulas.valuesOf(term)),
    alone: { which: roles.probe, absentIds: absent(buildFields), markId },
    isSingle: plan.type === "single",
    nullAware,
  });

  const feeds: Feed[] = [...withOperator(input, probe).feeds];
  if (roles.build !== "none") {
    const source = buildRowsSource({ build, which: roles.build, absentIds: absent(probeFields), markId });
    feeds.push({ source, morselCount: build.blocks.length, operators: [], waitsForEarlier: true });
  }
  const padded = (fields: readonly Field[], isPadded: boolean) =>
    isPadded ? fields.map((field) => ({ ...field, nullable: true })) : fields;
  const fields = fieldsFrom([
    ...padded(probeFields, roles.pairs && roles.build !== "none"),
    ...padded(buildFields, roles.pairs && roles.probe !== "none"),
    ...(plan.mark ? [{ ...shapeOf(plan.mark.type, nullAware), id: plan.mark.id }] : []),
  ]);
  return { fields, feeds, estimatedRows: Math.max(input.estimatedRows, build.rowCount) };
}

/**
 * Filters from above that are on this side's columns, or on the other side's keys: rows that fail one of those
 * could only match rows that will be dropped.
 */
function inherited(filters: readonly RuntimeFilter[], side: Side, other: Side | undefined): RuntimeFilter[] {
  return filters.flatMap((filter) => {
    if (side.ids.has(filter.columnId)) return [filter];
    const key = other?.keys.findIndex((expression) => sourceColumn(expression) === filter.columnId) ?? -1;
    const columnId = key < 0 ? undefined : sourceColumn(side.keys[key]);
    return columnId === undefined ? [] : [{ ...filter, columnId }];
  });
}

function filtersOf(
  { build, keySets }: JoinTable,
  columnIds: readonly (ColumnId | undefined)[],
  dictionaries: readonly (Dictionary | undefined)[],
): RuntimeFilter[] {
  return build.keys.flatMap(({ bounds, nullsEqual }, index) => {
    const columnId = columnIds[index];
    if (columnId === undefined || nullsEqual) return [];
    const set = keySets[index];
    // Where every key of the range is there, the bounds say it all.
    const bitmap = set && set.count < set.bitmap.bitCount ? set.bitmap : undefined;
    return [{ columnId, dictionary: dictionaries[index], bounds, bitmap, keyCount: set?.count ?? build.rowCount }];
  });
}

/** The most rows that any step of the plan is expected to handle: how much a runtime filter could save. */
function rowsScannedBy(plan: Plan): number {
  const below = plan.kind === "shared" ? [] : inputsOf(plan);
  return below.reduce((most, input) => Math.max(most, rowsScannedBy(input)), plan.estimatedRows ?? 0);
}
