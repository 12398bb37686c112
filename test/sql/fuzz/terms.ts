// Makes random values and conditions that Solera and DuckDB read alike, and that depend on neither ties nor rounding.
import { quoteText } from "../../../bench/answers/duckdb.ts";
import { Choices } from "./choices.ts";
import { COLUMNS } from "./tables.ts";

export const COMPARISONS = ["=", "<", "<>", ">=", ">", "<="];
const FRAME_STARTS = ["UNBOUNDED PRECEDING", "2 PRECEDING", "CURRENT ROW"];
const FRAME_ENDS = ["CURRENT ROW", "1 FOLLOWING", "UNBOUNDED FOLLOWING"];
const EXCLUSIONS = ["", " EXCLUDE GROUP", " EXCLUDE CURRENT ROW", " EXCLUDE TIES"];
const ALL_NAMES = Object.keys(COLUMNS);

/** For a column that has no value to offer. */
const PLAIN_CELLS = { text: "a", time: "1970-01-01 00:00:00", boolean: true, bytes: "00" };
const LITERALS = {
  integer: (cell) => `(${cell})`,
  double: (cell) => `CAST('${cell}' AS DOUBLE)`,
  decimal: (cell) => `CAST('${cell}' AS DECIMAL(${String(cell).length + 4}, 4))`,
  text: quoteText,
  time: (cell) => `TIMESTAMP '${cell}'`,
  boolean: String,
  bytes: (cell) => `hexToBytes('${cell}')`,
};

/**
 * A `scope` is the relations that a term may name, each `{ alias, table }`, with a table only if it is stored.
 * `depth` bounds the nesting that is left. A subclass supplies `subquery`.
 */
export class TermMaker extends Choices {
  constructor({ tables, isExtreme }, seed, cuts) {
    super(seed, cuts);
    this.tables = tables;
    this.isExtreme = isExtreme;
    const first = this.any(["a", "b", "c"]);
    const isUsed = (name) => this.sometimes("dst".includes(name) ? 0.45 : 0.25, () => true) || name === first;
    /** The columns of every relation in this query, so any one fits wherever a table does. */
    this.names = ALL_NAMES.filter(isUsed);
  }

  /** Arrays have no `<`, so they are only carried, grouped and sorted. */
  comparableName() {
    return this.any(this.names.filter((name) => COLUMNS[name] !== "array"));
  }

  family() {
    return COLUMNS[this.comparableName()];
  }

  name(family) {
    return this.any(this.names.filter((name) => COLUMNS[name] === family));
  }

  column(family, scope) {
    return `${this.any(scope).alias}.${this.name(family)}`;
  }

  /** A column of any numeric type. DuckDB would compare a LONG with a FLOAT as FLOATs, which is exact only when small. */
  number(scope) {
    const family = this.family();
    const isOther = family === "decimal" || (family === "double" && !this.isExtreme);
    return isOther ? this.column(family, scope) : `CAST(${this.column("integer", scope)} AS BIGINT)`;
  }

  /** One of a column's own values, often from the edge of a block, or one just beside it. */
  literal(family, name = this.name(family), { rows } = this.random.pick(this.tables.toReversed())) {
    const row = this.any([this.random.below(rows.length), this.random.skewed(rows.length), 8191, rows.length - 1]);
    const cell = (rows[row] ?? rows[0])?.[ALL_NAMES.indexOf(name)] ?? PLAIN_CELLS[family] ?? this.random.below(7);
    const nudge = this.any([0, 0, 0, 1, -1]);
    return LITERALS[family](family === "integer" && typeof cell === "number" ? cell + nudge : cell);
  }

  operand(family, scope, depth) {
    return this.sometimes(
      0.5,
      () => this.value(family, scope, depth),
      () => this.literal(family),
    );
  }

  value(family, scope, depth) {
    if (family === "array") return this.column(family, scope);
    const inner = () => this.value(family, scope, depth - 1);
    const operand = () => this.operand(family, scope, depth - 1);
    const computed = () => this.computed(family, scope, depth);
    return this.form(
      depth,
      () => this.column(family, scope),
      computed,
      () => `coalesce(${inner()}, ${operand()})`,
      () => `CASE WHEN ${this.condition(scope, depth - 1)} THEN ${operand()} ${this.any(["", `ELSE ${inner()} `])}END`,
      computed,
      () => `nullif(${inner()}, ${operand()})`,
      () => this.literal(family),
      () => this.subquery((innerScope) => this.aggregate(family, innerScope), scope, depth),
    );
  }

  computed(family, scope, depth) {
    const inner = () => this.value(family, scope, depth - 1);
    const operand = () => this.operand(family, scope, depth - 1);
    const integer = () => this.column("integer", scope);
    const sum = () => `(${inner()} ${this.any(["+", "-"])} ${operand()})`;
    const extreme = () => `${this.any(["least", "greatest"])}(${inner()}, ${operand()})`;
    const numeric = [sum, extreme, () => `abs(${inner()})`, () => `(- ${inner()})`, () => `(${inner()} * 3)`];
    const divisor = () => this.any([3, 2, 256, -7, `nullif(${integer()}, 0)`]);
    const long = () => `CAST(${integer()} AS BIGINT)`;
    const forms = {
      integer: [...numeric, () => `(${inner()} % ${divisor()})`, () => `(${inner()} / ${divisor()})`],
      double: [...numeric, () => `floor(${inner()})`, () => `CAST(${long()} AS DOUBLE)`],
      decimal: [...numeric, () => `CAST(${long()} AS DECIMAL(${this.any(["9, 0", "12, 2", "24, 3"])}))`],
      text: [
        () => `(${inner()} || ${operand()})`,
        () => `substring(${inner()}, 2)`,
        () => `substring(${inner()}, 1, 2)`,
        () => `replace(${inner()}, 'k', 'a longer replacement')`,
        () => `CAST(${integer()} AS VARCHAR)`,
        extreme,
      ],
      time: [() => `CAST(date_trunc('${this.any(["day", "hour", "month"])}', ${inner()}) AS TIMESTAMP)`, extreme],
      boolean: [() => `(NOT ${inner()})`, () => `(${integer()} > ${this.literal("integer")})`],
    };
    return this.any(forms[family] ?? [inner])();
  }

