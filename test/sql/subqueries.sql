-- Scalar, IN, EXISTS, ANY, ALL and LATERAL subqueries, correlated or not.

use shop

SELECT id FROM staff s WHERE pay > (SELECT avg(pay) FROM staff)
----
1
2
3
7

SELECT id FROM staff s WHERE pay = (SELECT pay FROM nothing)
----

SELECT id FROM staff s WHERE team IN (SELECT team FROM teams)
----
1
2
3
4
5

SELECT id FROM staff s WHERE team NOT IN (SELECT team FROM teams)
----

SELECT id FROM staff s WHERE team NOT IN (SELECT team FROM teams WHERE team IS NOT NULL)
----
7

SELECT id FROM staff s WHERE team NOT IN (SELECT id FROM nothing)
----
1
2
3
4
5
6
7
8

SELECT id FROM staff s WHERE name IN (SELECT name FROM staff WHERE id > 4)
----
1
5
7
8

SELECT id FROM staff s WHERE pay IN (SELECT budget / 2 FROM teams)
----
2
3
7

SELECT id FROM staff s WHERE id IN (SELECT seller FROM sales) OR team IN (SELECT team FROM teams WHERE budget > 500)
----
1
2
3
5

SELECT id FROM staff s WHERE (id, team) IN (SELECT seller, units * 2 FROM sales)
----
2

SELECT id FROM staff s WHERE id IN (SELECT seller FROM sales GROUP BY seller HAVING count(*) > 2)
----
2
3

SELECT id FROM staff s WHERE id IN (SELECT seller FROM sales ORDER BY id DESC LIMIT 3)
----
3

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM nothing)
----

SELECT id FROM staff s WHERE EXISTS (SELECT count(*) FROM nothing WHERE id = s.id)
----
1
2
3
4
5
6
7
8

SELECT id FROM staff s WHERE EXISTS (SELECT * FROM sales WHERE seller = s.id)
----
2
3
5

SELECT id FROM staff s WHERE NOT EXISTS (SELECT * FROM teams t WHERE t.team = s.team)
----
6
7
8

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM staff o WHERE o.team = s.team AND o.id <> s.id)
----
1
2
3
4
5

SELECT id FROM staff s WHERE NOT EXISTS (SELECT 1 FROM staff o WHERE o.team = s.team AND o.pay > s.pay)
----
1
3
4
6
7
8

SELECT id FROM staff s WHERE NOT EXISTS (SELECT 1 FROM staff o WHERE o.pay > s.pay)
----
1
4

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM teams t WHERE t.team = s.team OR s.team IS NULL)
----
1
2
3
4
5
6
8

SELECT id FROM staff s WHERE NOT EXISTS (SELECT 1 FROM teams WHERE s.remote)
----
1
4
5
7
8

SELECT id FROM staff s WHERE remote OR NOT EXISTS (SELECT 1 FROM sales WHERE seller = s.id)
----
1
2
3
4
6
7
8

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM sales WHERE seller = s.id LIMIT 1 OFFSET 2)
----
2
3

SELECT id FROM staff s WHERE 5 NOT IN (SELECT units FROM sales WHERE seller = s.id)
----
1
4
5
6
7
8

SELECT id FROM staff s WHERE boss NOT IN (SELECT o.id FROM staff o WHERE o.team = s.team)
----
3
6
7
8

SELECT id FROM staff s WHERE pay >= (SELECT max(pay) FROM staff o WHERE o.team = s.team)
----
1
3
7

SELECT id FROM staff s WHERE 0 = (SELECT count(*) FROM sales WHERE seller = s.id)
----
1
4
6
7
8

SELECT id FROM staff s WHERE (SELECT sum(units) FROM sales WHERE seller = s.id) IS NULL
----
1
4
6
7
8

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM sales x WHERE x.seller = s.id AND x.units > (SELECT avg(units) FROM
sales y WHERE y.region = x.region AND y.seller <> s.id))
----
3

SELECT id FROM staff s WHERE EXISTS (SELECT 1 FROM teams t WHERE EXISTS (SELECT 1 FROM sales x WHERE x.seller = s.id AND
x.units * 2 = t.team))
----
2

SELECT id FROM staff s WHERE id IN (SELECT seller FROM sales WHERE units > s.id UNION SELECT boss FROM staff o WHERE
o.team = s.team)
----
1
2
3

SELECT id, team IN (SELECT team FROM teams), team IN (SELECT id FROM nothing), team NOT IN (SELECT 10) FROM staff s
----
1, true, false, false
2, true, false, false
3, true, false, true
4, true, false, true
5, true, false, true
6, null, false, null
7, null, false, true
8, null, false, null

SELECT id, EXISTS (SELECT 1 FROM sales WHERE seller = s.id), 7 IN (SELECT units FROM sales WHERE seller = s.id), 8 IN
(SELECT units FROM sales WHERE seller = s.boss) FROM staff s
----
1, false, false, false
2, true, false, false
3, true, true, false
4, false, false, true
5, true, false, true
6, false, false, false
7, false, false, false
8, false, false, false

