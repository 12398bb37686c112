-- GROUPING SETS, ROLLUP and CUBE.

use shop

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY ROLLUP
(region, seller)
----
"east", 5, 0, 0, 1, 2
"east", null, 0, 1, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"north", null, 0, 1, 4, 20
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
"south", null, 0, 1, 3, 11
null, 3, 0, 0, 1, 7
null, null, 0, 0, 1, 3
null, null, 0, 1, 2, 10
null, null, 1, 3, 10, 43

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY CUBE
(region, seller)
----
"east", 5, 0, 0, 1, 2
"east", null, 0, 1, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"north", null, 0, 1, 4, 20
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
"south", null, 0, 1, 3, 11
null, 2, 1, 2, 3, 11
null, 3, 0, 0, 1, 7
null, 3, 1, 2, 3, 15
null, 5, 1, 2, 2, 4
null, 9, 1, 2, 1, 10
null, null, 0, 0, 1, 3
null, null, 0, 1, 2, 10
null, null, 1, 2, 1, 3
null, null, 1, 3, 10, 43

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY GROUPING
SETS ((region), (seller))
----
"east", null, 0, 1, 1, 2
"north", null, 0, 1, 4, 20
"south", null, 0, 1, 3, 11
null, 2, 1, 2, 3, 11
null, 3, 1, 2, 3, 15
null, 5, 1, 2, 2, 4
null, 9, 1, 2, 1, 10
null, null, 0, 1, 2, 10
null, null, 1, 2, 1, 3

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY GROUPING
SETS ((region, seller), (), ())
----
"east", 5, 0, 0, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
null, 3, 0, 0, 1, 7
null, null, 0, 0, 1, 3
null, null, 1, 3, 10, 43
null, null, 1, 3, 10, 43

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY region,
ROLLUP (seller)
----
"east", 5, 0, 0, 1, 2
"east", null, 0, 1, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"north", null, 0, 1, 4, 20
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
"south", null, 0, 1, 3, 11
null, 3, 0, 0, 1, 7
null, null, 0, 0, 1, 3
null, null, 0, 1, 2, 10

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY ROLLUP
((region, seller))
----
"east", 5, 0, 0, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
null, 3, 0, 0, 1, 7
null, null, 0, 0, 1, 3
null, null, 1, 3, 10, 43

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY GROUPING
SETS (ROLLUP (region), CUBE (seller))
----
"east", null, 0, 1, 1, 2
"north", null, 0, 1, 4, 20
"south", null, 0, 1, 3, 11
null, 2, 1, 2, 3, 11
null, 3, 1, 2, 3, 15
null, 5, 1, 2, 2, 4
null, 9, 1, 2, 1, 10
null, null, 0, 1, 2, 10
null, null, 1, 2, 1, 3
null, null, 1, 3, 10, 43
null, null, 1, 3, 10, 43

SELECT region, seller, grouping(region), grouping(region, seller), count(*), sum(units) FROM sales GROUP BY region,
seller
----
"east", 5, 0, 0, 1, 2
"north", 2, 0, 0, 2, 10
"north", 3, 0, 0, 1, 8
"north", 5, 0, 0, 1, 2
"south", 2, 0, 0, 1, 1
"south", 3, 0, 0, 1, null
"south", 9, 0, 0, 1, 10
null, 3, 0, 0, 1, 7
null, null, 0, 0, 1, 3

SELECT name, count(*), sum(pay) FROM nothing GROUP BY ROLLUP (name)
----
null, 0, null

SELECT count(*) FROM sales GROUP BY ()
----
10

SELECT region, grouping_id(seller, region), max(id) FROM sales GROUP BY CUBE (region, seller) HAVING grouping(seller) =
1
----
"east", 2, 7
"north", 2, 10
"south", 2, 8
null, 2, 9
null, 3, 10

-- An aggregate sees the column's values even where its key is rolled up.
SELECT units, sum(units), count(DISTINCT units), avg(units) FILTER (WHERE id > 3) FROM sales GROUP BY ROLLUP (units)
----
1, 1, 1, null
2, 4, 1, 2
3, 3, 1, 3
5, 10, 1, null
7, 7, 1, 7
8, 8, 1, 8
10, 10, 1, 10
null, 43, 7, 5.333333333333333
null, null, 0, null

-- duckdb: SELECT region, count(DISTINCT seller), max(id) FROM sales GROUP BY ROLLUP (region)
SELECT region, count(DISTINCT seller), percentile(id, 100) FROM sales GROUP BY ROLLUP (region)
----
"east", 1, 7
"north", 3, 10
"south", 3, 8
null, 1, 9
null, 4, 10

SELECT coalesce(upper(region), 'none'), id % 2, count(*) FROM sales GROUP BY CUBE (upper(region), id % 2)
----
"EAST", 1, 1
"EAST", null, 1
"NORTH", 0, 3
"NORTH", 1, 1
"NORTH", null, 4
"SOUTH", 0, 2
"SOUTH", 1, 1
"SOUTH", null, 3
"none", 0, 5
"none", 1, 2
"none", 1, 5
"none", null, 2
"none", null, 10

-- A filter on a key may not move below the totals.
SELECT * FROM (SELECT region, count(*) AS n FROM sales GROUP BY ROLLUP (region)) AS t WHERE region IS NULL
----
null, 2
null, 10

SELECT id, count(*) FROM sales GROUP BY ROLLUP (id) HAVING id IS NULL OR id > 9
----
10, 1
null, 10

SELECT region, sum(units), rank() OVER (PARTITION BY grouping(region) ORDER BY sum(units) DESC) FROM sales GROUP BY
ROLLUP (region) ORDER BY grouping(region), region
----
"east", 2, 4
"north", 20, 1
"south", 11, 2
null, 10, 3
null, 43, 1

SELECT t.title, s.remote, sum(s.pay) FROM staff s JOIN teams t ON s.team = t.team GROUP BY ROLLUP (t.title, s.remote)
----
"core", false, 300.5
"core", true, 200
"core", null, 500.5
"sales", false, 150.25
"sales", true, 200
"sales", null, 350.25
"sales", null, null
"sales abroad", false, 150.25
"sales abroad", true, 200
"sales abroad", null, 350.25
"sales abroad", null, null
null, null, 1201

-- sse
SELECT region, seller, grouping(region, seller), sum(units) FROM sales GROUP BY ROLLUP (region, seller) LIMIT 100
----
"east", 5, 0, 2
"east", null, 1, 2
"north", 2, 0, 10
"north", 3, 0, 8
"north", 5, 0, 2
"north", null, 1, 20
"south", 2, 0, 1
"south", 3, 0, null
"south", 9, 0, 10
"south", null, 1, 11
null, 3, 0, 7
null, null, 0, 3
null, null, 1, 10
null, null, 3, 43

-- A correlated ROLLUP has a total even where it has no rows, as in PostgreSQL.
-- duckdb: SELECT id, (SELECT count(*) FROM sales WHERE seller = s.id) FROM staff s
SELECT id, n FROM staff s, LATERAL (SELECT count(*) AS n FROM sales WHERE seller = s.id GROUP BY ROLLUP (region)
HAVING GROUPING(region) = 1) AS total
----
1, 0
2, 3
3, 3
4, 0
5, 2
6, 0
7, 0
8, 0
