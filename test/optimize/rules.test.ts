// Each rule where it fires, and where it must not.
import { describe, expect, test } from "bun:test";
import { planOf } from "./plans.ts";

/** Each case is `[what it shows, SQL, ...patterns]`. A pattern in a list of its own must be absent from the plan. */
function check(topic, cases, settings = {}) {
  describe(topic, () => {
    for (const [name, sql, ...patterns] of cases) {
      test(name, () => {
        const plan = planOf(sql, settings);
        for (const pattern of patterns) {
          if (Array.isArray(pattern)) expect(plan).not.toMatch(pattern[0]);
          else expect(plan).toMatch(pattern);
        }
      });
    }
  });
}

const where = (condition) => `SELECT sale FROM sales WHERE ${condition}`;
const withPeople = (type, rest) => `SELECT sale, age FROM sales ${type} JOIN people ON buyer = person ${rest}`;

const perItem = "SELECT item, sum(units) AS n FROM sales GROUP BY item";
const totals = `WITH t AS (${perItem})`;

check("expressions", [
  ["folds constants", where("units > 2 * 3 + 1"), "filter units > 7"],
  ["leaves a constant that throws", where("units > 1 / 0"), "1 / 0"],
  ["leaves a volatile call", where("rand() < 0.5"), /rand\w*\(\)/],
  ["puts the literal last", where("5 < units"), "units > 5"],
  ["compares whole numbers with a fraction", where("units < 2.5 AND item > 2.5"), "units < 3", "item > 2"],
  ["does not round an equality", where("CAST(units AS DOUBLE) = 2.5"), [/units = [23]$/m]],
  ["moves an offset to the literal", where("units + 1 >= 10"), "units >= 9"],
  ["turns a year into a range", where("year(sale) = 1971"), "sale >= 31536000000", "sale < 63072000000"],
  ["and a day", where("dateTrunc('day', sale) > 5"), "sale >= 86400000"],
  ["but not a month, which comes round again", where("month(sale) = 2"), "monthOfDay"],
  ["nor a product that falls", where("units * -2 > 5"), "units * -2 > 5"],
  ["leaves an offset of doubles", "SELECT 1 FROM products WHERE price + 0.1 >= 0.3", "price + 0.1 >= 0.3"],
  ["pushes NOT inwards", where("NOT (units < 5 OR item = 3)"), "units >= 5", "item <> 3"],
  ["merges equalities", where("item = 1 OR item = 2 OR item IN (3, 4)"), "item IN [1, 2, 3, 4]"],
  ["keeps equalities of two columns apart", where("item = 1 OR units = 2"), "item = 1 OR units = 2"],
  [
    "factors an OR",
    where("(item = 1 AND units < 3) OR (item = 1 AND sale > 9)"),
    "item = 1 AND (units < 3 OR sale > 9)",
  ],
  [
    "leaves a guarded division in its OR",
    where("(units > 0 AND 9 / units = 1) OR (units < 0 AND 9 / units = 1)"),
    "filter units > 0 AND",
  ],
  ["drops dead branches", "SELECT CASE WHEN 1 = 2 THEN item ELSE units END FROM sales", "scan sales [units]"],
  ["drops a NULL check", where("units IS NOT NULL"), ["filter"]],
  ["keeps a NULL check", where("coupon IS NOT NULL"), "NOT (coupon IS NULL)"],
  ["keeps a NULL check of padding", withPeople("LEFT", "WHERE home IS NULL OR units = 1"), "home IS NULL"],
  ["counts rows for a mean", "SELECT avg(units - item) FROM sales", "count()"],
  ["but computes what is only counted", "SELECT count(units / item) FROM sales", "count(units / item)"],
  ["counts rows", "SELECT count(units), count(coupon) FROM sales", "count()", "count(coupon)"],
  ["reads nothing for FALSE", withPeople("", "WHERE 1 = 0"), ["scan"]],
  ["still counts no rows", "SELECT count(*) FROM sales WHERE 1 = 0", "aggregate"],
]);

