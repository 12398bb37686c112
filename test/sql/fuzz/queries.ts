// Makes random queries that Solera and DuckDB read alike, and whose answers depend on neither ties nor rounding.
// Every relation has the same columns, so any one fits wherever a table does.

export const COLUMNS = { a: "integer", b: "integer", d: "double", s: "text" };
export const TABLES = ["few", "some_more", "many"];
export const TEXTS = ["a", "ab", "b", "", "a text that is too long for a view", "a text that is too long to fit"];

const NAMES = Object.keys(COLUMNS);
const COMPARISONS = ["=", "<", "<>", ">=", ">", "<="];
const JOINS = ["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"];
const SET_OPERATIONS = ["UNION ALL", "UNION", "EXCEPT ALL", "INTERSECT ALL", "EXCEPT", "INTERSECT"];
const FRAME_STARTS = ["UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW"];
const FRAME_ENDS = ["CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"];
const EXCLUSIONS = ["", " EXCLUDE GROUP", " EXCLUDE CURRENT ROW", " EXCLUDE TIES"];

/** A `scope` is the aliases that an expression may name. `depth` bounds the nesting that is left. */
export class QueryMaker {
  aliasCount = 0;

  constructor(random) {
    this.random = random;
  }

  any(choices) {
    return choices[this.random.below(choices.length)];
  }

  /** The first forms are the likeliest, and at depth zero only the first is used. */
  form(depth, ...forms) {
    return (depth <= 0 ? forms[0] : forms[Math.floor(this.random.fraction() ** 1.5 * forms.length)])();
  }

  query(depth, outer = []) {
    const { from, scope } = this.source(depth - 1, outer);
    const value = (type) => this.value(type, [...scope, ...scope, ...outer], this.random.below(depth + 1));
    const items = (make) => NAMES.map((name) => `${make(COLUMNS[name])} AS ${name}`).join(", ");
    const where = this.random.below(3) === 0 ? "" : ` WHERE ${this.condition([...scope, ...outer], depth)}`;
    const rest = `FROM ${from}${where}`;
    const order = () => NAMES.map((name) => name + this.any(["", " DESC", " NULLS FIRST"])).join(", ");
    return this.form(
      depth,
      () => `SELECT ${items(value)} ${rest}`,
      () => this.grouped(scope, rest),
      () => `SELECT DISTINCT ${items(value)} ${rest}`,
      () => `SELECT ${items((type) => (this.random.below(2) ? value(type) : this.window(type, scope)))} ${rest}`,
      () => `(SELECT ${items(value)} ${rest}) ${this.any(SET_OPERATIONS)} (${this.query(depth - 1, outer)})`,
      () =>
        `SELECT ${items(value)} ${rest} ORDER BY ${order()} LIMIT ${this.random.below(9)} OFFSET ${this.random.below(2)}`,
    );
  }

  grouped(scope, rest) {
    const keys = new Set();
    const items = NAMES.map((name) => {
      if (this.random.below(2) === 0) return `${this.aggregate(COLUMNS[name], scope)} AS ${name}`;
      const key = this.column(COLUMNS[name], scope);
      keys.add(key);
      return `${key} AS ${name}`;
    });
    const list = [...keys].join(", ");
    const groupBy =
      keys.size === 0 ? "" : ` GROUP BY ${this.random.pick([list, list, `ROLLUP (${list})`, `CUBE (${list})`])}`;
    const having = this.random.below(4) === 0 ? ` HAVING ${this.aggregate("integer", scope)} > 1` : "";
    return `SELECT ${items.join(", ")} ${rest}${groupBy}${having}`;
  }

  table(depth, outer) {
    const alias = `t${this.aliasCount++}`;
    const isStored = depth <= 0 || this.random.below(2) === 0;
    return { from: `${isStored ? this.any(TABLES) : `(${this.query(depth, outer)})`} AS ${alias}`, scope: [alias] };
  }

  source(depth, outer) {
    let { from, scope } = this.table(depth, outer);
    for (let joinCount = outer.length > 0 ? this.random.skewed(2) : this.random.skewed(4); joinCount > 0; joinCount--) {
      const isLateral = depth > 0 && this.random.below(8) === 0;
      const right = this.table(depth, isLateral ? scope : []);
      const type = this.random.pick(["integer", "text", "double"]);
      const equality = `${this.column(type, scope)} = ${this.column(type, right.scope)}`;
      scope = [...scope, ...right.scope];
      const condition = this.random.below(2) ? equality : `${equality} AND ${this.condition(scope, 0)}`;
      const join = isLateral && right.from.startsWith("(") ? "JOIN LATERAL" : this.any(JOINS);
      from += ` ${join} ${right.from} ON ${condition}`;
    }
    return { from, scope };
  }

