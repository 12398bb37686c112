-- What a name means in each clause, and the shorthands that the binder writes out.

use shop

SELECT id + 1 AS next, next * 2 AS twice FROM staff WHERE twice > 14
----
8, 16
9, 18

SELECT team, sum(pay) AS total FROM staff GROUP BY team HAVING total > 150 ORDER BY -total
----
10, 500.5
20, 350.25
40, 200

-- duckdb: SELECT team, sum(pay) FROM staff GROUP BY team HAVING sum(pay) > 300
SELECT team, sum(pay) AS pay FROM staff GROUP BY team HAVING pay > 300
----
10, 500.5
20, 350.25

-- duckdb: SELECT id % 2, count(*) FROM staff GROUP BY 1
SELECT id % 2 AS id, count(*) FROM staff GROUP BY id
----
0, 4
1, 4

SELECT UPPER(s.name) || '!', count(*) FROM staff s GROUP BY upper(name)
----
"!", 1
"ADA!", 2
"BJÖRN!", 1
"CHEN!", 1
"DARA OF THE VERY LONG NAME!", 1
"DARA OF THE VERY LONG NIGHT!", 1
null, 1

SELECT team + 1 AS next, 'all', count(*), max(pay) + 1 FROM staff GROUP BY ALL
----
11, "all", 2, 301.5
21, "all", 3, 201
41, "all", 1, 201
null, "all", 2, 101

SELECT team AS squad, squad + 1, sum(pay) AS total, total + 1 FROM staff GROUP BY ALL
----
10, 11, 500.5, 501.5
20, 21, 350.25, 351.25
40, 41, 200, 201
null, null, 50, 51

SELECT DISTINCT team FROM staff ORDER BY -team
----
40
20
10
null

SELECT DISTINCT ON (team) team, id FROM staff ORDER BY team, pay DESC NULLS LAST, id
----
10, 1
20, 3
40, 7
null, 6

SELECT team, id FROM staff ORDER BY ALL LIMIT 3
----
10, 1
10, 2
20, 3

SELECT * EXCLUDE (hired, remote, name) FROM staff WHERE id < 3
----
1, 10, null, 300.5
2, 10, 1, 200

-- names: team, title, budget, team0, title0, budget0
SELECT * FROM teams a JOIN teams b ON a.budget = b.budget + 250
----
20, "sales", 400, 20, "sales abroad", 150

SELECT team, s.team, t.team, id FROM staff s FULL JOIN teams t USING (team)
----
10, 10, 10, 1
10, 10, 10, 2
20, 20, 20, 3
20, 20, 20, 3
20, 20, 20, 4
20, 20, 20, 4
20, 20, 20, 5
20, 20, 20, 5
30, null, 30, null
40, 40, null, 7
null, null, null, 6
null, null, null, 8
null, null, null, null

SELECT * FROM (SELECT team, id FROM staff) NATURAL RIGHT JOIN teams
----
10, 1, "core", 1000
10, 2, "core", 1000
20, 3, "sales", 400
20, 3, "sales abroad", 150
20, 4, "sales", 400
20, 4, "sales abroad", 150
20, 5, "sales", 400
20, 5, "sales abroad", 150
30, null, "legal", null
null, null, "unassigned", 0

SELECT id FROM staff s SEMI JOIN teams t ON s.team = t.team
----
1
2
3
4
5

SELECT id FROM staff s ANTI JOIN teams t USING (team)
----
6
7
8

SELECT s.id, x.id FROM staff s, teams t JOIN sales x ON x.seller = s.id AND t.team = 30 WHERE x.units > 5
----
3, 5
3, 10

-- A subquery in a branch that no row reaches cannot fail.
-- by hand
SELECT id, CASE WHEN id <= 2 THEN (SELECT title FROM teams t WHERE t.team = s.team) END FROM staff s WHERE id < 5
----
1, "core"
2, "core"
3, null
4, null

-- by hand
SELECT coalesce(id, (SELECT id FROM sales)) FROM staff WHERE id = 1
----
1

-- error: execution | row
SELECT CASE WHEN id = 3 THEN (SELECT title FROM teams t WHERE t.team = s.team) END FROM staff s

