-- Every kind of join, with extra conditions, NULL keys, duplicates and empty sides.

use shop

table ticks (symbol STRING, moment INT, bid DOUBLE) {"segmentRows": 3}
"a", 10, 1.5
"a", 20, 2.5
"b", 15, 7
"a", 30, null
null, 10, 9
"b", null, 8

table trades (id INT, symbol STRING, moment INT)
1, "a", 5
2, "a", 20
3, "a", 25
4, "a", 99
5, "b", 15
6, "c", 15
7, null, 15
8, "b", null

table regions (code STRING, manager STRING) {"primaryKey": ["code"], "isDimension": true}
"north", "Ada"
"south", null
"west", "Chen"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team = t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team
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

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.team = t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
null, "legal"
null, "unassigned"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.team = t.team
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
null, "legal"
null, "unassigned"

SELECT s.id, t.title FROM teams t JOIN staff s ON s.team = t.team AND s.pay < t.budget
----
1, "core"
2, "core"
3, "sales"
5, "sales"

SELECT s.id, t.title FROM teams t LEFT JOIN staff s ON s.team = t.team AND s.pay < t.budget
----
1, "core"
2, "core"
3, "sales"
5, "sales"
null, "legal"
null, "sales abroad"
null, "unassigned"

SELECT s.id, t.title FROM teams t RIGHT JOIN staff s ON s.team = t.team AND s.pay < t.budget
----
1, "core"
2, "core"
3, "sales"
4, null
5, "sales"
6, null
7, null
8, null

SELECT s.id, t.title FROM teams t FULL JOIN staff s ON s.team = t.team AND s.pay < t.budget
----
1, "core"
2, "core"
3, "sales"
4, null
5, "sales"
6, null
7, null
8, null
null, "legal"
null, "sales abroad"
null, "unassigned"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team = t.team AND s.remote AND t.budget > 200
----
2, "core"
3, "sales"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND s.remote AND t.budget > 200
----
1, null
2, "core"
3, "sales"
4, null
5, null
6, null
7, null
8, null

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.team = t.team AND s.remote AND t.budget > 200
----
2, "core"
3, "sales"
null, "legal"
null, "sales abroad"
null, "unassigned"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.team = t.team AND s.remote AND t.budget > 200
----
1, null
2, "core"
3, "sales"
4, null
5, null
6, null
7, null
8, null
null, "legal"
null, "sales abroad"
null, "unassigned"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.pay > t.budget + 50
----
1, "sales abroad"
1, "unassigned"
2, "unassigned"
3, "unassigned"
5, "unassigned"
6, "unassigned"
7, "unassigned"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.pay > t.budget + 50
----
1, "sales abroad"
1, "unassigned"
2, "unassigned"
3, "unassigned"
4, null
5, "unassigned"
6, "unassigned"
7, "unassigned"
8, null

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.pay > t.budget + 50
----
1, "sales abroad"
1, "unassigned"
2, "unassigned"
3, "unassigned"
5, "unassigned"
6, "unassigned"
7, "unassigned"
null, "core"
null, "legal"
null, "sales"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.pay > t.budget + 50
----
1, "sales abroad"
1, "unassigned"
2, "unassigned"
3, "unassigned"
4, null
5, "unassigned"
6, "unassigned"
7, "unassigned"
8, null
null, "core"
null, "legal"
null, "sales"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team IS NOT DISTINCT FROM t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
6, "unassigned"
8, "unassigned"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team IS NOT DISTINCT FROM t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
6, "unassigned"
7, null
8, "unassigned"

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.team IS NOT DISTINCT FROM t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
6, "unassigned"
8, "unassigned"
null, "legal"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.team IS NOT DISTINCT FROM t.team
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
6, "unassigned"
7, null
8, "unassigned"
null, "legal"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team = t.team WHERE t.budget IS NULL OR s.id = 1
----
1, "core"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team WHERE t.budget IS NULL OR s.id = 1
----
1, "core"
6, null
7, null
8, null

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.team = t.team WHERE t.budget IS NULL OR s.id = 1
----
1, "core"
null, "legal"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.team = t.team WHERE t.budget IS NULL OR s.id = 1
----
1, "core"
6, null
7, null
8, null
null, "legal"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team = t.team WHERE coalesce(t.budget, 0) < 200 AND s.id > 3
----
4, "sales abroad"
5, "sales abroad"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team WHERE coalesce(t.budget, 0) < 200 AND s.id > 3
----
4, "sales abroad"
5, "sales abroad"
6, null
7, null
8, null