  column(type, scope) {
    return `${this.any(scope)}.${this.any(NAMES.filter((name) => COLUMNS[name] === type))}`;
  }

  literal(type) {
    if (type === "text") return `'${this.any(TEXTS)}'`;
    return type === "double" ? `${this.random.below(12) / 4}e0` : String(this.random.below(7));
  }

  value(type, scope, depth) {
    const inner = () => this.value(type, scope, depth - 1);
    const operand = () => (this.random.below(2) ? inner() : this.literal(type));
    return this.form(
      depth,
      () => this.column(type, scope),
      () => `(${inner()} ${type === "text" ? "||" : this.any(["+", "-"])} ${operand()})`,
      () => `coalesce(${inner()}, ${operand()})`,
      () => `CASE WHEN ${this.condition(scope, depth - 1)} THEN ${operand()} ${this.any(["", `ELSE ${inner()} `])}END`,
      () => ({ text: `substring(${inner()}, 2)`, integer: `(${inner()} % 3)`, double: `abs(${inner()})` })[type],
      () => `nullif(${inner()}, ${operand()})`,
      () => this.literal(type),
      () => this.subquery((innerScope) => this.aggregate(type, innerScope), scope, depth),
    );
  }

  condition(scope, depth) {
    const type = this.random.pick(["integer", "text", "double"]);
    const value = () => this.value(type, scope, depth - 1);
    const operand = () => (this.random.below(2) ? value() : this.literal(type));
    const inner = () => this.condition(scope, depth - 1);
    const not = this.any(["", "NOT "]);
    const values = () => this.subquery((innerScope) => this.column(type, innerScope), scope, depth);
    return this.form(
      depth,
      () => `${value()} ${this.any(COMPARISONS)} ${operand()}`,
      () => `${not}(${inner()} ${this.any(["AND", "OR"])} ${inner()})`,
      () => `(${value()} IS ${not}NULL)`,
      () => `${not}EXISTS ${values()}`,
      () => `${value()} ${not}IN ${values()}`,
      () => `${value()} ${not}IN (${this.literal(type)}, ${this.any([this.literal(type), operand(), "NULL"])})`,
      () => `${value()} ${not}BETWEEN ${operand()} AND ${operand()}`,
      () => `(${value()} IS ${not}DISTINCT FROM ${operand()})`,
      () => `${this.value("text", scope, depth - 1)} ${not}LIKE '${this.any(["a%", "%b", "%too%t", "_"])}'`,
      () => `${value()} ${this.any(COMPARISONS)} ${this.any(["ANY", "ALL"])} ${values()}`,
    );
  }

  subquery(makeItem, outer, depth) {
    const { from, scope } = this.source(depth - 1, outer);
    const link = `${this.column("integer", scope)} ${this.random.pick(COMPARISONS)} ${this.column("integer", outer)}`;
    const extra = this.condition([...scope, ...outer], depth - 1);
    const where = this.any([link, `${link} AND ${extra}`, this.condition(scope, 0), extra]);
    return `(SELECT ${makeItem(scope)} FROM ${from} WHERE ${where})`;
  }

  aggregate(type, scope) {
    const name = this.any({ text: ["min", "max"], double: ["sum", "min"], integer: ["count", "sum", "max"] }[type]);
    const input = `${this.random.pick(["", "DISTINCT "])}${this.column(type, scope)}`;
    const filter = this.random.below(5) === 0 ? ` FILTER (WHERE ${this.condition(scope, 0)})` : "";
    return `${name}(${name === "count" && this.random.below(2) ? "*" : input})${filter}`;
  }

  window(type, scope) {
    const partition = this.any(["", `PARTITION BY ${this.column(this.any(["integer", "text"]), scope)} `]);
    const order = `ORDER BY ${this.column("integer", scope)}${this.any(["", " DESC"])}`;
    if (type === "integer" && this.random.below(3) === 0)
      return `${this.any(["rank", "dense_rank"])}() OVER (${partition}${order})`;
    const bounds = `BETWEEN ${this.any(FRAME_STARTS)} AND ${this.any(FRAME_ENDS)}${this.random.pick(EXCLUSIONS)}`;
    const frame = this.any(["", order, `${order} ${this.any(["RANGE", "GROUPS"])} ${bounds}`]);
    return `${this.aggregate(type, scope)} OVER (${partition}${frame})`;
  }
}