  /** A column against constants: what scans test on stored blocks, and look up in indexes. */
  storedCondition(scope) {
    const { alias, table } = this.any(scope);
    const name = this.comparableName();
    const column = `${alias}.${name}`;
    const literal = () => this.literal(COLUMNS[name], name, table);
    const not = this.any(["", "", "NOT "]);
    return this.form(
      1,
      () => `${column} ${this.any(COMPARISONS)} ${literal()}`,
      () => `${column} = ${literal()}`,
      () => `${column} ${not}IN (${Array.from({ length: this.any([2, 3, 12]) }, literal).join(", ")})`,
      () => `${column} ${not}BETWEEN ${literal()} AND ${literal()}`,
      () => `(${column} IS ${not}NULL)`,
    );
  }

  condition(scope, depth) {
    const family = this.family();
    const value = () => this.value(family, scope, depth - 1);
    const operand = () => this.operand(family, scope, depth - 1);
    const inner = () => this.condition(scope, depth - 1);
    const not = this.any(["", "NOT "]);
    const values = () => this.subquery((innerScope) => this.column(family, innerScope), scope, depth);
    const pattern = () => this.any(["a%", "%b", "%too%w", "_", "k1%", "%1_", "%é%"]);
    return this.form(
      depth,
      () => this.storedCondition(scope),
      () => `(${inner()} AND ${inner()})`,
      () => `${value()} ${this.any(COMPARISONS)} ${operand()}`,
      () => `${not}(${inner()} ${this.any(["AND", "OR"])} ${inner()})`,
      () => `(${value()} IS ${not}NULL)`,
      () => `${this.number(scope)} ${this.any(COMPARISONS)} ${this.any([this.number(scope), "2.5", "-0.25", "300"])}`,
      () => `${value()} ${this.any(COMPARISONS)} ${this.subquery((own) => this.aggregate(family, own), scope, depth)}`,
      () => `${not}EXISTS ${values()}`,
      () => `${value()} ${not}IN ${values()}`,
      () => `${value()} ${not}IN (${this.literal(family)}, ${this.any([this.literal(family), operand(), "NULL"])})`,
      () => `${value()} ${not}BETWEEN ${operand()} AND ${operand()}`,
      () => `(${value()} IS ${not}DISTINCT FROM ${operand()})`,
      () => (family === "text" ? `${value()} ${not}LIKE '${pattern()}'` : inner()),
      () => `${value()} ${this.any(COMPARISONS)} ${this.any(["ANY", "ALL"])} ${values()}`,
    );
  }

  aggregate(family, scope) {
    if (family === "array") return "CAST([1, 2] AS BIGINT[])";
    const sums = ["integer", "decimal"].includes(family) || (family === "double" && !this.isExtreme) ? ["sum"] : [];
    const name = this.any([...(family === "integer" ? ["count", "count"] : []), ...sums, ...sums, "min", "max"]);
    const value = this.column(name === "count" ? this.family() : family, scope);
    // In MSE a sum of FLOATs is a FLOAT, and in DuckDB a DOUBLE.
    const term = name === "sum" && family === "double" ? `CAST(${value} AS DOUBLE)` : value;
    const input = name === "count" && this.random.below(2) ? "*" : this.sometimes(0.25, () => "DISTINCT ") + term;
    return `${name}(${input})${this.sometimes(0.2, () => ` FILTER (WHERE ${this.condition(scope, 0)})`)}`;
  }

  partition(scope) {
    return this.sometimes(0.5, () => `PARTITION BY ${this.column(this.family(), scope)} `);
  }

  /** Frames over large relations stay those that need no pass over each. */
  window(family, scope, isLarge) {
    if (family === "array") return this.column(family, scope);
    const partition = this.partition(scope);
    const order = `ORDER BY ${this.column(this.family(), scope)}${this.any(["", " DESC"])}`;
    if (family === "integer" && this.random.below(3) === 0)
      return `${this.any(["rank", "dense_rank"])}() OVER (${partition}${order})`;
    if (this.random.below(4) === 0) {
      // Rows that tie have the same value, so their order cannot show.
      const own = this.column(family, scope);
      const pick = this.any([`first_value(${own})`, `nth_value(${own}, 2)`, `last_value(${own})`]);
      return `${pick} OVER (${partition}ORDER BY ${own}${this.any(["", " DESC"])})`;
    }
    const bounds = `BETWEEN ${this.any(FRAME_STARTS)} AND ${this.any(FRAME_ENDS)}${this.random.pick(EXCLUSIONS)}`;
    const framed = this.any([`${order} GROUPS ${bounds}`, `ORDER BY ${this.column("integer", scope)} RANGE ${bounds}`]);
    const call = this.aggregate(family, scope);
    if (isLarge) return `${call.replace("DISTINCT ", "")} OVER (${partition}${this.any(["", order])})`;
    return `${call} OVER (${partition}${this.any(["", order, framed])})`;
  }
}
