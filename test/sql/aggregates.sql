-- GROUP BY, HAVING, FILTER, DISTINCT and the aggregate functions.

use shop

-- types: LONG, LONG, LONG, DOUBLE, DOUBLE, INT, STRING
SELECT count(*), count(pay), sum(id), sum(pay), avg(id), min(id), max(name) FROM staff
----
8, 7, 36, 1100.75, 4.5, 1, "Dara of the very long night"

SELECT count(*), count(pay), sum(id), avg(pay), min(name), max(pay), count(DISTINCT name) FROM nothing
----
0, 0, null, null, null, null, 0

SELECT count(*), count(pay), sum(id), avg(pay), min(name), max(pay), count(DISTINCT name) FROM nothing GROUP BY name
----

SELECT count(*), count(pay), sum(id), avg(pay), min(name), max(pay), count(DISTINCT name) FROM staff WHERE id > 99
----
0, 0, null, null, null, null, 0

SELECT count(*), count(pay), sum(id), avg(pay), min(name), max(pay), count(DISTINCT name) FROM staff WHERE 1 = 0
----
0, 0, null, null, null, null, 0

SELECT count(*), count(pay), sum(id), avg(pay), min(name), max(pay), count(DISTINCT name) FROM staff WHERE id = 4
----
1, 0, 4, null, "Dara of the very long name", null, 1

SELECT team, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY team
----
10, 2, 2, 500.5, "Ada", 2
20, 3, 2, 350.25, "Chen", 5
40, 1, 1, 200, "", 7
null, 2, 2, 50, "Ada", 8

SELECT name, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY name
----
"", 1, 1, 200, "", 7
"Ada", 2, 2, 250.5, "Ada", 8
"Björn", 1, 1, 200, "Björn", 2
"Chen", 1, 1, 200, "Chen", 3
"Dara of the very long name", 1, 0, null, "Dara of the very long name", 4
"Dara of the very long night", 1, 1, 150.25, "Dara of the very long night", 5
null, 1, 1, 100, null, 6

SELECT remote, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY remote
----
false, 3, 3, 650.75, "", 7
true, 3, 3, 500, "Björn", 6
null, 2, 1, -50, "Ada", 8

SELECT pay, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY pay
----
-50, 1, 1, -50, "Ada", 8
100, 1, 1, 100, null, 6
150.25, 1, 1, 150.25, "Dara of the very long night", 5
200, 3, 3, 600, "", 7
300.5, 1, 1, 300.5, "Ada", 1
null, 1, 0, null, "Dara of the very long name", 4

SELECT hired, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY hired
----
"1969-12-31 23:00:00.0", 1, 1, 100, null, 6
"2019-03-31 09:00:00.0", 2, 2, 250.5, "Ada", 8
"2020-02-29 23:59:59.999", 1, 1, 200, "Björn", 2
"2020-12-31 00:00:00.0", 1, 1, 200, "Chen", 3
"2021-01-03 12:30:00.0", 1, 0, null, "Dara of the very long name", 4
"2024-07-04 04:05:06.07", 1, 1, 200, "", 7
null, 1, 1, 150.25, "Dara of the very long night", 5

SELECT team, remote, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY team, remote
----
10, false, 1, 1, 300.5, "Ada", 1
10, true, 1, 1, 200, "Björn", 2
20, false, 1, 1, 150.25, "Dara of the very long night", 5
20, true, 1, 1, 200, "Chen", 3
20, null, 1, 0, null, "Dara of the very long name", 4
40, false, 1, 1, 200, "", 7
null, true, 1, 1, 100, null, 6
null, null, 1, 1, -50, "Ada", 8

SELECT id % 2, name IS NULL, count(*), count(pay), sum(pay), min(name), max(id) FROM staff GROUP BY id % 2, name IS NULL
----
0, false, 3, 2, 150, "Ada", 8
0, true, 1, 1, 100, null, 6
1, false, 4, 4, 850.75, "", 7

SELECT count(*), sum(1), max('x'), count(NULL), sum(id + 1), sum(2 * team) FROM staff
----
8, 8, "x", 0, 44, 240

SELECT count(*)
----
1

SELECT 'all', count(*) FROM nothing GROUP BY 1
----

SELECT team FROM staff GROUP BY team, team
----
10
20
40
null

SELECT team / 20 AS half, sum(pay) / count(*) + 1 FROM staff GROUP BY half
----
0, 251.25
1, 117.75
2, 201
null, 26

SELECT (team + 1) * 2, max(id) - min(id) FROM staff GROUP BY team + 1
----
22, 1
42, 2
82, 0
null, 2

SELECT region, units > 4, sum(price) FROM sales GROUP BY ALL
----
"east", false, -3.5
"north", false, null
"north", true, 75.53
"south", false, 100
"south", true, 12.25
"south", null, 0.1
null, false, 1
null, true, 0.2

SELECT team, count(*) AS n FROM staff GROUP BY team HAVING count(*) > 1
----
10, 2
20, 3
null, 2

SELECT team, count(*) AS n FROM staff GROUP BY team HAVING n = 2
----
10, 2
null, 2

SELECT team, count(*) AS n FROM staff GROUP BY team HAVING max(pay) > 250 OR team IS NULL
----
10, 2
null, 2

