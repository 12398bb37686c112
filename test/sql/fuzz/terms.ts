// Makes random values and conditions that Solera and DuckDB read alike, and that depend on neither ties nor rounding.
import { quoteText } from "../../../bench/answers/duckdb.ts";
import { Choices } from "./choices.ts";
import { readForms, SCALARS } from "./functions.ts";
import { PATTERNS } from "./patterns.ts";
import { spelled } from "./spelling.ts";
import { any, COLUMNS } from "./tables.ts";

export const COMPARISONS = ["=", "<", "<>", ">=", ">", "<="];
const ALL_NAMES = Object.keys(COLUMNS);
/** The likelier ones come several times. JSON and maps are only read from stored tables. */
const RESULT_NAMES = [..."aabckddessstmmwfyrq"];
const SSE_NAMES = [..."abckdest"];
const SCALAR_FORMS = readForms(SCALARS);

/** For a column that has no value to offer. */
const PLAIN_CELLS = { text: "a", time: "1970-01-01 00:00:00", boolean: true, bytes: "00" };
const LITERALS = {
  integer: (cell) => (cell < 0 ? `(${cell})` : String(cell)),
  double: (cell) => {
    const cast = `CAST('${cell}' AS DOUBLE)`;
    return /^\d+\.\d{1,6}$/.test(cell) ? spelled(cell, cast) : cast;
  },
  decimal: (cell) => `CAST('${cell}' AS DECIMAL(${Math.max(String(cell).length + 4, 14)}, 4))`,
  text: quoteText,
  time: (cell) => `TIMESTAMP '${cell}'`,
  boolean: String,
  bytes: (cell) => spelled(`X'${cell}'`, `from_hex('${cell}')`),
};

/** The others have no `<` and no literals, so they are only carried, grouped, sorted and given to functions. */
export function isComparable(family) {
  return family in LITERALS;
}

/**
 * A `scope` is the relations that a term may name, each `{ alias, table }`, with a table only if it is stored.
 * `depth` bounds the nesting that is left. A subclass supplies `subquery` and `scalarSubquery`.
 */
export class TermMaker extends Choices {
  /** Whether the term being made goes straight into the answer, where its rounding is allowed for. */
  isFinal = false;

  constructor({ tables, isExtreme, size }, seed, draw, cuts) {
    super(seed, draw, cuts);
    Object.assign(this, { tables, isExtreme, size });
    this.isSse = !isExtreme && this.random.below(12) === 0;
    const another = () => this.any(this.isSse ? SSE_NAMES : RESULT_NAMES);
    const others = (this.random.below(20) === 0 ? new Array(8).fill(0.9) : [0.7, 0.3, 0.1]).map((share) =>
      this.sometimes(share, another),
    );
    /** The columns of every derived relation in this query, so any one fits wherever another does. */
    this.names = [...new Set([this.any(["a", "b", "c"]), ...others])].filter(Boolean).sort();
  }

  namesIn(scope) {
    if (this.isSse) return SSE_NAMES;
    return scope.some(({ table }) => table) ? ALL_NAMES : this.names;
  }

  /** Of a comparable column that each of the scopes has. */
  comparableName(...scopes) {
    const isAnyAllowed = this.random.below(2) === 0 && scopes.every((scope) => this.namesIn(scope) === ALL_NAMES);
    return this.any((isAnyAllowed ? RESULT_NAMES : this.names).filter((name) => isComparable(COLUMNS[name])));
  }

  family(...scopes) {
    return COLUMNS[this.comparableName(...scopes)];
  }

  column(family, scope) {
    const namesOf = (relation) => this.namesIn([relation]).filter((name) => COLUMNS[name] === family);
    const relation = this.any(scope.filter((each) => namesOf(each).length > 0));
    return `${relation.alias}.${this.any(namesOf(relation))}`;
  }

  anyColumn(scope) {
    return this.column(this.family(scope), scope);
  }

  /** A column of any numeric type. DuckDB would compare a LONG with a FLOAT as FLOATs, which is exact only when small. */
  number(scope) {
    const family = this.family(scope);
    const isOther = family === "decimal" || (family === "double" && !this.isExtreme);
    return isOther ? this.column(family, scope) : `CAST(${this.column("integer", scope)} AS BIGINT)`;
  }

  /** One of a column's own values, often from the edge of a block, or one just beside it. */
  literal(family, name = this.any(ALL_NAMES.filter((each) => COLUMNS[each] === family)), table = undefined) {
    const { rows } = table ?? this.random.pick(this.tables.toReversed());
    const random = this.constantStream();
    const row = any(random, [random.below(rows.length), random.skewed(rows.length), 8191, rows.length - 1]);
    const found = (rows[row] ?? rows[random.below(rows.length)])?.[ALL_NAMES.indexOf(name)];
    const cell = found ?? PLAIN_CELLS[family] ?? random.below(7);
    const nudge = any(random, [0, 0, 0, 0, 1, -1]);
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
    const column = () => this.column(family, scope);
    const computed = () => this.computed(family, scope, depth);
    const inner = () => this.value(family, scope, depth - 1);
    if (!isComparable(family)) return this.form(depth, column, computed, () => `coalesce(${inner()}, ${column()})`);
    const operand = () => this.operand(family, scope, depth - 1);
    const otherwise = () => this.sometimes(0.6, () => `ELSE ${inner()} `);
    const branch = () => `WHEN ${this.condition(scope, depth - 1)} THEN ${operand()} `;
    const key = () => `WHEN ${this.constant([0, 1, 2, 3])} THEN ${operand()} `;
    return this.form(
      depth,
      column,
      computed,
      computed,
      () => `coalesce(${inner()}, ${operand()})`,
      () => `CASE ${branch()}${this.sometimes(0.2, branch)}${otherwise()}END`,
      computed,
      () => `nullif(${inner()}, ${operand()})`,
      () => `CASE ${this.column("integer", scope)} ${key()}${key()}${otherwise()}END`,
      () => this.literal(family),
      () => (this.isSse ? computed() : this.scalarSubquery(family, scope, depth)),
    );
  }