SELECT team FROM staff s GROUP BY team HAVING EXISTS (SELECT 1 FROM teams t WHERE t.budget > sum(s.pay) * 2)
----
20
40
null

SELECT team, (SELECT max(budget) FROM teams t WHERE t.team = s.team), count(*) FROM staff s GROUP BY ROLLUP (team)
----
10, 1000, 2
20, 400, 3
40, null, 1
null, null, 2
null, null, 8

SELECT sum((SELECT count(*) FROM sales WHERE seller = s.id)) FROM staff s
----
8

SELECT (SELECT count(*) FROM sales WHERE seller = s.id) AS sold, count(*) FROM staff s GROUP BY sold
----
0, 5
2, 1
3, 2

SELECT id, rank() OVER (ORDER BY id) IN (SELECT units FROM sales),
  sum((SELECT count(*) FROM sales WHERE seller = s.id)) OVER (ORDER BY id) FROM staff s
----
1, true, 0
2, true, 3
3, true, 6
4, null, 6
5, true, 8
6, null, 8
7, true, 8
8, true, 8

SELECT id, (WITH own AS (SELECT units FROM sales WHERE seller = s.id), big AS (SELECT * FROM own WHERE units > 1)
  SELECT count(*) FROM own a, big b) FROM staff s
----
1, 0
2, 6
3, 6
4, 0
5, 4
6, 0
7, 0
8, 0

-- duckdb: SELECT s.id, t.title FROM staff s LEFT JOIN (SELECT * FROM teams WHERE team IN (SELECT team FROM staff
-- duckdb: WHERE remote)) t ON s.team = t.team
SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND t.team IN (SELECT team FROM staff WHERE remote)
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
6, null
7, null
8, null

-- duckdb: SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND s.id IN (2, 3, 5, 9)
SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND s.id IN (SELECT seller FROM sales)
----
1, null
2, "core"
3, "sales"
3, "sales abroad"
4, null
5, "sales"
5, "sales abroad"
6, null
7, null
8, null

-- duckdb: SELECT s.id, m.title FROM staff s LEFT JOIN (SELECT DISTINCT x.seller, t.title FROM sales x JOIN teams t
-- duckdb: ON x.units * 10 = t.team) m ON m.seller = s.id
SELECT s.id, t.title FROM staff s LEFT JOIN teams t
  ON EXISTS (SELECT 1 FROM sales x WHERE x.seller = s.id AND x.units * 10 = t.team)
----
1, null
2, "core"
3, null
4, null
5, "sales"
5, "sales abroad"
6, null
7, null
8, null

-- duckdb: SELECT id FROM staff WHERE team = 20 AND boss = 3
SELECT id FROM staff WHERE (team, boss) = (SELECT team, boss FROM staff WHERE id = 4)
----
4
5

SELECT id FROM staff WHERE id = ANY ([1, 3]) OR id > ALL ([6, 7])
----
1
3
8

-- duckdb: SELECT id FROM staff WHERE id BETWEEN 2 AND 4
SELECT id FROM staff WHERE id BETWEEN SYMMETRIC 4 AND 2
----
2
3
4

SELECT id, v.n FROM staff s, LATERAL (VALUES (s.id), (s.boss)) v(n) WHERE id < 3
----
1, 1
1, null
2, 1
2, 2

SELECT hired + INTERVAL '1 month 2 days', hired - INTERVAL (id) HOUR, hired + 2 * INTERVAL '1.5 hours' FROM staff
----
"1970-02-02 23:00:00.0", "1969-12-31 17:00:00.0", "1970-01-01 02:00:00.0"
"2019-05-02 09:00:00.0", "2019-03-31 01:00:00.0", "2019-03-31 12:00:00.0"
"2019-05-02 09:00:00.0", "2019-03-31 08:00:00.0", "2019-03-31 12:00:00.0"
"2020-03-31 23:59:59.999", "2020-02-29 21:59:59.999", "2020-03-01 02:59:59.999"
"2021-02-02 00:00:00.0", "2020-12-30 21:00:00.0", "2020-12-31 03:00:00.0"
"2021-02-05 12:30:00.0", "2021-01-03 08:30:00.0", "2021-01-03 15:30:00.0"
"2024-08-06 04:05:06.07", "2024-07-03 21:05:06.07", "2024-07-04 07:05:06.07"
null, null, null

