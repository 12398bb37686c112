// Makes random queries over random tables.
import { COLUMNS } from "./tables.ts";
import { COMPARISONS, TermMaker } from "./terms.ts";

const JOINS = ["JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"];
const SET_OPERATIONS = ["UNION ALL", "UNION", "EXCEPT ALL", "INTERSECT ALL", "EXCEPT", "INTERSECT"];
/** About the most rows that any join may give, so that every query is quick. */
const WORK_MAX = 100_000;
const LARGE_WORK = 3000;

const repeatCounts = new WeakMap();

export class QueryMaker extends TermMaker {
  aliasCount = 0;
  /** The product of the sizes of the relations so far. */
  work = 1;
  /** That of the relation `shared`, if the query has one. */
  sharedWork = Number.POSITIVE_INFINITY;

  /** `whole`, if given, is another query that must have the same answer. */
  question() {
    const depth = this.any([1, 1, 2, 2, 3]);
    const query = () => ({ sql: this.query(depth) });
    const shared = () => this.sometimes(0.12, () => this.withShared(depth), query);
    return this.sometimes(0.1, () => this.split(depth), shared);
  }

  /** A query that may read one subquery several times. */
  withShared(depth) {
    const body = this.query(1);
    this.sharedWork = this.work;
    this.work = 1;
    return { sql: `WITH shared AS (${body}) ${this.query(depth)}` };
  }

  /** Each row makes a condition true, false or NULL, so the three parts add up to the whole. */
  split(depth) {
    const { from, scope } = this.source(depth - 1, []);
    const rows = `SELECT ${this.items((family) => this.column(family, scope))} FROM ${from}`;
    const test = this.condition(scope, depth);
    const parts = [test, `NOT (${test})`, `(${test}) IS NULL`].map((where) => `${rows} WHERE ${where}`);
    const totals = this.items((family) => this.aggregate(family, [{ alias: "part" }]));
    const summed = (query) => `SELECT count(*), ${totals} FROM (${query}) AS part`;
    return { sql: summed(parts.join(" UNION ALL ")), whole: summed(rows) };
  }

  items(make) {
    const item = (name) => this.part(false, undefined, () => `${make(COLUMNS[name])} AS ${name}`);
    return this.names.map(item).join(", ");
  }

  query(depth, outer = []) {
    const { from, scope } = this.source(depth - 1, outer);
    const value = (family) => this.value(family, [...scope, ...scope, ...outer], this.random.below(depth + 1));
    const where = this.sometimes(0.7, () => ` WHERE ${this.condition([...scope, ...outer], depth)}`);
    const rest = `FROM ${from}${where}`;
    const plain = () => `SELECT ${this.items(value)} ${rest}`;
    const windowed = (family) =>
      this.random.below(2) ? value(family) : this.window(family, scope, this.work > LARGE_WORK);
    const order = () => this.names.map((name) => name + this.any(["", " DESC", " NULLS FIRST"])).join(", ");
    const top = (query) =>
      `${query} ORDER BY ${order()} LIMIT ${this.any([0, 1, 5, 8, 300])} OFFSET ${this.any([0, 1])}`;
    return this.form(
      depth,
      plain,
      () => this.grouped(scope, rest),
      () => this.grouped(scope, rest),
      () => top(plain()),
      () => top(this.grouped(scope, rest)),
      () =>
        `${plain()} QUALIFY rank() OVER (${this.partition(scope)}ORDER BY ${this.column(this.family(), scope)}) <= 2`,
      () => `SELECT DISTINCT ${this.items(value)} ${rest}`,
      () => `SELECT ${this.items(windowed)} ${rest}`,
      () => `(${plain()}) ${this.any(SET_OPERATIONS)} (${this.query(depth - 1, outer)})`,
    );
  }

  grouped(scope, rest) {
    const keys = new Set();
    const keyShare = this.any([0, 0.3, 0.6]);
    const items = this.items((family) => {
      if (this.random.fraction() >= keyShare) return this.aggregate(family, scope);
      const key = this.sometimes(
        0.2,
        () => this.computed(family, scope, 1),
        () => this.column(family, scope),
      );
      keys.add(key);
      return key;
    });
    const list = [...keys].join(", ");
    const sets = this.form(
      list.includes("(") ? 0 : this.random.below(2),
      () => list,
      () => `ROLLUP (${list})`,
      () => (keys.size > 3 ? list : `CUBE (${list})`),
    );
    const having = this.sometimes(0.2, () => ` HAVING ${this.aggregate("integer", scope)} > 1`);
    return `SELECT ${items} ${rest}${keys.size === 0 ? "" : ` GROUP BY ${sets}`}${having}`;
  }

  /** `key` is the column on which it will be joined by equality, if any. */
  relation(depth, outer, key) {
    const alias = `t${this.aliasCount++}`;
    if (this.random.below(3) > 0 && this.work * this.sharedWork <= WORK_MAX) {
      this.work *= this.sharedWork;
      return { from: `shared AS ${alias}`, alias };
    }
    const stored = () => {
      const growth = (table) => Math.max(key ? mostRepeats(table, key) : table.rows.length, 1);
      const fitting = this.tables.filter((each, index) => index === 0 || this.work * growth(each) <= WORK_MAX);
      const table = this.any([...fitting, ...fitting.slice(-2)]);
      this.work = Math.max(this.work * growth(table), table.rows.length);
      return { from: `${table.name} AS ${alias}`, alias, table };
    };
    return this.sometimes(
      depth > 0 ? 0.5 : 0,
      () => ({ from: `(${this.query(depth, outer)}) AS ${alias}`, alias }),
      stored,
    );
  }

  source(depth, outer) {
    const first = this.relation(depth, outer);
    const scope = [first];
    const joins = [outer.length > 0 ? 0.2 : 0.5, 0.15].map((share) =>
      this.sometimes(share, () => this.join(depth, scope)),
    );
    return { from: first.from + joins.join(""), scope };
  }

  /** Adds the right side to `scope`. */
  join(depth, scope) {
    const isLateral = depth > 0 && this.random.below(8) === 0;
    const key = this.comparableName();
    const leftColumn = () => this.column(COLUMNS[key], scope);
    const left = this.sometimes(0.2, () => this.computed(COLUMNS[key], scope, 1), leftColumn);
    const operator = this.form(1, ...["=", "=", "=", "=", "IS NOT DISTINCT FROM", "<", ">="].map((text) => () => text));
    const right = this.relation(depth, isLateral ? [...scope] : [], operator === "=" ? key : undefined);
    const family = this.family();
    const pair = ` AND ${this.column(family, scope)} ${this.random.pick(COMPARISONS)} ${this.column(family, [right])}`;
    scope.push(right);
    const more = this.sometimes(0.25, () => pair) + this.sometimes(0.35, () => ` AND ${this.condition(scope, 0)}`);
    const join = isLateral && right.from.startsWith("(") ? "JOIN LATERAL" : this.any(JOINS);
    return ` ${join} ${right.from} ON (${left} ${operator} ${right.alias}.${key})${more}`;
  }

  subquery(makeItem, outer, depth) {
    const { from, scope } = this.source(depth - 1, outer);
    const family = this.family();
    const link = () => `${this.column(family, scope)} ${this.random.pick(COMPARISONS)} ${this.column(family, outer)}`;
    const extra = () => this.condition([...scope, ...outer], depth - 1);
    const where = this.form(
      1,
      () => this.condition(scope, 0),
      link,
      () => `${link()} AND ${extra()}`,
      extra,
    );
    return `(SELECT ${makeItem(scope)} FROM ${from} WHERE ${where})`;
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