  computed(family, scope, depth) {
    return this.call(SCALAR_FORMS[family] ?? [], scope, depth - 1) ?? this.column(family, scope);
  }

  /** One of the forms of `functions.ts`, if any fits here. */
  call(forms, scope, depth, suffix = "") {
    const families = new Set(["any", ...this.namesIn(scope).map((name) => COLUMNS[name])]);
    const fits = ({ conditions, families: needed }) =>
      !(this.isExtreme && conditions.includes("P")) &&
      (this.isFinal || !conditions.includes("R")) &&
      (!this.isSse || conditions.includes("S")) &&
      needed.every((family) => families.has(family));
    const form = this.any(forms.filter(fits));
    this.isFinal = false;
    if (!form) return undefined;
    const filled = form.places.map((place) => this.filling(place, scope, depth));
    const solera = form.pieces.map((piece, index) => piece + (filled[index] ?? "")).join("");
    const duckDb = form.duckDb?.replace(/\$(\d)/g, (_, place) => filled[place - 1]);
    return (duckDb ? spelled(solera, duckDb) : solera) + suffix;
  }

  filling(place, scope, depth) {
    const content = place.slice(1, -1);
    if (place.startsWith("<")) return this.any(content.split("|"));
    if (content.includes("|")) return this.constant(content.split("|"));
    if (content === "any") return this.anyColumn(scope);
    if (content.startsWith("=")) return this.column(content.slice(1), scope);
    if (content.startsWith("~")) return quoteText(PATTERNS[content.slice(1)](this.constantStream()));
    if (content.startsWith("#")) return this.literal(content.slice(1));
    if (content.startsWith("?")) return this.operand(content.slice(1), scope, depth);
    return this.value(content, scope, depth);
  }

  /** A column against constants: what scans test on stored blocks, and look up in indexes. */
  storedCondition(scope) {
    const relation = this.any(scope);
    const name = this.comparableName([relation]);
    const column = `${relation.alias}.${name}`;
    const literal = () => this.literal(COLUMNS[name], name, relation.table);
    const not = this.any(["", "", "NOT "]);
    return this.form(
      1,
      () => `${column} ${this.any(["<=", ">=", ...COMPARISONS])} ${literal()}`,
      () => `${column} ${not}IN (${Array.from({ length: this.any([2, 3, 3, 12]) }, literal).join(", ")})`,
      () => `${column} = ${literal()}`,
      () => `${column} ${this.any(["", "NOT "])}BETWEEN ${literal()} AND ${literal()}`,
      () => this.call(SCALAR_FORMS.boolean, scope, 0),
      () => `(${column} IS ${this.any(["", "NOT ", "NOT "])}NULL)`,
    );
  }

  /** DuckDB gives NULL a place in the order of rows, where the standard does not, so it gets the definition. */
  pairComparison(comparison, family, scope) {
    const [a, b, x, y] = ["integer", family, "integer", family].map((each) => this.column(each, scope));
    const strict = comparison === "=" ? "FALSE" : `${a} ${comparison.replace("=", "")} ${x}`;
    const tied = comparison === "<>" ? "TRUE" : `${a} = ${x}`;
    return spelled(`((${a}, ${b}) ${comparison} (${x}, ${y}))`, `(${strict} OR (${tied} AND ${b} ${comparison} ${y}))`);
  }

  condition(scope, depth) {
    const family = this.family(scope);
    const value = () => this.value(family, scope, depth - 1);
    const operand = () => this.operand(family, scope, depth - 1);
    const inner = () => this.condition(scope, depth - 1);
    const not = this.any(["", "NOT "]);
    const comparison = this.any(COMPARISONS);
    const values = () => this.subquery((own) => this.column(family, own), scope, depth, family);
    const fraction = () => this.constant(["2.5", "-0.25", "300"]);
    const withSubqueries = [
      () => `${value()} ${comparison} ${this.scalarSubquery(family, scope, depth)}`,
      () => `${not}EXISTS ${values()}`,
      () => `${value()} ${not}IN ${values()}`,
      () => `${value()} ${comparison} ${this.any(["ANY", "ALL"])} ${values()}`,
    ];
    return this.form(
      depth,
      () => this.storedCondition(scope),
      () => `(${inner()} ${this.any(["AND", "OR"])} ${inner()})`,
      () => `${value()} ${comparison} ${operand()}`,
      () => `${not}(${inner()} ${this.any(["AND", "OR"])} ${inner()})`,
      () => this.call(SCALAR_FORMS.boolean, scope, depth - 1),
      () => `(${value()} IS ${not}NULL)`,
      ...(this.isSse ? [] : withSubqueries),
      () => `${this.number(scope)} ${comparison} ${this.any([this.number(scope), fraction()])}`,
      () => `${value()} ${not}IN (${this.literal(family)}, ${this.any([this.literal(family), operand(), "NULL"])})`,
      () => `${value()} ${not}BETWEEN ${operand()} AND ${operand()}`,
      () => `(${value()} IS ${not}DISTINCT FROM ${operand()})`,
      () => this.pairComparison(comparison, family, scope),
    );
  }
}
