// Makes random FROM clauses and subqueries, and keeps the rows that they may give within a bound.
import { AggregateMaker } from "./aggregates.ts";
import { spelled } from "./spelling.ts";
import { COLUMNS } from "./tables.ts";
import { COMPARISONS, isComparable } from "./terms.ts";

const JOINS = ["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"];
/** About the most rows that any join may give, so that every query is quick. */
const WORK_MAX = { small: 2500, medium: 10_000, large: 100_000 };

const repeatCounts = new WeakMap();

/** A subclass supplies `query`. */
export class SourceMaker extends AggregateMaker {
  aliasCount = 0;
  /** The product of the sizes of the relations so far. */
  work = 1;
  /** That of the relation `shared`, if the query has one. */
  sharedWork = Number.POSITIVE_INFINITY;

  newAlias() {
    return `t${this.aliasCount++}`;
  }

  /** `key` is the column on which it will be joined by equality, if any. */
  relation(depth, outer, key) {
    if (this.random.below(3) > 0 && this.work * this.sharedWork <= WORK_MAX[this.size]) {
      this.work *= this.sharedWork;
      const alias = this.newAlias();
      return { from: `shared AS ${alias}`, alias };
    }
    const derived = () => {
      const query = this.query(depth, outer);
      const alias = this.newAlias();
      return { from: `(${query}) AS ${alias}`, alias };
    };
    return this.sometimes(depth > 0 ? 0.5 : 0, derived, () => this.stored(key));
  }

  stored(key) {
    const growth = (table) => Math.max(key ? mostRepeats(table, key) : table.rows.length, 1);
    const fitting = this.tables.filter((each, index) => index === 0 || this.work * growth(each) <= WORK_MAX[this.size]);
    const table = this.any([...fitting, ...fitting.slice(-3), ...fitting.slice(-2), ...fitting.slice(-1)]);
    this.work = Math.max(this.work * growth(table), table.rows.length);
    const alias = this.newAlias();
    return { from: `${table.name} AS ${alias}`, alias, table };
  }

  source(depth, outer) {
    const first = this.isSse ? this.stored() : this.relation(depth, outer);
    const scope = [first];
    const shares = this.isSse ? [] : [outer.length > 0 ? 0.15 : 0.35, 0.08, 0.03];
    const join = () =>
      this.sometimes(
        0.2,
        () => this.rareJoin(scope),
        () => this.join(depth, scope),
      );
    return { from: first.from + shares.map((share) => this.sometimes(share, join)).join(""), scope };
  }

  /** Adds the right side to `scope`. */
  join(depth, scope) {
    const isLateral = depth > 0 && this.random.below(8) === 0;
    const mayBeDerived = depth > 0 || Number.isFinite(this.sharedWork);
    const key = this.comparableName(scope, mayBeDerived ? [] : scope);
    const leftColumn = () => this.column(COLUMNS[key], scope);
    const left = this.sometimes(0.2, () => this.computed(COLUMNS[key], scope, 1), leftColumn);
    const operator = this.form(1, ...["=", "=", "=", "=", "IS NOT DISTINCT FROM", "<", ">="].map((text) => () => text));
    const right = this.relation(depth, isLateral ? [...scope] : [], operator === "=" ? key : undefined);
    const pair = this.sometimes(0.2, () => ` AND ${this.link(scope, [right])}`);
    scope.push(right);
    const more = pair + this.sometimes(0.25, () => ` AND ${this.condition(scope, 0)}`);
    const either = this.sometimes(this.work < 500 ? 0.08 : 0, () => ` OR ${this.link(scope.slice(0, -1), [right])}`);
    const join = isLateral && right.from.startsWith("(") ? "JOIN LATERAL" : this.any(JOINS);
    return ` ${join} ${right.from} ON (${left} ${operator} ${right.alias}.${key})${more}${either}`;
  }

