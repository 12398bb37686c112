// Seeded random queries that nest subqueries, outer joins and aggregates over tables full of NULLs and repeats.

/** Every table has the whole-number columns k, v and w. */
export const tables = {
  a: {
    columns: "k INT, v INT, w LONG",
    rows: [
      [1, 1, 0],
      [1, 2, null],
      [2, null, 2],
      [3, 3, 1],
      [null, 1, 3],
      [null, null, null],
      [4, 0, 4],
    ],
  },
  b: {
    columns: "k LONG, v INT, w INT",
    rows: [
      [1, 1, 1],
      [1, 1, 1],
      [2, 3, null],
      [2, null, 0],
      [null, 2, 2],
      [5, 4, 3],
    ],
  },
  c: {
    columns: "k INT, v LONG, w INT",
    rows: [
      [0, 2, 1],
      [1, 1, 1],
      [2, 3, 0],
      [3, 3, 2],
    ],
  },
  nothing: { columns: "k INT, v INT, w INT", rows: [] },
};

const COMPARISONS = ["=", "=", "=", "=", "<", "<=", ">", "<>", "IS NOT DISTINCT FROM"];

export class QueryMaker {
  aliasCount = 0;
  tableNames = [];

  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  query(depth) {
    this.tableNames = ["a", "a", "a", "b", "b", "b", "c", "c", "c", "nothing"];
    if (!this.chance(20)) return this.select([], depth);
    const named = this.select([], depth - 1);
    this.tableNames = [...this.tableNames, ...Array(8).fill("named")];
    return `WITH named AS (${named}) ${this.select([], depth)}`;
  }

