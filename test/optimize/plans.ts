// Plans SQL against a shop whose tables exist only as statistics.
import { bind } from "../../src/bind/bind.ts";
import { evaluateConstant } from "../../src/expressions/evaluate-rows.ts";
import { optimize } from "../../src/optimize/optimize.ts";
import { ColumnIds } from "../../src/plan/expression.ts";
import { formatPlan } from "../../src/plan/format.ts";
import { defaultSettings } from "../../src/settings/settings.ts";
import { parse } from "../../src/sql/parse.ts";
import { testScratch } from "../support/arena.ts";

/** Each column is `[type, distinct count, NULL count]`. Numbers run from 1 to the distinct count. */
function table(name, rowCount, declarations) {
  const columns = Object.entries(declarations).map(([column, [type, distinctCount, nullCount = 0]]) => {
    const range = type === "STRING" ? {} : { min: 1, max: distinctCount };
    const statistics = { distinctCount, nullCount, ...range };
    return { name: column, type: { name: type }, standIn: null, declaresStandIn: false, notNull: false, statistics };
  });
  return [name, { name, columns, rowCount, segments: [], primaryKey: [], isDimension: false }];
}

const catalog = {
  tables: new Map([
    table("sales", 10_000_000, {
      sale: ["LONG", 10_000_000],
      buyer: ["LONG", 100_000],
      item: ["INT", 5000],
      units: ["INT", 100],
      coupon: ["INT", 50, 1000],
      note: ["STRING", 9_000_000],
    }),
    table("people", 100_000, { person: ["LONG", 100_000], home: ["INT", 200], age: ["INT", 90, 10] }),
    table("products", 5000, { product: ["INT", 5000], maker: ["INT", 500], price: ["DOUBLE", 1000] }),
    table("towns", 200, { town: ["INT", 200], title: ["STRING", 200] }),
  ]),
};

export function optimized(sql, settings = {}) {
  const { budget } = testScratch();
  const context = {
    catalog,
    settings: { ...defaultSettings, ...settings },
    ids: new ColumnIds(),
    nowMs: 0,
    evaluateConstant: (expression) => evaluateConstant(expression, budget),
  };
  return optimize(bind(parse(sql), context), context).plan;
}

/** The plan's text, without estimates. */
export function planOf(sql, settings = {}) {
  return formatPlan(optimized(sql, settings)).replace(/ {2}\(~.*\)$/gm, "");
}