check("filters", [
  ["reach both scans", withPeople("", "WHERE units = 1 AND age = 2"), /units = 1\n +scan/, /age = 2\n +scan/],
  ["cross an equality", withPeople("", "WHERE person < 50"), "buyer < 50", "person < 50"],
  ["cross into the padded side", withPeople("LEFT", "WHERE buyer < 50"), "person < 50"],
  ["do not cross into the kept side", withPeople("LEFT", "AND person < 50"), ["buyer < 50"]],
  [
    "stay in ON for the kept side",
    withPeople("LEFT", "AND units = 1"),
    /left join.*where units = 1|right join.*where units = 1/,
  ],
  [
    "are derived from an OR",
    withPeople("", "WHERE (age = 1 AND units = 2) OR (age = 3 AND units = 4)"),
    "age IN [1, 3]",
    "units IN [2, 4]",
  ],
  ["are not derived from a one-sided branch", withPeople("", "WHERE age = 1 OR units = 4"), ["filter"]],
  [
    "pass group keys",
    "SELECT item, count(*) FROM sales GROUP BY item HAVING item < 5 AND count(*) > 2",
    /item < 5\n +scan/,
    /> 2\n +aggregate/,
  ],
  [
    "pass window partitions only",
    "SELECT * FROM (SELECT item, units, row_number() OVER (PARTITION BY item ORDER BY sale) AS n FROM sales) WHERE item = 1 AND units = 2 AND n <= 3",
    /item = 1\n +scan/,
    /units = 2.*\n +window/,
    /<= 3.*\n +window/,
  ],
  ["stop at a limit", "SELECT * FROM (SELECT item FROM sales LIMIT 5) WHERE item = 1", /item = 1\n +limit/],
  [
    "enter a union",
    "SELECT * FROM (SELECT item AS x FROM sales UNION ALL SELECT home FROM people) WHERE x = 1",
    "item = 1",
    "home = 1",
  ],
  ["that can fail stay above the join", withPeople("", "WHERE 100 / units > 3"), [/100 \/ units > 3\n +scan/]],
  ["that can fail stay behind their guard", where("units <> 0 AND 100 / units = 3"), "units <> 0 AND 100 / units = 3"],
  ["run cheap and selective first", where("note LIKE '%x%' AND units > 1 AND item = 7"), /filter item = 7 AND/],
]);

check("join types", [
  ["a left join that keeps only padding is an anti join", withPeople("LEFT", "WHERE home IS NULL"), "anti join"],
  ["unless a match can be NULL too", withPeople("LEFT", "WHERE age IS NULL"), "left join"],
  ["a side is bounded by the other's table", withPeople("", "AND item < age"), "filter item < 90"],
  ["unless that drops few rows", withPeople("", "AND units < age"), ["filter units"]],
  ["or its rows are all kept", withPeople("LEFT", "AND item < age"), ["filter item"]],
  ["an OR of equalities becomes hash joins", withPeople("", "OR units = age"), "union all", ["nested loop"]],
  ["in EXISTS too", where("NOT EXISTS (SELECT 1 FROM people WHERE person = buyer OR age = units)"), ["nested loop"]],
  ["and in a left join", withPeople("LEFT", "OR units = age"), "union all", ["nested loop"]],
  ["but not with an inequality", withPeople("", "OR units < age"), "nested loop"],
  ["left becomes inner", withPeople("LEFT", "WHERE age > 3"), "inner join"],
  ["left stays for a test that padding passes", withPeople("LEFT", "WHERE coalesce(age, 9) > 3"), "left join"],
  ["full becomes one-sided", withPeople("FULL", "WHERE units > 3"), "left join"],
  ["IN becomes semi", where("buyer IN (SELECT person FROM people)"), "semi join [hash"],
  ["IN under OR stays a mark", where("units = 1 OR buyer IN (SELECT person FROM people)"), "mark join [hash"],
  ["NOT IN becomes anti", where("buyer NOT IN (SELECT person FROM people)"), "anti join [hash"],
  ["NOT IN with NULLs is null-aware", where("units NOT IN (SELECT age FROM people)"), "null-aware hash, build right"],
  [
    "a unique scalar subquery needs no check",
    "SELECT (SELECT max(units) FROM sales WHERE buyer = person) FROM people",
    "left join",
    ["single"],
  ],
  [
    "another scalar subquery does",
    "SELECT (SELECT units FROM sales WHERE buyer = person) FROM people",
    "single join [hash, build right]",
  ],
  [
    "an unread unique side goes",
    "SELECT home FROM people LEFT JOIN (SELECT buyer FROM sales GROUP BY buyer) ON buyer = person",
    ["join"],
  ],
  ["an unread repeating side stays", "SELECT home FROM people LEFT JOIN sales ON buyer = person", "join"],
  ["ANY compares with an extreme", where("units < ANY (SELECT age FROM people)"), "max(age)"],
  ["one row tells whether a NULL is compared at all", where("units = ALL (SELECT age FROM people)"), "limit 1"],
  [
    "a condition on both sides needs every row",
    where("EXISTS (SELECT 1 FROM people WHERE age * units = 6)"),
    ["limit"],
  ],
  [
    "ANY of a few rows for each key does not",
    where("units < ANY (SELECT age FROM people WHERE person = buyer)"),
    ["max"],
  ],
]);