  rareJoin(scope) {
    const integer = this.column("integer", scope);
    const semi = () => {
      const right = this.stored("a");
      const more = this.sometimes(0.4, () => ` AND ${this.link(scope, [right])}`);
      return ` ${this.any(["SEMI", "ANTI"])} JOIN ${right.from} ON ${integer} = ${right.alias}.a${more}`;
    };
    // The right side's `k` is unique, so one row is the nearest.
    const nearest = () => {
      const right = this.stored("k");
      const match = `${integer} ${this.any([">=", ">", "<=", "<"])} ${right.alias}.k`;
      const equality = this.sometimes(
        0.6,
        () => `${this.column("integer", scope)} = ${right.alias}.b`,
        () => "TRUE",
      );
      const side = this.any(["", "LEFT "]);
      scope.push(right);
      return spelled(
        ` ${side}ASOF JOIN ${right.from} MATCH_CONDITION (${match}) ON ${equality}`,
        ` ASOF ${side}JOIN ${right.from} ON ${equality === "TRUE" ? "" : `${equality} AND `}${match}`,
      );
    };
    // The rows that these make are given the columns of a derived relation.
    const made = (from) => {
      const alias = this.newAlias();
      const item = (name) =>
        `${COLUMNS[name] === "integer" ? "element" : this.column(COLUMNS[name], scope)} AS ${name}`;
      const query = `SELECT ${this.names.map(item).join(", ")} FROM ${from} AS elements(element)`;
      this.work *= 3;
      scope.push({ alias });
      return ` ${this.any(["", "LEFT "])}JOIN LATERAL (${query}) AS ${alias} ON TRUE`;
    };
    const plain = () => {
      const isFirst = scope.length === 1 && scope[0].table;
      const right = this.stored(isFirst ? "b" : undefined);
      scope.push(right);
      return isFirst ? ` ${this.any(JOINS)} ${right.from} USING (b)` : ` CROSS JOIN ${right.from}`;
    };
    const elements = () => made(`UNNEST(${this.column("array", scope)})`);
    const listed = () => made(`(VALUES (${this.literal("integer")}), (${this.constant([1, 2, "NULL"])}))`);
    const series = () => made(`generate_series(1, ${this.constant([3, 1, 0])})`);
    return this.any([
      plain,
      semi,
      semi,
      nearest,
      nearest,
      listed,
      series,
      ...(scope[0].table ? [elements, elements] : []),
    ])();
  }

  link(left, right) {
    const family = this.family(left, right);
    return `${this.column(family, left)} ${this.random.pick(COMPARISONS)} ${this.column(family, right)}`;
  }

  /** Its source has a column of `family`. */
  subquery(makeItem, outer, depth, family, makeEnding = () => "") {
    const isListed = this.names.some((name) => COLUMNS[name] === family);
    const only = isListed ? undefined : this.stored();
    const { from, scope } = only ? { from: only.from, scope: [only] } : this.source(depth - 1, outer);
    const link = () => this.link(scope, outer);
    const extra = () => this.condition([...scope, ...outer], depth - 1);
    const where = this.form(
      1,
      () => this.condition(scope, 0),
      link,
      link,
      () => `${link()} AND ${extra()}`,
      extra,
    );
    return `(SELECT ${makeItem(scope)} FROM ${from} WHERE ${where}${makeEnding(scope)})`;
  }

  scalarSubquery(family, outer, depth) {
    this.isFinal = false;
    const total = () => this.subquery((scope) => this.aggregate(family, scope), outer, depth, family);
    const ending = () => ` ORDER BY 1${this.any(["", " DESC"])} LIMIT 1`;
    const first = () => this.subquery((scope) => this.column(family, scope), outer, depth, family, ending);
    return this.sometimes(isComparable(family) ? 0.2 : 0, first, total);
  }
}

/** How many rows hold the column's commonest value. */
function mostRepeats(table, name) {
  const known = repeatCounts.getOrInsertComputed(table, () => new Map());
  return known.getOrInsertComputed(name, () => {
    const index = Object.keys(COLUMNS).indexOf(name);
    const cells = table.rows.map((row) => row[index]).filter((cell) => cell !== null);
    return Map.groupBy(cells, String)
      .values()
      .reduce((most, same) => Math.max(most, same.length), 0);
  });
}