  below(count) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    return Math.floor(((this.state >>> 8) / 2 ** 24) * count);
  }

  chance(percent) {
    return this.below(100) < percent;
  }

  pick(choices) {
    const choice = choices[this.below(choices.length)];
    return typeof choice === "function" ? choice() : choice;
  }

  /** Gives the columns k, v and w, like a table. `outer` lists the columns of enclosing queries. */
  select(outer, depth) {
    if (depth > 0 && this.chance(8)) {
      const operator = this.pick(["UNION ALL", "UNION ALL", "UNION", "EXCEPT", "INTERSECT"]);
      return `(${this.select(outer, depth - 1)}) ${operator} (${this.select(outer, depth - 1)})`;
    }
    const { text, scope } = this.body(outer, depth);
    const value = () => this.value(scope, depth);
    const own = () => this.pick(scope.own);
    return this.pick([
      () => `SELECT ${own()} AS k, ${value()} AS v, ${own()} AS w ${text}`,
      () => `SELECT ${value()} AS k, ${own()} AS v, ${value()} AS w ${text}`,
      () => `SELECT DISTINCT ${own()} AS k, ${own()} AS v, ${value()} AS w ${text}`,
      () => `SELECT ${own()} AS k, ${own()} AS v, ${value()} AS w ${text} ${this.top(3)}`,
      () => `SELECT ${own()} AS k, ${own()} AS v, ${this.window(scope)} AS w ${text}`,
      () => `SELECT ${this.total(scope)} AS k, ${this.total(scope)} AS v, ${this.total(scope)} AS w ${text}`,
      () => {
        const key = own();
        const totals = `${this.total(scope)} AS v, ${this.total(scope)} AS w`;
        return `SELECT ${key} AS k, ${totals} ${text} GROUP BY ${key} ${this.having(scope)}`;
      },
    ]);
  }

  /** FROM and WHERE. */
  body(outer, depth) {
    let { text, columns } = this.source(outer, depth);
    for (let joins = this.pick([0, 0, 0, 1, 1, 2]); joins > 0; joins--) {
      const type = this.pick(["JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LATERAL"]);
      const isLateral = type === "LATERAL" && depth > 0;
      const next = isLateral ? this.derived([...outer, ...columns], depth) : this.source(outer, depth);
      const link = this.link(columns, next.columns);
      columns = [...columns, ...next.columns];
      const extra = this.chance(30) ? ` AND ${this.condition({ own: columns, outer: [] }, 0)}` : "";
      if (isLateral) text += ` ${this.pick(["JOIN", "LEFT JOIN"])} LATERAL ${next.text} ON TRUE`;
      else text += ` ${type === "LATERAL" ? "JOIN" : type} ${next.text} ON ${link}${extra}`;
    }
    const scope = { own: columns, outer };
    const terms = Array.from({ length: this.pick([0, 1, 1, 2]) }, () => this.condition(scope, depth));
    while (outer.length > 0 && this.chance(terms.length < 2 ? 65 : 20)) {
      terms.push(this.link(columns, outer));
    }
    return { text: `FROM ${text}${terms.length > 0 ? ` WHERE ${terms.join(" AND ")}` : ""}`, scope };
  }

  link(columns, others) {
    const comparison = `${this.pick(columns)} ${this.pick(COMPARISONS)} ${this.pick(others)}`;
    return this.chance(10) ? `(${comparison} OR ${this.link(columns, others)})` : comparison;
  }

  source(outer, depth) {
    return depth > 0 && this.chance(25) ? this.derived(outer, depth) : this.aliased(this.pick(this.tableNames));
  }

  derived(outer, depth) {
    return this.aliased(`(${this.select(outer, depth - 1)})`);
  }

  aliased(source) {
    const alias = `t${this.aliasCount++}`;
    return { text: `${source} ${alias}`, columns: ["k", "v", "w"].map((name) => `${alias}.${name}`) };
  }

  column({ own, outer }) {
    return this.pick(outer.length > 0 && this.chance(15) ? outer : own);
  }

  value(scope, depth) {
    if (depth > 0 && this.chance(20)) return this.scalar(scope, depth);
    const column = () => this.column(scope);
    return this.pick([
      column,
      column,
      column,
      column,
      () => `${column()} + ${this.below(3)}`,
      () => `${column()} - ${column()}`,
      () => `coalesce(${column()}, ${this.below(3)})`,
      () => `CASE WHEN ${this.condition(scope, depth)} THEN ${column()} ELSE ${this.below(3)} END`,
    ]);
  }

  condition(scope, depth) {
    if (depth > 0 && this.chance(45)) {
      const test = this.subqueryTest(scope, depth);
      return this.pick([test, test, test, `NOT (${test})`, `NOT (${test})`, `(${test}) IS NULL`]);
    }
    const column = () => this.column(scope);
    const condition = () => this.condition(scope, depth);
    return this.pick([
      () => `${column()} ${this.pick(["=", "<", ">=", "<>"])} ${this.below(4)}`,
      () => `${this.value(scope, 0)} ${this.pick(["<=", ">", "<>"])} ${this.pick([1, 2, 1.5])}`,
      () => `${column()} ${this.pick(COMPARISONS)} ${column()}`,
      () => `${column()} IS ${this.pick(["NULL", "NOT NULL", "NOT NULL"])}`,
      () => `${column()} ${this.pick(["IN", "NOT IN"])} (${this.below(3)}, ${this.pick([1, 3, 4, "NULL"])})`,
      () => `(${condition()} OR ${condition()})`,
      () => `NOT (${condition()} AND ${this.condition(scope, 0)})`,
    ]);
  }

  subqueryTest(scope, depth) {
    const list = () => {
      const { text, scope: inner } = this.body([...scope.outer, ...scope.own], depth - 1);
      const item = this.chance(15) ? this.total(inner) : this.value(inner, depth - 1);
      return `(SELECT ${item} ${text} ${this.chance(10) ? this.top(1) : ""})`;
    };
    const subject = this.column(scope);
    return this.pick([
      () => `EXISTS ${list()}`,
      () => `EXISTS (${this.select([...scope.outer, ...scope.own], depth - 1)})`,
      () => `${subject} IN ${list()}`,
      () => `${subject} NOT IN ${list()}`,
      () => `${subject} ${this.pick(["<", ">=", "<>", "="])} ${this.pick(["ANY", "ALL"])} ${list()}`,
      () => `${subject} ${this.pick(["<", ">=", "="])} ${this.scalar(scope, depth)}`,
    ]);
  }

  scalar({ own, outer }, depth) {
    const { text, scope } = this.body([...outer, ...own], depth - 1);
    return this.pick([
      () => `(SELECT ${this.total(scope)} ${text})`,
      () => `(SELECT ${this.total(scope)} + ${this.column({ own, outer })} ${text} ${this.having(scope)})`,
      () => `(SELECT ${this.value(scope, depth - 1)} ${text} ORDER BY 1 NULLS LAST LIMIT 1)`,
    ]);
  }

  /** It reads a column of its own query, or it would aggregate an outer one. */
  total({ own }) {
    const filter = this.chance(15) ? ` FILTER (WHERE ${this.condition({ own, outer: [] }, 0)})` : "";
    const name = this.pick(["count", "count", "sum", "min", "max"]);
    const operand =
      this.chance(25) && name === "count" ? "*" : `${this.chance(25) ? "DISTINCT " : ""}${this.pick(own)}`;
    return `CAST(${name}(${operand})${filter} AS BIGINT)`;
  }

  having(scope) {
    return this.chance(35) ? `HAVING ${this.total(scope)} ${this.pick([">", "<", "="])} ${this.below(3)}` : "";
  }

  window({ own }) {
    const name = this.pick(["rank()", "dense_rank()", "count(*)", `max(${this.pick(own)})`]);
    const partition = this.chance(70) ? `PARTITION BY ${this.pick(own)} ` : "";
    return `${name} OVER (${partition}ORDER BY ${this.pick(own)} NULLS LAST)`;
  }

  /** Sorts by every column, so that ties cannot change the answer. */
  top(columnCount) {
    const keys = Array.from(
      { length: columnCount },
      (_, index) => `${index + 1} ${this.pick(["ASC", "DESC"])} NULLS LAST`,
    );
    return `ORDER BY ${keys.join(", ")} LIMIT ${this.below(4)}${this.chance(30) ? " OFFSET 1" : ""}`;
  }
}