check("correlation", [
  [
    "by equality needs no outer values",
    where("units > (SELECT avg(s.units) FROM sales s WHERE s.item = sales.item)"),
    /aggregate .* by item/,
    "inner join [hash",
    ["shared"],
    [/scan[\s\S]*scan[\s\S]*scan/],
  ],
  [
    "by inequality in EXISTS is a condition",
    where("EXISTS (SELECT 1 FROM people WHERE person = buyer AND age > units)"),
    /semi join \[hash.* where age > units/,
  ],
  [
    "by inequality under an aggregate joins the outer values",
    "SELECT (SELECT count(*) FROM products WHERE maker < town) FROM towns",
    /aggregate by town/,
    "coalesce(",
  ],
  [
    "with a limit numbers the rows",
    "SELECT (SELECT sale FROM sales WHERE buyer = person ORDER BY units LIMIT 1) FROM people",
    /<= 1\n +window .*rowNumber.* partition by buyer order by units/,
  ],
]);

check("join order", [
  [
    "leaves a key that can fail behind a safe one",
    withPeople("", "AND CAST(note AS INT) = age"),
    /on buyer = person where/,
  ],
  ["takes such a key when it is the only one", "SELECT 1 FROM sales JOIN people ON CAST(note AS INT) = age", "[hash"],
  [
    "sees through a projection",
    "SELECT x FROM (SELECT units + age AS x, home FROM sales JOIN people ON buyer = person) JOIN towns ON home = town WHERE title = 'x'",
    /on buyer = person[\s\S]*on home = town/,
  ],
  ["builds the smaller side", "SELECT 1 FROM people LEFT JOIN sales ON buyer = person", "left join [hash, build left]"],
  [
    "avoids cross joins",
    "SELECT 1 FROM sales, towns, products, people WHERE buyer = person AND home = town AND item = product",
    ["nested loop"],
  ],
  [
    "joins the small tables first",
    "SELECT sale FROM sales JOIN people ON buyer = person JOIN towns ON home = town WHERE title = 'x'",
    /on buyer = person[\s\S]*on home = town/,
  ],
  [
    "moves a semi join to its table",
    withPeople("", "WHERE home IN (SELECT town FROM towns WHERE title = 'x')"),
    /inner join[\s\S]*semi join/,
  ],
  [
    "follows a hint",
    "SELECT /*+ joinOptions(join_strategy='hash') */ 1 FROM people JOIN sales ON buyer = person",
    /build right\] on person = buyer/,
  ],
]);

const ofPerson = (call, rest = "") => `(SELECT ${call} FROM sales WHERE buyer = person ${rest})`;
const aboveShare = (key, rest = "") =>
  `SELECT ${key} FROM sales WHERE units > 5 GROUP BY ${key} HAVING sum(units) > (SELECT sum(units) / 100 FROM sales ${rest})`;