SELECT s.id, t.title FROM staff s RIGHT JOIN teams t ON s.team = t.team WHERE coalesce(t.budget, 0) < 200 AND s.id > 3
----
4, "sales abroad"
5, "sales abroad"

SELECT s.id, t.title FROM staff s FULL JOIN teams t ON s.team = t.team WHERE coalesce(t.budget, 0) < 200 AND s.id > 3
----
4, "sales abroad"
5, "sales abroad"
6, null
7, null
8, null

SELECT t.title, n.id FROM teams t JOIN nothing n ON t.team = n.id
----

SELECT t.title, n.id FROM teams t LEFT JOIN nothing n ON t.team = n.id
----
"core", null
"legal", null
"sales", null
"sales abroad", null
"unassigned", null

SELECT t.title, n.id FROM teams t RIGHT JOIN nothing n ON t.team = n.id
----

SELECT t.title, n.id FROM teams t FULL JOIN nothing n ON t.team = n.id
----
"core", null
"legal", null
"sales", null
"sales abroad", null
"unassigned", null

SELECT t.title, n.id FROM nothing n JOIN teams t ON t.team = n.id
----

SELECT t.title, n.id FROM nothing n LEFT JOIN teams t ON t.team = n.id
----

SELECT t.title, n.id FROM nothing n RIGHT JOIN teams t ON t.team = n.id
----
"core", null
"legal", null
"sales", null
"sales abroad", null
"unassigned", null

SELECT t.title, n.id FROM nothing n FULL JOIN teams t ON t.team = n.id
----
"core", null
"legal", null
"sales", null
"sales abroad", null
"unassigned", null

SELECT count(*), count(s.id), count(t.title) FROM staff s JOIN teams t ON FALSE
----
0, 0, 0

SELECT count(*), count(s.id), count(t.title) FROM staff s LEFT JOIN teams t ON FALSE
----
8, 8, 0

SELECT count(*), count(s.id), count(t.title) FROM staff s RIGHT JOIN teams t ON FALSE
----
5, 0, 5

SELECT count(*), count(s.id), count(t.title) FROM staff s FULL JOIN teams t ON FALSE
----
13, 8, 5

SELECT team, s.team, t.team, id FROM staff s JOIN teams t USING (team) WHERE id IS NULL OR id > 4
----
20, 20, 20, 5
20, 20, 20, 5

SELECT team, s.team, t.team, id FROM staff s LEFT JOIN teams t USING (team) WHERE id IS NULL OR id > 4
----
20, 20, 20, 5
20, 20, 20, 5
40, 40, null, 7
null, null, null, 6
null, null, null, 8

SELECT team, s.team, t.team, id FROM staff s RIGHT JOIN teams t USING (team) WHERE id IS NULL OR id > 4
----
20, 20, 20, 5
20, 20, 20, 5
30, null, 30, null
null, null, null, null

SELECT team, s.team, t.team, id FROM staff s FULL JOIN teams t USING (team) WHERE id IS NULL OR id > 4
----
20, 20, 20, 5
20, 20, 20, 5
30, null, 30, null
40, 40, null, 7
null, null, null, 6
null, null, null, 8
null, null, null, null

SELECT s.id, t.one, t.known FROM staff s JOIN (SELECT team, 1 AS one, coalesce(budget, 0) AS known FROM teams WHERE team
<> 20) AS t ON s.team = t.team
----
1, 1, 1000
2, 1, 1000

SELECT s.id, t.one, t.known FROM staff s LEFT JOIN (SELECT team, 1 AS one, coalesce(budget, 0) AS known FROM teams WHERE
team <> 20) AS t ON s.team = t.team
----
1, 1, 1000
2, 1, 1000
3, null, null
4, null, null
5, null, null
6, null, null
7, null, null
8, null, null

SELECT s.id, t.one, t.known FROM staff s RIGHT JOIN (SELECT team, 1 AS one, coalesce(budget, 0) AS known FROM teams
WHERE team <> 20) AS t ON s.team = t.team
----
1, 1, 1000
2, 1, 1000
null, 1, 0