SELECT id, (SELECT name FROM staff b WHERE b.id = s.boss) FROM staff s
----
1, null
2, "Ada"
3, "Ada"
4, "Chen"
5, "Chen"
6, "Björn"
7, "Björn"
8, null

SELECT id, (SELECT s.id + 1) FROM staff s
----
1, 2
2, 3
3, 4
4, 5
5, 6
6, 7
7, 8
8, 9

SELECT id, (SELECT count(*) + 1 FROM sales WHERE seller = s.id), (SELECT coalesce(sum(units), -1) FROM sales WHERE
seller = s.id) FROM staff s
----
1, 1, -1
2, 4, 11
3, 4, 15
4, 1, -1
5, 3, 4
6, 1, -1
7, 1, -1
8, 1, -1

SELECT id, (SELECT count(*) FROM staff o WHERE o.pay < s.pay) FROM staff s
----
1, 6
2, 3
3, 3
4, 0
5, 2
6, 1
7, 3
8, 0

SELECT id, (SELECT count(*) FROM staff o WHERE o.team IS NOT DISTINCT FROM s.team) FROM staff s
----
1, 2
2, 2
3, 3
4, 3
5, 3
6, 2
7, 1
8, 2

SELECT id, (SELECT count(*) FROM sales WHERE seller = s.id HAVING count(*) < 3) FROM staff s
----
1, 0
2, null
3, null
4, 0
5, 2
6, 0
7, 0
8, 0

SELECT id, (SELECT count(*) FROM sales WHERE seller = s.id GROUP BY seller) FROM staff s
----
1, null
2, 3
3, 3
4, null
5, 2
6, null
7, null
8, null

SELECT id, (SELECT sum(units * s.id) FROM sales) FROM staff s
----
1, 43
2, 86
3, 129
4, 172
5, 215
6, 258
7, 301
8, 344

SELECT id, (SELECT count(DISTINCT region) FROM sales WHERE seller <= s.id) FROM staff s
----
1, 0
2, 2
3, 2
4, 2
5, 3
6, 3
7, 3
8, 3

SELECT id, (SELECT region FROM sales WHERE seller = s.id ORDER BY id DESC LIMIT 1) FROM staff s
----
1, null
2, "south"
3, "north"
4, null
5, "east"
6, null
7, null
8, null

SELECT id, (SELECT count(*) FROM teams t LEFT JOIN (SELECT * FROM sales WHERE seller = s.id) AS x ON x.units * 2 =
t.team) FROM staff s
----
1, 5
2, 6
3, 5
4, 5
5, 5
6, 5
7, 5
8, 5

SELECT id, (SELECT max(place) FROM (SELECT rank() OVER (ORDER BY units) AS place FROM sales WHERE seller >= s.id) AS r)
FROM staff s
----
1, 9
2, 9
3, 6
4, 3
5, 3
6, 1
7, 1
8, 1

SELECT id, (SELECT count(*) FROM (SELECT units FROM sales EXCEPT SELECT units FROM sales WHERE seller = s.id) AS e) FROM
staff s
----
1, 8
2, 6
3, 5
4, 8
5, 7
6, 8
7, 8
8, 8

SELECT id, CASE WHEN remote THEN (SELECT min(budget) FROM teams t WHERE t.team = s.team) ELSE 0 END FROM staff s
----
1, 0
2, 1000
3, 150
4, 0
5, 0
6, null
7, 0
8, 0