SELECT team, count(*) AS n FROM staff GROUP BY team HAVING team > 10 AND min(id) < 5
----
20, 3

SELECT count(*) FROM staff HAVING count(*) > 100
----

SELECT 1 FROM nothing HAVING count(*) = 0
----
1

SELECT n FROM (SELECT count(*) AS n FROM staff) AS t WHERE 1 = 0
----

SELECT 1 FROM (SELECT count(*) FROM nothing) AS t
----
1

SELECT n, count(*) FROM (SELECT count(*) AS n FROM sales GROUP BY seller) AS t GROUP BY n
----
1, 2
2, 1
3, 2

SELECT DISTINCT count(*) FROM sales GROUP BY region
----
1
2
3
4

SELECT region, count(*) FILTER (WHERE units > 4), sum(units) FILTER (WHERE seller = 2), avg(units) FILTER (WHERE price >
5), min(id) FILTER (WHERE FALSE) FROM sales GROUP BY region
----
"east", 0, null, null, null
"north", 3, 10, 6, null
"south", 1, 1, 5.5, null
null, 1, null, null, null

SELECT count(*) FILTER (WHERE remote), max(name) FILTER (WHERE NOT remote) FROM staff
----
3, "Dara of the very long night"

-- duckdb: SELECT sum(100 / (id - 3)) FROM staff WHERE id <> 3
SELECT sum(100 / (id - 3)) FILTER (WHERE id <> 3) FROM staff
----
78

SELECT count(DISTINCT units), sum(DISTINCT units), avg(DISTINCT units), max(DISTINCT units), sum(DISTINCT price),
count(*) FROM sales
----
7, 36, 5.142857142857143, 10, 175.59, 10

SELECT region, count(DISTINCT seller), sum(DISTINCT units), count(DISTINCT units) FILTER (WHERE id > 2), sum(units) FROM
sales GROUP BY region
----
"east", 1, 2, 1, 2
"north", 3, 15, 2, 20
"south", 3, 11, 2, 11
null, 1, 10, 2, 10

SELECT region, count(DISTINCT units) FILTER (WHERE id > 8) FROM sales GROUP BY region
----
"east", 0
"north", 1
"south", 0
null, 1

SELECT region, count(DISTINCT region), count(DISTINCT 1) FROM sales GROUP BY region
----
"east", 1, 1
"north", 1, 1
"south", 1, 1
null, 0, 1

-- duckdb: SELECT count(DISTINCT (seller, region)) FROM sales WHERE seller IS NOT NULL AND region IS NOT NULL
SELECT count(DISTINCT seller, region) FROM sales
----
7

SELECT team, bool_and(remote), bool_or(remote) FROM staff GROUP BY team
----
10, false, true
20, false, true
40, false, false
null, true, true

SELECT region, var_pop(units), var_samp(units), stddev_pop(units), stddev_samp(units), covar_pop(units, id),
covar_samp(units, id) FROM sales WHERE region <> 'east' GROUP BY region
----
"north", 4.5, 6, 2.1213203435596424, 2.449489742783178, 3, 4
"south", 20.25, 40.5, 4.5, 6.363961030678928, 11.25, 22.5

-- tolerance: 0.000001
SELECT var_pop(DISTINCT units), stddev_pop(units + 1e9) FROM sales
----
9.551020408163266, 2.897423294988058

-- by hand
SELECT var_pop(pay), percentile(pay, 50), mode(id), bool_and(id > 0) FROM nothing
----
null, null, null, null

-- by hand
SELECT percentile(units, 0), percentile(units, 50), percentile(units, 75), percentile(units, 100), minMaxRange(units)
FROM sales
----
1, 5, 7, 10, 9

-- by hand
SELECT mode(units), distinctSum(units), distinctCount(region), distinctCountHLL(region), distinctCountBitmap(units) FROM
sales
----
2, 36, 3, 3, 7

-- duckdb: SELECT region, arg_min(units, id), arg_max(units, id) FROM sales GROUP BY region
SELECT region, firstWithTime(units, id, 'INT'), lastWithTime(units, id, 'INT') FROM sales GROUP BY region
----
"east", 2, 2
"north", 5, 8
"south", 1, 10
null, 7, 3

SELECT team, any_value(team + 1) FROM staff GROUP BY team
----
10, 11
20, 21
40, 41
null, null

-- duckdb: SELECT seller, string_agg(region, '+' ORDER BY id DESC) FROM sales GROUP BY seller
SELECT seller, listAgg(region, '+') WITHIN GROUP (ORDER BY id DESC) FROM sales GROUP BY seller
----
2, "south+north+north"
3, "north+south"
5, "east+north"
9, "south"
null, null

-- by hand
SELECT listAgg(DISTINCT region, ',') WITHIN GROUP (ORDER BY region) FROM sales
----
"east,north,south"

-- by hand
SELECT arraySortInt(arrayAgg(units, 'INT')), arraySortInt(arrayAgg(units, 'INT', true)) FROM sales WHERE seller = 2
----
[1, 5, 5], [1, 5]

-- by hand
SELECT histogram(units, 0, 10, 2), histogram(units, ARRAY[1, 3, 8]) FROM sales
----
[4, 5], [3, 5]