SELECT s.id, t.one, t.known FROM staff s FULL JOIN (SELECT team, 1 AS one, coalesce(budget, 0) AS known FROM teams WHERE
team <> 20) AS t ON s.team = t.team
----
1, 1, 1000
2, 1, 1000
3, null, null
4, null, null
5, null, null
6, null, null
7, null, null
8, null, null
null, 1, 0

SELECT x.id, s.id, t.title FROM sales x LEFT JOIN staff s ON x.seller = s.id AND x.units > 4 JOIN teams t ON s.team =
t.team
----
1, 2, "core"
2, 2, "core"
5, 3, "sales"
5, 3, "sales abroad"
10, 3, "sales"
10, 3, "sales abroad"

SELECT x.id, s.id, t.title FROM sales x LEFT JOIN staff s ON x.seller = s.id AND x.units > 4 LEFT JOIN teams t ON s.team
= t.team
----
1, 2, "core"
2, 2, "core"
3, null, null
4, null, null
5, 3, "sales"
5, 3, "sales abroad"
6, null, null
7, null, null
8, null, null
9, null, null
10, 3, "sales"
10, 3, "sales abroad"

SELECT x.id, s.id, t.title FROM sales x LEFT JOIN staff s ON x.seller = s.id AND x.units > 4 RIGHT JOIN teams t ON
s.team = t.team
----
1, 2, "core"
2, 2, "core"
5, 3, "sales"
5, 3, "sales abroad"
10, 3, "sales"
10, 3, "sales abroad"
null, null, "legal"
null, null, "unassigned"

SELECT x.id, s.id, t.title FROM sales x LEFT JOIN staff s ON x.seller = s.id AND x.units > 4 FULL JOIN teams t ON s.team
= t.team
----
1, 2, "core"
2, 2, "core"
3, null, null
4, null, null
5, 3, "sales"
5, 3, "sales abroad"
6, null, null
7, null, null
8, null, null
9, null, null
10, 3, "sales"
10, 3, "sales abroad"
null, null, "legal"
null, null, "unassigned"

SELECT count(*) FROM staff CROSS JOIN teams, sales
----
400

SELECT count(*) FROM staff, nothing
----
0

-- duckdb: SELECT team, id, name, boss, pay, hired, remote, title, budget FROM staff NATURAL JOIN teams WHERE id < 4
SELECT * FROM staff NATURAL JOIN teams WHERE id < 4
----
10, 1, "Ada", null, 300.5, "2019-03-31 09:00:00.0", false, "core", 1000
10, 2, "Björn", 1, 200, "2020-02-29 23:59:59.999", true, "core", 1000
20, 3, "Chen", 1, 200, "2020-12-31 00:00:00.0", true, "sales", 400
20, 3, "Chen", 1, 200, "2020-12-31 00:00:00.0", true, "sales abroad", 150

SELECT a.id, b.id FROM staff a JOIN staff b ON a.name = b.name AND a.hired = b.hired
----
1, 1
1, 8
2, 2
3, 3
4, 4
7, 7
8, 1
8, 8

SELECT a.id, b.id FROM staff a JOIN staff b ON a.remote = b.remote AND a.pay = b.pay AND a.id <> b.id
----
2, 3
3, 2

SELECT s.id, t.title FROM staff s JOIN teams t ON s.id * 10 = t.team + 10
----
2, "core"
3, "sales"
3, "sales abroad"
4, "legal"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.pay * 2 = t.budget
----
2, "sales"
3, "sales"
7, "sales"

SELECT s.id, t.title FROM staff s JOIN teams t ON s.team = t.team OR s.pay < t.budget - 900
----
1, "core"
2, "core"
3, "sales"
3, "sales abroad"
4, "sales"
4, "sales abroad"
5, "sales"
5, "sales abroad"
8, "core"

SELECT s.id, t.title FROM staff s, teams t WHERE (s.team = t.team AND s.id = 1) OR (s.team = t.team AND t.budget = 150)
----
1, "core"
3, "sales abroad"
4, "sales abroad"
5, "sales abroad"

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team WHERE t.title IS NULL
----
6, null
7, null
8, null

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND s.team = 10
----
1, "core"
2, "core"
3, null
4, null
5, null
6, null
7, null
8, null

SELECT s.id FROM staff s LEFT JOIN teams t ON s.team = t.team
----
1
2
3
3
4
4
5
5
6
7
8

SELECT e.id, b.id, g.id FROM staff e, staff g, staff b WHERE e.boss = b.id AND b.boss = g.id
----
4, 3, 1
5, 3, 1
6, 2, 1
7, 2, 1