const TWO_SCANS = /scan sales[\s\S]*scan sales/;

const pivot = (column, value = "units") =>
  `SELECT ${[1, 2, 3].map((key) => `sum(CASE WHEN ${column} = ${key} THEN ${value} ELSE 0 END)`)} FROM sales`;
const offsetSums = (column, table) => `SELECT sum(${column} + 1), sum(${column} + 2), sum(${column} - 3) FROM ${table}`;
const inSets = (table, one, other) =>
  `SELECT count(DISTINCT ${one}) FROM ${table} GROUP BY GROUPING SETS (${one}, ${other})`;

const starTotals = (value) =>
  `SELECT title, sum(${value}) FROM sales JOIN towns ON coupon = town JOIN people ON buyer = person GROUP BY title`;
const withSum = (operand) => `SELECT coupon, count(DISTINCT ${operand}), sum(units) FROM sales GROUP BY coupon`;
const largestBy = (key) =>
  `SELECT sale FROM sales s WHERE units = (SELECT max(units) FROM sales WHERE ${key} = s.${key})`;

check("aggregates", [
  [
    "go below two joins to spare text keys",
    "SELECT person, title, sum(units) FROM sales JOIN people ON buyer = person JOIN towns ON home + buyer % 2 = town GROUP BY person, title",
    /join[\s\S]*join[\s\S]*aggregate .* by buyer/,
  ],
  [
    "leave for last a table that only names the groups",
    starTotals("units * age"),
    /join.*town[\s\S]*aggregate.*by coupon/,
  ],
  ["but not one that the calls read", starTotals("units * age * length(title)"), [/join[\s\S]*aggregate/]],
  ["keep other calls out of many DISTINCT pairs", withSum("buyer"), /aggregate by coupon\S*, buyer/],
  ["and carry them through few", withSum("item"), ["join"]],
  [
    "unless the calls are many",
    "SELECT coupon, count(DISTINCT item), sum(units), min(sale), max(sale) FROM sales GROUP BY coupon",
    /aggregate by coupon\S*, item/,
  ],
  ["are looked up by their one key", largestBy("buyer"), /on buyer = buyer\S* where units = max/],
  ["unless they are few", largestBy("coupon"), /AND units = max/],
  ["group by what their conditions read", pivot("coupon"), "sum(units) by coupon"],
  ["unless that has many values", pivot("buyer"), ["by buyer"]],
  ["or the conditions guard something", pivot("coupon", "9 / units"), ["by coupon"]],
  ["sum once for several offsets", offsetSums("units", "sales"), "sum(units)"],
  ["but not doubles, which would round differently", offsetSums("price", "products"), ["sum(price)"]],
  ["take each grouping set of many rows apart", inSets("sales", "item", "units"), "union", ["join"]],
  ["and those of few rows together", inSets("towns", "town", "title"), ["union"]],
  [
    "read once for two subqueries",
    `SELECT ${ofPerson("count(*)")}, ${ofPerson("avg(units)")} FROM people`,
    [TWO_SCANS],
  ],
  [
    "read twice for other rows",
    `SELECT ${ofPerson("count(*)")}, ${ofPerson("max(units)", "AND item = 1")} FROM people`,
    TWO_SCANS,
  ],
  ["take a total from its groups", aboveShare("item", "WHERE units > 5"), "shared"],
  ["not from the groups of other rows", aboveShare("item"), ["shared"]],
  ["nor from very many", aboveShare("sale", "WHERE units > 5"), ["shared"]],
  ["take extremes from statistics", "SELECT max(units), count(*) FROM sales", "= 100", "scan sales []"],
  ["not those of some rows", "SELECT max(units) FROM sales WHERE item = 1", "max(units)"],
  [
    "join first with a small table for few groups",
    "SELECT town, sum(units) FROM sales JOIN towns ON buyer % 200 = town GROUP BY town",
    [/join[\s\S]*aggregate/],
  ],
  [
    "count before a left join",
    "SELECT person, count(sale) FROM people LEFT JOIN sales ON buyer = person GROUP BY person",
    /join[\s\S]*aggregate .*count\(\) by buyer/,
  ],
  [
    "wait for a join that drops most rows",
    "SELECT home, sum(units) FROM people JOIN sales ON buyer = person WHERE age = 3 GROUP BY home",
    [/join[\s\S]*aggregate/],
  ],
  ["share equal calls", "SELECT count(*), count(units) FROM sales", [/count\(\).*count\(\)/]],
  ["drop derived keys", "SELECT item, item + 1, count(*) FROM sales GROUP BY item, item + 1", /by item$/m],
  ["keep a lone constant key", "SELECT count(*) FROM (SELECT 1 AS one FROM sales) GROUP BY one", /aggregate .* by/],
  [
    "take one DISTINCT in two steps",
    "SELECT item, count(DISTINCT coupon), sum(units) FROM sales GROUP BY item",
    /by item, coupon/,
    ["DISTINCT"],
    ["join"],
  ],
  [
    "join two DISTINCTs",
    "SELECT item, count(DISTINCT buyer), count(DISTINCT units) FROM sales GROUP BY item",
    "inner join [hash",
    ["DISTINCT"],
  ],
]);