SELECT id, id = ANY (SELECT units FROM sales WHERE seller = 2), id = ANY (SELECT units FROM sales WHERE seller = 3),
team = ANY (SELECT id FROM nothing), id = ANY (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, true, null, false, false
2, false, null, false, false
3, false, null, false, null
4, false, null, false, false
5, true, null, false, false
6, false, null, false, false
7, false, true, false, false
8, false, true, false, false

SELECT id, id <> ANY (SELECT units FROM sales WHERE seller = 2), id <> ANY (SELECT units FROM sales WHERE seller = 3),
team <> ANY (SELECT id FROM nothing), id <> ANY (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, true, true, false, false
2, true, true, false, true
3, true, true, false, true
4, true, true, false, false
5, true, true, false, true
6, true, true, false, false
7, true, true, false, false
8, true, true, false, false

SELECT id, id > ANY (SELECT units FROM sales WHERE seller = 2), id > ANY (SELECT units FROM sales WHERE seller = 3),
team > ANY (SELECT id FROM nothing), id > ANY (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, false, null, false, false
2, true, null, false, true
3, true, null, false, null
4, true, null, false, false
5, true, null, false, true
6, true, null, false, false
7, true, null, false, false
8, true, true, false, false

SELECT id, id <= SOME (SELECT units FROM sales WHERE seller = 2), id <= SOME (SELECT units FROM sales WHERE seller = 3),
team <= SOME (SELECT id FROM nothing), id <= SOME (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, true, true, false, false
2, true, true, false, true
3, true, true, false, true
4, true, true, false, false
5, true, true, false, false
6, false, true, false, false
7, false, true, false, false
8, false, true, false, false

SELECT id, id = ALL (SELECT units FROM sales WHERE seller = 2), id = ALL (SELECT units FROM sales WHERE seller = 3),
team = ALL (SELECT id FROM nothing), id = ALL (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, false, false, true, true
2, false, false, true, false
3, false, false, true, false
4, false, false, true, true
5, false, false, true, false
6, false, false, true, true
7, false, false, true, true
8, false, false, true, true

SELECT id, id <> ALL (SELECT units FROM sales WHERE seller = 2), id <> ALL (SELECT units FROM sales WHERE seller = 3),
team <> ALL (SELECT id FROM nothing), id <> ALL (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, false, null, true, true
2, true, null, true, true
3, true, null, true, null
4, true, null, true, true
5, false, null, true, true
6, true, null, true, true
7, true, false, true, true
8, true, false, true, true

SELECT id, id >= ALL (SELECT units FROM sales WHERE seller = 2), id >= ALL (SELECT units FROM sales WHERE seller = 3),
team >= ALL (SELECT id FROM nothing), id >= ALL (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, false, false, true, true
2, false, false, true, false
3, false, false, true, false
4, false, false, true, true
5, true, false, true, true
6, true, false, true, true
7, true, false, true, true
8, true, null, true, true

SELECT id, id < ALL (SELECT units FROM sales WHERE seller = 2), id < ALL (SELECT units FROM sales WHERE seller = 3),
team < ALL (SELECT id FROM nothing), id < ALL (SELECT units FROM sales WHERE seller = s.id) FROM staff s
----
1, false, null, true, true
2, false, null, true, false
3, false, null, true, null
4, false, null, true, true
5, false, null, true, false
6, false, null, true, true
7, false, false, true, true
8, false, false, true, true

SELECT id FROM staff WHERE pay >= ALL (SELECT pay FROM staff WHERE pay IS NOT NULL)
----
1

SELECT team, (SELECT max(budget) FROM teams t WHERE t.team = s.team), count(*) FROM staff s GROUP BY team HAVING
count(*) >= (SELECT count(*) FROM teams t WHERE t.team = s.team)
----
10, 1000, 2
20, 400, 3
40, null, 1
null, null, 2

SELECT sum((SELECT count(*) FROM sales WHERE seller = s.id)) FROM staff s
----
8

SELECT id FROM staff s ORDER BY (SELECT sum(units) FROM sales WHERE seller = s.id) NULLS LAST, id LIMIT 4
----
5
2
3
1

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND t.budget > (SELECT min(budget) + 200 FROM
teams)
----
1, "core"
2, "core"
3, "sales"
4, "sales"
5, "sales"
6, null
7, null
8, null

SELECT s.id, t.title FROM staff s JOIN teams t ON t.budget = (SELECT max(budget) FROM teams u WHERE u.team = s.team)
----
1, "core"
2, "core"
3, "sales"
4, "sales"
5, "sales"

SELECT s.id, x.id FROM staff s, LATERAL (SELECT id FROM sales WHERE seller = s.id ORDER BY id DESC LIMIT 2) AS x
----
2, 2
2, 3
3, 5
3, 10
5, 6
5, 7

SELECT s.id, x.n, x.total FROM staff s CROSS JOIN LATERAL (SELECT count(*) AS n, sum(units) AS total FROM sales WHERE
seller = s.id) AS x
----
1, 0, null
2, 3, 11
3, 3, 15
4, 0, null
5, 2, 4
6, 0, null
7, 0, null
8, 0, null

SELECT s.id, x.region, x.n FROM staff s LEFT JOIN LATERAL (SELECT region, count(*) AS n FROM sales WHERE seller = s.id
GROUP BY region) AS x ON TRUE
----
1, null, null
2, "north", 2
2, "south", 1
3, "north", 1
3, "south", 1
3, null, 1
4, null, null
5, "east", 1
5, "north", 1
6, null, null
7, null, null
8, null, null

SELECT s.id, a.twice, b.more FROM staff s, LATERAL (SELECT s.pay * 2 AS twice) AS a, LATERAL (SELECT a.twice + s.id AS
more) AS b
----
1, 601, 602
2, 400, 402
3, 400, 403
4, null, null
5, 300.5, 305.5
6, 200, 206
7, 400, 407
8, -100, -92

-- error: execution | more than one row
SELECT (SELECT id FROM staff)

-- error: execution | more than one row
SELECT (SELECT units FROM sales WHERE seller = s.id) FROM staff s

-- Only the rows that ask can fail.
SELECT (SELECT units FROM sales WHERE seller = s.id + 1) FROM staff s WHERE id = 8
----
10

table vacant (a INT)

table levels (a INT, b INT)
21, 0

table probes (k INT, missing INT)
21, null
24, null

-- by hand
SELECT k, missing NOT IN (
  SELECT levels.b FROM (SELECT (SELECT a FROM vacant) AS a FROM vacant) AS nothing
  RIGHT JOIN levels ON nothing.a = levels.a WHERE levels.a >= probes.k)
FROM probes
----
21, null
24, true
