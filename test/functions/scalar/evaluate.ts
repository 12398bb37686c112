// Binds one SQL expression over some columns and runs it on this thread.
import { bindStandalone } from "../../../src/bind/standalone.ts";
import { typeText } from "../../../src/columns/types.ts";
import { evaluateConstant, evaluateRows } from "../../../src/expressions/evaluate-rows.ts";
import { ColumnIds } from "../../../src/plan/expression.ts";
import { defaultSettings } from "../../../src/settings/settings.ts";
import { testScratch } from "../../support/arena.ts";

const { budget } = testScratch();

/** `columns` is such as `{ name: [STRING, ["a", null]] }`. */
export function bindOver(sql, columns = {}, dialect = "mse") {
  const context = {
    catalog: { tables: new Map() },
    settings: { ...defaultSettings, multiStageDialect: dialect === "mse" },
    ids: new ColumnIds(),
    nowMs: Date.now(),
    evaluateConstant: (expression) => evaluateConstant(expression, budget),
  };
  const declared = new Map(Object.entries(columns).map(([name, [type]]) => [name, context.ids.create(name, type)]));
  return bindStandalone(sql, (name) => declared.get(name), context);
}

export function rowsOf(sql, columns = {}, dialect = "mse") {
  const values = Object.values(columns).map(([, rows]) => rows);
  return evaluateRows(bindOver(sql, columns, dialect), new Map(values.entries()), values[0]?.length ?? 1, budget);
}

export function resultOf(sql, dialect = "mse") {
  return rowsOf(sql, {}, dialect)[0];
}

export function typeOf(sql, columns = {}, dialect = "mse") {
  return typeText(bindOver(sql, columns, dialect).type);
}
