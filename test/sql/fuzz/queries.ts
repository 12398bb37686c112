// Makes random queries over random tables.
import { SourceMaker } from "./sources.ts";
import { spelled, spellingsOf } from "./spelling.ts";
import { COLUMNS } from "./tables.ts";
import { isComparable } from "./terms.ts";

const SET_OPERATIONS = ["UNION ALL", "UNION ALL", "UNION", "EXCEPT ALL", "INTERSECT ALL", "EXCEPT", "INTERSECT"];
/** Longer answers are mostly compared by a checksum, since reading them takes most of the time. */
const LISTED_WORK_MAX = 2500;

/** For each family, a small integer that depends on the value. */
const DIGESTS = {
  integer: (value) => `${value} % 1009`,
  double: (value) => `CASE WHEN abs(${value}) < 1e9 THEN CAST(floor(${value} * 4) AS BIGINT) % 1009 ELSE 5 END`,
  decimal: (value) => `CASE WHEN abs(${value}) < 99999999 THEN CAST(floor(${value} * 100) AS BIGINT) % 1009 ELSE 5 END`,
  text: (value) => `${spelled("charLength", "length")}(${value}) % 1009`,
  time: (value) => `${spelled("fromTimestamp", "epoch_ms")}(${value}) % 1009`,
  boolean: (value) => `CAST(${value} AS INT)`,
  bytes: (value) => `${spelled("length", "octet_length")}(${value})`,
  array: (value) => `${value}[1] % 1009`,
  texts: (value) => `${spelled("arrayLength", "len")}(${value})`,
};

export class QueryMaker extends SourceMaker {
  /** `whole`, if given, is another query that must have the same answer. */
  question() {
    const depth = this.any([1, 1, 1, 1, 1, 2, 2, 2, 3]);
    if (this.isSse) return { ...spellingsOf(this.singleStage(depth)), isSse: true };
    const query = () => spellingsOf(this.shortened(() => this.query(depth, [], true)));
    const shared = () => this.sometimes(0.06, () => spellingsOf(this.withShared(depth)), query);
    const other = () => this.sometimes(0.03, () => spellingsOf(this.anyFew(depth)), shared);
    return this.sometimes(0.05, () => this.split(depth), other);
  }

  /** A query that may read one subquery several times. */
  withShared(depth) {
    const body = this.query(1);
    this.sharedWork = this.work;
    this.work = 1;
    return `WITH shared AS (${body}) ${this.shortened(() => this.query(depth))}`;
  }

  /** Without an order it is open which rows a limit keeps, but not how many, nor that they differ. */
  anyFew(depth) {
    const distinct = this.any(["", "DISTINCT "]);
    const few = `SELECT ${distinct}* FROM (${this.query(depth)}) AS whole LIMIT ${this.constant([3, 1, 10, 100, 9000])}`;
    return `SELECT count(*) FROM (${distinct ? `SELECT DISTINCT * FROM (${few}) AS kept` : few}) AS counted`;
  }

  /** The query itself, or a checksum of its rows. */
  shortened(makeQuery) {
    this.isListed = this.size === "small" || this.random.below(5) === 0;
    const query = makeQuery();
    if (this.isListed || this.work <= LISTED_WORK_MAX) return query;
    const digests = this.names.map(
      (name, index) => `coalesce(${DIGESTS[COLUMNS[name]](`answer.${name}`)}, 7) * ${2 * index + 3}`,
    );
    const mixed = `CAST(${digests.join(" + ")} AS BIGINT)`;
    const extremes = this.names.filter((name) => isComparable(COLUMNS[name])).map((name) => `, max(answer.${name})`);
    return `SELECT count(*), sum(${mixed} * (${mixed}))${extremes.join("")} FROM (${query}) AS answer`;
  }

  /** Each row makes a condition true, false or NULL, so the three parts add up to the whole. */
  split(depth) {
    const { from, scope } = this.source(depth - 1, []);
    const rows = `SELECT ${this.items((family) => this.column(family, scope))} FROM ${from}`;
    const test = this.condition(scope, depth);
    const parts = [test, `NOT (${test})`, `(${test}) IS NULL`].map((where) => `${rows} WHERE ${where}`);
    const totals = this.items((family) => this.aggregate(family, [{ alias: "part" }]));
    const summed = (query) => spellingsOf(`SELECT count(*), ${totals} FROM (${query}) AS part`);
    return { ...summed(parts.join(" UNION ALL ")), whole: summed(rows).sql };
  }

  items(make) {
    const item = (name) => this.part(false, undefined, () => `${make(COLUMNS[name])} AS ${name}`);
    return this.names.map(item).join(", ");
  }

  /** Sorted by all of its columns, so ties cannot show. */
  top(query) {
    const direction = () => this.any(["", " DESC", " NULLS FIRST", " DESC NULLS LAST"]);
    const names = this.random.below(2) === 0 ? this.names : this.names.toReversed();
    const limit = this.constant([1, 5, 8, 300, 2, 3, 1, 20, 10, 0]);
    const offset = this.sometimes(0.3, () => ` OFFSET ${this.constant([1, 0, 3])}`);
    return `${query} ORDER BY ${names.map((name) => name + direction()).join(", ")} LIMIT ${limit}${offset}`;
  }