-- duckdb: SELECT date_trunc('day', hired), date_trunc('day', hired - INTERVAL 1 MILLISECOND) + INTERVAL 1 DAY FROM staff
SELECT floor(hired TO DAY), ceil(hired TO DAY) FROM staff
----
"1969-12-31 00:00:00.0", "1970-01-01 00:00:00.0"
"2019-03-31 00:00:00.0", "2019-04-01 00:00:00.0"
"2019-03-31 00:00:00.0", "2019-04-01 00:00:00.0"
"2020-02-29 00:00:00.0", "2020-03-01 00:00:00.0"
"2020-12-31 00:00:00.0", "2020-12-31 00:00:00.0"
"2021-01-03 00:00:00.0", "2021-01-04 00:00:00.0"
"2024-07-04 00:00:00.0", "2024-07-05 00:00:00.0"
null, null

SELECT count(*), sum(pay), count(DISTINCT name) FROM nothing GROUP BY GROUPING SETS ((), (id), ())
----
0, null, 0
0, null, 0

-- sse
-- duckdb: SELECT id FROM staff WHERE id IN (SELECT seller FROM sales WHERE units > 2)
SELECT id FROM staff WHERE IN_SUBQUERY(id, 'SELECT ID_SET(seller) FROM sales WHERE units > 2') = 1
----
2
3

-- sse
-- names: count(*) FILTER(WHERE (id > '2' AND (team IS NOT NULL OR name NOT IN ('Ada'))))
SELECT count(*) FILTER (WHERE id > 2 AND (team IS NOT NULL OR name NOT IN ('Ada'))) FROM staff
----
4

-- types: INT, LONG, DOUBLE
-- duckdb: SELECT id, id, pay FROM staff
SELECT CAST(id AS DECIMAL(10, 0)), CAST(id AS DECIMAL(18, 0)), CAST(pay AS DECIMAL(10, 2)) FROM staff
----
1, 1, 300.5
2, 2, 200
3, 3, 200
4, 4, null
5, 5, 150.25
6, 6, 100
7, 7, 200
8, 8, -50

-- sse
-- names: times(id,'-1'), plus(id,'0.5'), 'A'
-- by hand
SELECT id * (0 - 1), id + 1 / 2, upper('a') FROM staff WHERE id = 1
----
-1, 1.5, "A"

-- sse
-- error: syntax | only supported by the multi-stage query engine
SELECT rank() OVER (ORDER BY id) FROM staff

-- error: validation | abc
SELECT id FROM staff WHERE id = 'abc'

SELECT n, 2 * n ^ 2 FROM generate_series(1, 7, 3) AS s(n)
----
1, 2
4, 32
7, 98

SELECT id, generate_series FROM staff, generate_series(7, id)
----
7, 7
8, 7
8, 8

-- duckdb: SELECT (DATE '2024-03-01' - 2 + 1)::TIMESTAMP, DATE '2024-03-01' - DATE '2024-02-01', TIMESTAMP '2024-01-01'
SELECT DATE '2024-03-01' - 2 + 1, DATE '2024-03-01' - DATE '2024-02-01', TIMESTAMP WITH TIME ZONE '2024-01-01T02:00:00+02:00'
----
"2024-02-29 00:00:00.0", 29, "2024-01-01 00:00:00.0"

table tagged (id INT, tags STRING ARRAY)
1, ["a", "b"]
2, ["a"]
3, []

-- The total counts each row once.
-- sse
-- by hand
SELECT tags, grouping(tags), count(*) FROM tagged GROUP BY ROLLUP (tags)
----
"a", 0, 2
"b", 0, 1
null, 0, 1
null, 1, 3

-- by hand
SET enableNullHandling = false; SELECT tags FROM tagged WHERE id = 3
----
["null"]
