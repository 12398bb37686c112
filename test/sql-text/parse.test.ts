// What the parser makes of text: precedence, literals, options and hints.
import { describe, expect, test } from "bun:test";
import { parse, parseTerm } from "../../src/sql/parse.ts";
import { termsIn } from "../../src/sql/syntax.ts";

/** Every operator as a call, so that grouping shows. */
function shapeOf(term) {
  if (term.kind === "name") return term.parts.map(({ text }) => text).join(".");
  if (term.kind === "interval") return term.parts.map(({ count, unit }) => `${shapeOf(count)} ${unit}`).join(" ");
  if ("text" in term) return term.text;
  if (term.kind === "truth") return String(term.value);
  const name = term.key ?? term.name ?? term.comparison ?? term.type?.name ?? term.kind;
  return `${name}(${termsIn(term).map(shapeOf).join(", ")})`;
}

describe("terms", () => {
  test.each([
    ["a + b * c - d", "minus(plus(a, times(b, c)), d)"],
    ["a OR b AND NOT c = d OR e", "or(a, and(b, not(equals(c, d))), e)"],
    ["a BETWEEN b AND c AND d", "and(between(a, b, c), d)"],
    ["a || b NOT LIKE c || d", "not(like(concatenate(a, b), concatenate(c, d)))"],
    ["a = b IS NOT NULL", "not(isNull(equals(a, b)))"],
    ["a IS DISTINCT FROM b + 1", "not(isNotDistinctFrom(a, plus(b, 1)))"],
    ["-a::int[] * -2", "times(negate(INT(a)), -2)"],
    ["- -2147483648", "negate(-2147483648)"],
    ["a[1][b]", "item(item(a, 1), b)"],
    ["a > ALL (SELECT 1)", "not(lessOrEqual(a))"],
    ["a IN ((SELECT 1) UNION (SELECT 2))", "equals(a)"],
    ["((SELECT 1) + 2)", "plus(subquery(), 2)"],
    ["CASE a WHEN 1 THEN b END", "caseOf(a, 1, b, null)"],
    ["Date_Trunc('day', date)", "datetrunc(day, date)"],
    ["position('x' IN a || b)", "position(x, concatenate(a, b))"],
    ["substring(a FOR 2)", "substring(a, 1, 2)"],
    ["trim(LEADING 'x' FROM a)", "trim(LEADING, x, a)"],
    ["INTERVAL '1 year 2 months'", "1 YEAR 2 MONTH"],
    ["INTERVAL '-1 02:30' DAY TO MINUTE", "-1 DAY -02 HOUR -30 MINUTE"],
    ["interval - 1", "minus(interval, 1)"],
    [`"a ""b""".select`, `a "b".select`],
    ["'it''s \\'", "it's \\"],
    ["U&'d\\0061t\\+01F600'", "dat😀"],
    ["größe /* why */ + 1 -- not", "plus(größe, 1)"],
  ])("%s", (sql, shape) => {
    expect(shapeOf(parseTerm(sql))).toBe(shape);
  });
});

test("INTERSECT binds more tightly than UNION and EXCEPT", () => {
  const { body } = parse("SELECT 1 UNION SELECT 2 INTERSECT SELECT 3 MINUS SELECT 4").body;
  expect([body.operator, body.inputs[0].operator, body.inputs[0].inputs[1].operator]).toEqual([
    "EXCEPT",
    "UNION",
    "INTERSECT",
  ]);
});

test("options come from SET on either side and from OPTION, in order", () => {
  const { options } = parse("SET a = 'x;y'; set b.c=-1; SELECT 1 OPTION(d=my-query, e=2); SET a = true");
  expect(options).toEqual([
    ["a", "x;y"],
    ["b.c", "-1"],
    ["d", "my-query"],
    ["e", "2"],
    ["a", "true"],
  ]);
});

test("hints belong to their SELECT or table", () => {
  const sql = "SELECT /*+ joinOptions(join_strategy='hash'), other */ * FROM t /*+ tableOptions(partition_size=4) */ u";
  const { hints, from } = parse(sql).body.body;
  expect(hints).toEqual([
    { name: "joinOptions", options: { join_strategy: "hash" } },
    { name: "other", options: {} },
  ]);
  expect(from.hints).toEqual([{ name: "tableOptions", options: { partition_size: "4" } }]);
});

test.each([
  ["EXPLAIN", "plan"],
  ["EXPLAIN PLAN WITHOUT IMPLEMENTATION FOR", "plan"],
  ["EXPLAIN IMPLEMENTATION PLAN FOR", "implementation"],
  ["EXPLAIN ANALYZE", "analyze"],
])("%s", (prefix, mode) => {
  expect(parse(`${prefix} SELECT 1`).explain).toBe(mode);
});