const ofProducts = (value, rest = "") => `SELECT sale, ${value} FROM sales JOIN products ON item = product ${rest}`;
const twoTables = "SELECT sale FROM sales UNION ALL SELECT person FROM people ORDER BY 1";

check("limits, columns and CTEs", [
  ["computes on a join's small side", ofProducts("ln(price)"), /join[\s\S]*ln\(/],
  ["unless few rows are joined", ofProducts("ln(price)", "WHERE sale < 9"), /ln\([\s\S]*join/],
  ["or it may fail", ofProducts("ln(9 / maker)"), /9 \/ maker[\s\S]*join/],
  ["sorts each branch for a small limit", `${twoTables} LIMIT 5`, /union[\s\S]*sort/],
  ["but not for a large one", `${twoTables} LIMIT 500000`, [/union[\s\S]*sort/]],
  ["computes after a sort's limit", "SELECT upper(note) FROM sales ORDER BY units LIMIT 3", /upper[\s\S]*sort/],
  ["but a key before it", "SELECT upper(note) AS u FROM sales ORDER BY u LIMIT 3", /sort[\s\S]*upper/],
  [
    "a limit joins its sort",
    "SELECT sale + 1 FROM sales ORDER BY units LIMIT 5 OFFSET 2",
    "sort units limit 5 offset 2",
  ],
  ["a limit enters a left join", withPeople("LEFT", "LIMIT 5"), /limit 5\n +scan sales/],
  ["a limit stays above an inner join", withPeople("", "LIMIT 5"), [/limit 5\n +scan/]],
  ["an unused order goes", "SELECT count(*) FROM (SELECT item FROM sales ORDER BY units)", ["sort"]],
  ["an order with a limit stays", "SELECT sum(item) FROM (SELECT item FROM sales ORDER BY units LIMIT 3)", "sort"],
  ["scans list what is read", "SELECT item FROM (SELECT * FROM sales) WHERE units = 1", "scan sales [item, units]"],
  [
    "a CTE used once is inlined",
    "WITH t AS (SELECT item, count(*) AS n FROM sales GROUP BY item) SELECT n FROM t WHERE item = 1",
    /item = 1\n +scan/,
  ],
  [
    "a cheap CTE is redone",
    "WITH t AS (SELECT * FROM towns WHERE town > 1) SELECT 1 FROM t, t u WHERE t.town = u.town",
    ["shared"],
  ],
  [
    "a costly CTE is shared",
    "WITH t AS (SELECT item, count(*) AS n FROM sales GROUP BY item) SELECT 1 FROM t, t u WHERE t.n = u.item",
    /shared[\s\S]*shared/,
  ],
  [
    "a CTE takes the OR of its uses' filters",
    `${totals} SELECT 1 FROM t, t u WHERE t.n = u.n AND t.item = 1 AND u.item = 2`,
    /item\S* IN \[[12], [12]\]\n +scan/,
  ],
  [
    "but not if one use has none",
    `${totals} SELECT 1 FROM t, t u WHERE t.n = u.n AND t.item = 1`,
    [/filter.*\n +scan/],
  ],
  [
    "a repeated aggregation is shared",
    `SELECT item FROM (${perItem}) WHERE n = (SELECT max(n) FROM (${perItem}))`,
    [/scan[\s\S]*scan/],
  ],
  [
    "a similar one is not",
    `SELECT item FROM (${perItem}) WHERE n = (SELECT max(n) FROM (${perItem.replace("units", "coupon")}))`,
    ["shared"],
  ],
  [
    "a volatile CTE is shared",
    "WITH t AS (SELECT rand() AS r FROM towns) SELECT 1 FROM t, t u WHERE t.r = u.r",
    "shared",
  ],
]);

const windowed = (calls) => `SELECT sale, ${calls} FROM sales`;

const TWO_WINDOWS = /window[\s\S]*window/;
const afterLag = (call) => windowed(`lag(units) OVER (PARTITION BY buyer ORDER BY item, sale), ${call}`);

const board = (call, order) => `${windowed(`${call} OVER (ORDER BY units DESC) AS place`)} ORDER BY ${order} LIMIT 5`;

check("windows", [
  ["keeps the ranks that a limit takes", board("row_number()", "place"), /filter \w+ <= 5/],
  ["also in the window's own order", board("rank()", "units DESC, sale"), /filter \w+ <= 5/],
  ["but not row numbers in a finer one", board("row_number()", "units DESC, sale"), ["filter"]],
  ["nor the last ranks", board("rank()", "place DESC"), ["filter"]],
  ["sorts once for a whole partition too", afterLag("avg(units) OVER (PARTITION BY buyer)"), [TWO_WINDOWS], ["join"]],
  ["and for a shorter order", afterLag("row_number() OVER (PARTITION BY buyer ORDER BY item)"), [TWO_WINDOWS]],
  ["but twice if its ties count", afterLag("sum(units) OVER (PARTITION BY buyer ORDER BY item)"), TWO_WINDOWS],
  ["or for other partitions", afterLag("row_number() OVER (PARTITION BY item ORDER BY item)"), TWO_WINDOWS],
  ["groups large partitions", windowed("sum(units) OVER (PARTITION BY item)"), "join", ["window"]],
  ["sorts small partitions", windowed("sum(units) OVER (PARTITION BY sale)"), "window", ["join"]],
  ["sorts for a running sum", windowed("sum(units) OVER (PARTITION BY item ORDER BY sale)"), "window", ["join"]],
  ["shares the sort of another call", windowed("sum(units) OVER (), row_number() OVER ()"), "window", ["join"]],
  ["finds a median once for each group", windowed("median(units) OVER (PARTITION BY item)"), /join[\s\S]*valueAtRank/],
]);

check(
  "with the optimizer off",
  [
    ["nothing optional happens", withPeople("LEFT", "WHERE age > 1 + 2"), "left join [hash, build right]"],
    [
      "keys are found in an OR",
      "SELECT 1 FROM sales JOIN people ON (buyer = person AND age = 1) OR (person = buyer AND age = 2)",
      "on buyer = person",
    ],
    [
      "a correlated IN takes marks for TRUE and NULL",
      where("units IN (SELECT age FROM people WHERE person = buyer)"),
      /mark join[\s\S]*mark join/,
      ["comparing"],
    ],
  ],
  { optimize: false },
);

check("bucket keys", [
  [
    "scales after grouping",
    "SELECT units / 5 * 5 + 1, count(*) FROM sales GROUP BY 1",
    /aggregate.* units \/ 5(?! \*)/,
  ],
  ["keeps a factor of zero", "SELECT units * 0, count(*) FROM sales GROUP BY 1", /aggregate.* units \* 0/],
  ["keeps doubles", "SELECT price * 0.1, count(*) FROM products GROUP BY 1", /aggregate.* price \* 0.1/],
]);