  singleStage(depth) {
    const { from, scope } = this.source(0, []);
    const rest = `FROM ${from}${this.sometimes(0.7, () => ` WHERE ${this.condition(scope, depth)}`)}`;
    const items = () => this.items((family) => this.value(family, scope, this.random.below(depth + 1)));
    const grouped = () => this.grouped(scope, rest);
    return this.top(
      this.form(
        1,
        () => `SELECT ${items()} ${rest}`,
        grouped,
        grouped,
        () => `SELECT DISTINCT ${items()} ${rest}`,
      ),
    );
  }

  query(depth, outer = [], isOutermost = false) {
    const { from, scope } = this.source(depth - 1, outer);
    const value = (family) => this.value(family, [...scope, ...scope, ...outer], this.random.below(depth + 1));
    const where = this.sometimes(0.55, () => ` WHERE ${this.condition([...scope, ...outer], depth)}`);
    const rest = `FROM ${from}${where}`;
    const plain = () => `SELECT ${this.items(value)} ${rest}`;
    const isAnswer = isOutermost && this.isListed;
    const rounded = (family) => {
      this.isFinal = isAnswer;
      return this.computed(family, scope, 1);
    };
    const windowed = (family) => (this.random.below(3) ? this.window(family, scope) : this.column(family, scope));
    return this.form(
      depth,
      plain,
      () => this.grouped(scope, rest, outer, isAnswer),
      () => this.grouped(scope, rest, outer, isAnswer),
      () => this.top(plain()),
      () => `SELECT ${this.items(windowed)} ${rest}`,
      () => this.top(this.grouped(scope, rest, outer)),
      () => `SELECT ${this.items(rounded)} ${rest}`,
      () => this.bestOfEach(scope, rest),
      () => `SELECT ${this.items(windowed)} ${rest}`,
      () => `SELECT DISTINCT ${this.items(value)} ${rest}`,
      () => `(${plain()}) ${this.any(SET_OPERATIONS)} (${this.query(depth - 1, outer)})`,
      () => (isAnswer ? `${plain()} ORDER BY ${this.names.join(this.any([", ", " DESC, "]))}` : plain()),
    );
  }

  /** The first few rows of each group, in the ways that people write it. */
  bestOfEach(scope, rest) {
    const columns = this.names.map((name) => this.column(COLUMNS[name], scope));
    const items = columns.map((column, index) => `${column} AS ${this.names[index]}`).join(", ");
    const key = this.sortKey(scope);
    const fullOrder = `${key}, ${columns.join(", ")}`;
    const partition = this.partition(scope);
    const place = this.any([
      `row_number() OVER (${partition}ORDER BY ${fullOrder})`,
      `${this.any(["rank", "dense_rank"])}() OVER (${partition}ORDER BY ${key})`,
    ]);
    const test = this.any([
      `<= ${this.constant([2, 1, 3, 10])}`,
      `= ${this.constant([1, 1, 2])}`,
      `< ${this.constant([2, 4])}`,
    ]);
    const group = this.anyColumn(scope);
    const shown = this.names.map((name, index) =>
      index === 0 && COLUMNS[name] === "integer" && this.random.below(3) === 0 ? `place AS ${name}` : name,
    );
    return this.form(
      1,
      () => `SELECT ${items} ${rest} QUALIFY ${place} ${test}`,
      () =>
        `SELECT ${shown.join(", ")} FROM (SELECT ${items}, ${place} AS place ${rest}) AS placed WHERE place ${test}`,
      () => `SELECT * FROM (SELECT DISTINCT ON (${group}) ${items} ${rest} ORDER BY ${group}, ${fullOrder}) AS best`,
    );
  }

  grouped(scope, rest, outer = [], isAnswer = false) {
    const keys = new Set();
    const keyShare = this.any([0, 0.3, 0.6]);
    const key = (family) =>
      this.sometimes(
        0.2,
        () => this.computed(family, scope, 1),
        () => this.column(family, scope),
      );
    const items = this.items((family) => {
      this.isFinal = false;
      if (this.random.fraction() >= keyShare) {
        this.isFinal = isAnswer;
        return this.aggregate(family, scope);
      }
      const made = key(family);
      keys.add(made);
      return made;
    });
    this.isFinal = false;
    this.sometimes(0.3, () => keys.add(this.anyColumn(scope)));
    const list = [...keys].join(", ");
    const [first] = keys;
    const sets = this.form(
      list.includes("(") || this.isSse || this.random.below(4) > 0 ? 0 : 1,
      () => list,
      () => `ROLLUP (${list})`,
      () => (keys.size > 3 ? list : `CUBE (${list})`),
      () => `GROUPING SETS ((${first}), (${list}), ())`,
    );
    const having = this.sometimes(
      0.15,
      () => ` HAVING ${this.aggregate("integer", scope)} > ${this.constant([1, 0, 2])}`,
    );
    // In a correlated query, DuckDB gets GROUPING wrong for the total of no rows.
    const rolled = this.sometimes(
      !first || sets === list || having || outer.length > 0 ? 0 : 0.4,
      () => ` HAVING GROUPING(${first}) = ${this.constant([0, 1])}`,
    );
    return `SELECT ${items} ${rest}${keys.size === 0 ? "" : ` GROUP BY ${sets}`}${having}${rolled}`;
  }
}