SELECT t.title, x.id FROM teams t LEFT JOIN (staff s JOIN sales x ON x.seller = s.id AND x.units > 5) ON s.team = t.team
----
"core", null
"legal", null
"sales", 5
"sales", 10
"sales abroad", 5
"sales abroad", 10
"unassigned", null

SELECT t.title, count(*), count(s.id), sum(s.pay), sum(t.budget) FROM teams t LEFT JOIN staff s ON s.team = t.team
GROUP BY t.title
----
"core", 2, 2, 500.5, 2000
"legal", 1, 0, null, null
"sales", 3, 3, 350.25, 1200
"sales abroad", 3, 3, 350.25, 450
"unassigned", 1, 0, null, 0

SELECT s.team, count(*), sum(s.pay), count(DISTINCT s.id) FROM staff s JOIN sales x ON x.seller = s.id GROUP BY s.team
----
10, 3, 600, 1
20, 5, 900.5, 2

SELECT team, count(*) FROM staff FULL JOIN teams USING (team) FULL JOIN (SELECT id * 10 AS team FROM sales WHERE id < 6)
AS x USING (team) GROUP BY team
----
10, 2
20, 6
30, 1
40, 1
50, 1
null, 3

-- duckdb: SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k ON t.symbol = k.symbol AND t.moment >= k.moment
SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k MATCH_CONDITION (t.moment >= k.moment) ON t.symbol =
k.symbol
----
2, 20, 2.5
3, 20, 2.5
4, 30, null
5, 15, 7

-- duckdb: SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k ON t.symbol = k.symbol AND t.moment > k.moment
SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k MATCH_CONDITION (t.moment > k.moment) ON t.symbol =
k.symbol
----
2, 10, 1.5
3, 20, 2.5
4, 30, null

-- duckdb: SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k ON t.symbol = k.symbol AND t.moment <= k.moment
SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k MATCH_CONDITION (t.moment <= k.moment) ON t.symbol =
k.symbol
----
1, 10, 1.5
2, 20, 2.5
3, 30, null
5, 15, 7

-- duckdb: SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k ON t.symbol = k.symbol AND t.moment < k.moment
SELECT t.id, k.moment, k.bid FROM trades t ASOF JOIN ticks k MATCH_CONDITION (t.moment < k.moment) ON t.symbol =
k.symbol
----
1, 10, 1.5
2, 30, null
3, 30, null

-- duckdb: SELECT t.id, k.moment FROM trades t ASOF LEFT JOIN ticks k ON t.symbol = k.symbol AND k.moment <= t.moment
SELECT t.id, k.moment FROM trades t LEFT ASOF JOIN ticks k MATCH_CONDITION (k.moment <= t.moment) ON t.symbol = k.symbol
----
1, null
2, 20
3, 20
4, 30
5, 15
6, null
7, null
8, null

-- The filter applies to the closest row; it does not choose another.
-- by hand
SELECT t.id FROM trades t ASOF JOIN ticks k MATCH_CONDITION (t.moment >= k.moment) ON t.symbol = k.symbol WHERE k.bid <
2
----

SELECT /*+ joinOptions(join_strategy='lookup') */ x.id, r.manager FROM sales x LEFT JOIN regions r ON x.region = r.code
----
1, "Ada"
2, "Ada"
3, null
4, null
5, null
6, "Ada"
7, null
8, null
9, null
10, "Ada"

-- sse
-- duckdb: SELECT id, manager FROM sales JOIN regions ON region = code WHERE region = 'north'
SELECT id, lookUp('regions', 'manager', 'code', region) FROM sales WHERE region = 'north'
----
1, "Ada"
2, "Ada"
6, "Ada"
10, "Ada"

-- A hint that does not hold changes no answer.
SELECT /*+ joinOptions(is_colocated_by_join_keys='true'), aggOptions(is_partitioned_by_group_by_keys='true') */ s.team,
count(*) FROM staff s JOIN teams t ON s.team = t.team GROUP BY s.team
----
10, 2
20, 6

-- The padding of an anti join stands for a column that its right side only renames.
SELECT mark, count(*) FROM staff s LEFT JOIN (SELECT coalesce(id, id) AS mark, id + 2 AS next FROM trades) t ON s.id = t.next
WHERE mark IS NULL GROUP BY mark
----
null, 2
