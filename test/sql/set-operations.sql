-- UNION, INTERSECT and EXCEPT, with and without ALL.

use shop

SELECT team FROM staff UNION SELECT team FROM teams
----
10
20
30
40
null

SELECT team FROM staff UNION ALL SELECT team FROM teams
----
10
10
10
20
20
20
20
20
30
40
null
null
null

SELECT team FROM staff INTERSECT SELECT team FROM teams
----
10
20
null

SELECT team FROM staff INTERSECT ALL SELECT team FROM teams
----
10
20
20
null

SELECT team FROM staff EXCEPT SELECT team FROM teams
----
40

SELECT team FROM staff EXCEPT ALL SELECT team FROM teams
----
10
20
40
null

SELECT region, seller FROM sales UNION SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"east", 5
"north", 2
"north", 3
"north", 5
"south", 2
"south", 3
"south", 9
null, 3
null, null

SELECT region, seller FROM sales UNION ALL SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"east", 5
"north", 2
"north", 2
"north", 2
"north", 3
"north", 5
"south", 2
"south", 3
"south", 9
null, 3
null, 3
null, null
null, null

SELECT region, seller FROM sales INTERSECT SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"north", 2
null, 3
null, null

SELECT region, seller FROM sales INTERSECT ALL SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"north", 2
null, 3
null, null

SELECT region, seller FROM sales EXCEPT SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"east", 5
"north", 3
"north", 5
"south", 2
"south", 3
"south", 9

SELECT region, seller FROM sales EXCEPT ALL SELECT region, seller FROM sales WHERE id IN (1, 5, 9)
----
"east", 5
"north", 2
"north", 3
"north", 5
"south", 2
"south", 3
"south", 9

SELECT name FROM nothing UNION SELECT title FROM teams
----
"core"
"legal"
"sales"
"sales abroad"
"unassigned"

SELECT name FROM nothing UNION ALL SELECT title FROM teams
----
"core"
"legal"
"sales"
"sales abroad"
"unassigned"

SELECT name FROM nothing INTERSECT SELECT title FROM teams
----

SELECT name FROM nothing INTERSECT ALL SELECT title FROM teams
----

SELECT name FROM nothing EXCEPT SELECT title FROM teams
----

SELECT name FROM nothing EXCEPT ALL SELECT title FROM teams
----

SELECT count(*) FROM (SELECT name, pay FROM staff UNION SELECT name, pay FROM nothing) AS t
----
8

SELECT count(*) FROM (SELECT name, pay FROM staff UNION ALL SELECT name, pay FROM nothing) AS t
----
8

SELECT count(*) FROM (SELECT name, pay FROM staff INTERSECT SELECT name, pay FROM nothing) AS t
----
0

SELECT count(*) FROM (SELECT name, pay FROM staff INTERSECT ALL SELECT name, pay FROM nothing) AS t
----
0

SELECT count(*) FROM (SELECT name, pay FROM staff EXCEPT SELECT name, pay FROM nothing) AS t
----
8

SELECT count(*) FROM (SELECT name, pay FROM staff EXCEPT ALL SELECT name, pay FROM nothing) AS t
----
8

-- names: first_name
-- types: DOUBLE
SELECT id AS first_name FROM staff WHERE id < 3 UNION SELECT budget FROM teams UNION ALL SELECT 1.5
----
0
1
1.5
2
150
400
1000
null

SELECT NULL, 'a' UNION ALL SELECT 1, NULL
----
1, null
null, "a"

SELECT name FROM staff UNION SELECT title FROM teams ORDER BY name DESC LIMIT 5 OFFSET 1
----
"unassigned"
"sales abroad"
"sales"
"legal"
"core"

(SELECT id FROM staff ORDER BY id LIMIT 2) UNION ALL (SELECT id FROM sales ORDER BY id DESC LIMIT 2) ORDER BY 1
----
1
2
9
10

-- INTERSECT binds tighter.
SELECT 1 UNION SELECT 2 INTERSECT SELECT 3
----
1

SELECT id FROM sales EXCEPT SELECT id FROM staff EXCEPT SELECT 9
----
10

SELECT id FROM sales EXCEPT (SELECT id FROM staff EXCEPT SELECT 2)
----
2
9
10

SELECT source, sum(n) FROM (SELECT 'staff' AS source, id AS n FROM staff UNION ALL SELECT 'sales', units FROM sales) AS
t WHERE n > 2 GROUP BY source
----
"sales", 38
"staff", 33

SELECT a FROM (SELECT team AS a, remote AS b FROM staff UNION SELECT team, TRUE FROM teams) AS t
----
10
10
20
20
20
30
40
null
null

SELECT id, id FROM staff WHERE id < 3 UNION ALL SELECT units, seller FROM sales WHERE id = 1
----
1, 1
2, 2
5, 2
