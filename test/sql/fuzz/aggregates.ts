// Makes random calls of aggregates and window functions.
import { AGGREGATES, readForms } from "./functions.ts";
import { spelled } from "./spelling.ts";
import { isComparable, TermMaker } from "./terms.ts";

const AGGREGATE_FORMS = readForms(AGGREGATES);
const EXCLUSIONS = ["", " EXCLUDE GROUP", " EXCLUDE CURRENT ROW", " EXCLUDE TIES"];
const DIRECTIONS = ["", " DESC", "", " NULLS FIRST", " DESC NULLS LAST"];
const FIXED_ARRAYS = { array: "CAST([1, 2] AS BIGINT[])", texts: "['a', 'b']" };
/** Past this many rows, frames stay those that need no pass over each. */
const LARGE_WORK = 700;

export class AggregateMaker extends TermMaker {
  aggregate(family, scope) {
    const plain = () => this.plainAggregate(family, scope);
    if (this.isSse) return plain();
    return this.sometimes(isComparable(family) ? 0.1 : 1, () => this.orderedAggregate(family, scope), plain);
  }

  plainAggregate(family, scope) {
    const { isFinal } = this;
    this.isFinal = false;
    const filter = this.sometimes(0.15, () => ` FILTER (WHERE ${this.condition(scope, 0)})`);
    this.isFinal = isFinal;
    return this.call(AGGREGATE_FORMS[family], scope, this.any([0, 0, 0, 1]), filter);
  }

  /** Rows that tie on the order have the same value, so their order cannot show. */
  orderedAggregate(family, scope) {
    this.isFinal = false;
    const own = this.column(family === "array" ? "integer" : family, scope);
    const order = `ORDER BY ${this.sometimes(0.6, () => `${this.sortKey(scope)}, `)}${own}${this.any(DIRECTIONS)}`;
    const isFew = this.work <= LARGE_WORK;
    if (family === "array" && isFew) {
      const list = `array_agg(CAST(${own} AS BIGINT) ${order}) FILTER (WHERE ${own} IS NOT NULL)`;
      return `coalesce(${list}, ${FIXED_ARRAYS.array})`;
    }
    if (!isComparable(family)) return FIXED_ARRAYS[family];
    if (family === "text" && isFew && this.random.below(2) === 0) return `string_agg(${own}, '-' ${order})`;
    return `${this.any(["first", "last", "any_value"])}(${own} ${order})`;
  }

  sortKey(scope) {
    return this.anyColumn(scope) + this.any(DIRECTIONS);
  }

  partition(scope) {
    const second = () => this.sometimes(0.2, () => `, ${this.anyColumn(scope)}`);
    return this.sometimes(0.6, () => `PARTITION BY ${this.anyColumn(scope)}${second()} `);
  }

  /** Keys that leave no ties, where the relations are all stored. */
  fullOrder(scope) {
    if (!scope.every(({ table }) => table)) return undefined;
    const keys = scope.map(({ alias }) => `${alias}.k${this.any(["", " DESC"])}`);
    return `ORDER BY ${this.sometimes(0.6, () => `${this.sortKey(scope)}, `)}${keys.join(", ")}`;
  }

  frame() {
    const [near, far] = [this.constant([0, 1, 2]), this.constant([2, 3, 10])];
    const start = this.any(["UNBOUNDED PRECEDING", `${far} PRECEDING`, "CURRENT ROW"]);
    const end = this.any(["CURRENT ROW", `${near} FOLLOWING`, "UNBOUNDED FOLLOWING"]);
    const aside = [`${far} PRECEDING AND ${near} PRECEDING`, `${near} FOLLOWING AND ${far} FOLLOWING`];
    const bounds = this.random.below(5) === 0 ? this.any(aside) : `${start} AND ${end}`;
    return `BETWEEN ${bounds}${this.random.pick(EXCLUSIONS)}`;
  }

  window(family, scope) {
    if (!isComparable(family)) return this.column(family, scope);
    const partition = this.partition(scope);
    const over = (call, rest) => `${call} OVER (${partition}${rest})`;
    const order = `ORDER BY ${this.sortKey(scope)}`;
    const fullOrder = this.fullOrder(scope);
    const own = this.column(family, scope);
    const pick = () => {
      const nulls = this.any(["", "", " IGNORE NULLS"]);
      const [name, rest] = this.any([
        ["first_value", ""],
        ["last_value", ""],
        ["nth_value", `, ${this.constant([2, 1, 5])}`],
      ]);
      return spelled(`${name}(${own}${rest})${nulls}`, `${name}(${own}${rest}${nulls})`);
    };
    const isLarge = this.work > LARGE_WORK;
    const total = () => {
      const forms = AGGREGATE_FORMS[family].filter(
        ({ pieces }) => !(isLarge && /median|percentile|distinct/.test(pieces[0])),
      );
      const filter = this.sometimes(0.15, () => ` FILTER (WHERE ${this.condition(scope, 0)})`);
      const call = this.call(forms, scope, 0, filter);
      return isLarge ? call.replaceAll("(DISTINCT ", "(") : call;
    };
    const byValue = () => `ORDER BY ${this.column("integer", scope)}${this.any(DIRECTIONS)} RANGE ${this.frame()}`;
    // DuckDB would round a DOUBLE default to the type of a FLOAT column.
    const shifted = family === "double" ? spelled(own, `CAST(${own} AS DOUBLE)`) : own;
    const shift = () =>
      `${shifted}, ${this.constant([1, 2, 0, 9])}${this.sometimes(0.3, () => `, ${this.column(family, scope)}`)}`;
    const ranks = [() => over(`${this.any(["rank", "dense_rank"])}()`, order)];
    const counts = [() => over(this.any(["row_number()", `ntile(${this.constant([2, 3, 100])})`]), fullOrder)];
    const byRows = [
      () => over(total(), `${fullOrder} ROWS ${this.frame()}`),
      () => over(`${this.any(["lag", "lead"])}(${shift()})`, fullOrder),
      () => over(pick(), `${fullOrder} ROWS ${this.frame()}`),
      ...(family === "integer" ? counts : []),
    ];
    return this.any([
      () => over(total(), this.any(["", order])),
      () => over(total(), this.any([`${order} GROUPS ${this.frame()}`, byValue()])),
      () => over(pick(), `ORDER BY ${own}${this.any(DIRECTIONS)}`),
      ...(family === "integer" ? ranks : []),
      ...(family === "double" ? [() => `floor(8 * ${over(this.any(["percent_rank()", "cume_dist()"]), order)})`] : []),
      ...(fullOrder ? byRows : []),
    ])();
  }
}
