-- Projections, filters, CASE and three-valued logic.

use shop

-- names: id, name, team, boss, pay, hired, remote
-- types: INT, STRING, INT, INT, DOUBLE, TIMESTAMP, BOOLEAN
SELECT * FROM staff
----
1, "Ada", 10, null, 300.5, "2019-03-31 09:00:00.0", false
2, "Björn", 10, 1, 200, "2020-02-29 23:59:59.999", true
3, "Chen", 20, 1, 200, "2020-12-31 00:00:00.0", true
4, "Dara of the very long name", 20, 3, null, "2021-01-03 12:30:00.0", null
5, "Dara of the very long night", 20, 3, 150.25, null, false
6, null, null, 2, 100, "1969-12-31 23:00:00.0", true
7, "", 40, 2, 200, "2024-07-04 04:05:06.07", false
8, "Ada", null, null, -50, "2019-03-31 09:00:00.0", null

-- names: id, name, pay
-- types: INT, STRING, DOUBLE
SELECT * FROM nothing
----

-- types: INT, STRING, DOUBLE, BOOLEAN, NULL, LONG
SELECT 1, 'two', 3.5, TRUE, NULL, 3000000000
----
1, "two", 3.5, true, null, 3000000000

SELECT 1 WHERE 1 = 0
----

SELECT id, id, t.*, id + 1 AS next_id FROM sales t WHERE id < 3
----
1, 1, 1, 2, "north", 5, 9.99, 2
2, 2, 2, 2, "north", 5, 9.99, 3

SELECT 'same' FROM teams
----
"same"
"same"
"same"
"same"
"same"

SELECT ID, "name" FROM STAFF WHERE Staff.Id = 2
----
2, "Björn"

SELECT /* inline */ 'it''s', 'back\slash' FROM teams WHERE team = 10;
----
"it's", "back\\slash"

SELECT id FROM staff WHERE team = 20
----
3
4
5

SELECT id FROM staff WHERE team <> 20
----
1
2
7

SELECT id FROM staff WHERE NOT (team = 20)
----
1
2
7

SELECT id FROM staff WHERE team IS NULL
----
6
8

SELECT id FROM staff WHERE pay IS NOT NULL AND pay >= 200
----
1
2
3
7

SELECT id FROM staff WHERE pay > 199.5 OR team = 20
----
1
2
3
4
5
7

SELECT id FROM staff WHERE NOT (pay > 150 AND team = 20)
----
1
2
6
7
8

SELECT id FROM staff WHERE remote
----
2
3
6

SELECT id FROM staff WHERE NOT remote
----
1
5
7

SELECT id FROM staff WHERE remote IS NOT TRUE
----
1
4
5
7
8

SELECT id FROM staff WHERE team = NULL
----

SELECT id FROM staff WHERE NULL
----

SELECT id FROM staff WHERE id > 100
----

SELECT id FROM staff WHERE id > -100
----
1
2
3
4
5
6
7
8

SELECT id FROM staff WHERE id = 2.5
----

SELECT id FROM staff WHERE id < 2.5
----
1
2

SELECT id FROM staff WHERE id >= 2.5
----
3
4
5
6
7
8

SELECT id FROM staff WHERE id <> 2.5
----
1
2
3
4
5
6
7
8

SELECT id FROM staff WHERE id < 3000000000
----
1
2
3
4
5
6
7
8

SELECT id FROM staff WHERE 3 > id
----
1
2

SELECT id FROM staff WHERE pay BETWEEN 150.25 AND 200
----
2
3
5
7

SELECT id FROM staff WHERE pay NOT BETWEEN 100 AND 200
----
1
8

SELECT id FROM staff WHERE id BETWEEN 5 AND 2
----

SELECT id FROM staff WHERE id NOT BETWEEN boss AND 4
----
5
6
7
8

SELECT id FROM staff WHERE team IN (10, 40, 99)
----
1
2
7

SELECT id FROM staff WHERE team NOT IN (10, 40)
----
3
4
5

SELECT id FROM staff WHERE team IN (10, NULL)
----
1
2

SELECT id FROM staff WHERE team NOT IN (10, NULL)
----

SELECT id FROM staff WHERE id IN (boss + 1, team / 4)
----
2
4
5

SELECT id FROM staff WHERE pay IN (200, 150.25)
----
2
3
5
7

SELECT id FROM staff WHERE name IN ('Ada', '', 'Dara of the very long name', 'nobody')
----
1
4
7
8

SELECT id FROM staff WHERE name NOT IN ('Ada')
----
2
3
4
5
7

SELECT id FROM staff WHERE name = ''
----
7

SELECT id FROM staff WHERE name <> 'nobody'
----
1
2
3
4
5
7
8

SELECT id FROM staff WHERE name > 'Ada' AND name <= 'Dara of the very long name'
----
2
3
4

SELECT id FROM staff WHERE name >= 'B' AND name < 'D'
----
2
3

SELECT id FROM staff WHERE team IS DISTINCT FROM 20
----
1
2
6
7
8

SELECT id FROM staff WHERE team IS NOT DISTINCT FROM boss
----
8

SELECT id FROM staff WHERE id > 2 AND id < 2
----

SELECT id FROM staff WHERE team = 10 AND team = 20
----

SELECT id FROM staff WHERE team = team
----
1
2
3
4
5
7

SELECT id FROM staff WHERE id = 1 OR id = 3 OR id > 7
----
1
3
8

SELECT id FROM staff WHERE (team = 10 AND remote) OR (team = 10 AND pay > 250)
----
1
2

SELECT id FROM staff WHERE (team, id) > (20, 3) AND team IS NOT NULL
----
4
5
7

SELECT id FROM staff WHERE (team, boss) IN ((10, 1), (20, 3))
----
2
4
5

SELECT id FROM staff WHERE coalesce(name, 'none') = 'none'
----
6

SELECT id FROM staff WHERE pay > id * 40
----
1
2
3

SELECT a.remote, b.remote, a.remote AND b.remote, a.remote OR b.remote, NOT a.remote, a.remote = b.remote FROM staff a,
staff b WHERE a.id IN (1, 2, 4) AND b.id IN (1, 2, 4)
----
false, false, false, false, true, true
false, true, false, true, true, false
false, null, false, null, true, null
true, false, false, true, false, false
true, true, true, true, false, true
true, null, null, true, false, null
null, false, false, null, null, null
null, true, null, true, null, null
null, null, null, null, null, null

SELECT id, remote IS TRUE, remote IS FALSE, remote IS NOT FALSE, team IN (10, NULL), team NOT IN (10, 20) FROM staff
----
1, false, true, false, true, false
2, true, false, true, true, false
3, true, false, true, null, false
4, false, false, true, null, false
5, false, true, false, null, false
6, true, false, true, null, null
7, false, true, false, null, true
8, false, false, true, null, null

SELECT id, CASE WHEN pay > 250 THEN 'high' WHEN pay > 120 THEN name END FROM staff
----
1, "high"
2, "Björn"
3, "Chen"
4, null
5, "Dara of the very long night"
6, null
7, ""
8, null

-- types: INT, DOUBLE
SELECT id, CASE team WHEN 10 THEN 1 WHEN 20 THEN pay WHEN NULL THEN 3 ELSE -1 END FROM staff
----
1, 1
2, 1
3, 200
4, null
5, 150.25
6, -1
7, -1
8, -1

SELECT id, CASE WHEN remote THEN CASE WHEN team IS NULL THEN NULL ELSE hired END END FROM staff
----
1, null
2, "2020-02-29 23:59:59.999"
3, "2020-12-31 00:00:00.0"
4, null
5, null
6, null
7, null
8, null

-- A branch that is not taken cannot fail.
SELECT id, CASE WHEN id = 3 THEN 0 ELSE 12 / (id - 3) END FROM staff
----
1, -6
2, -12
3, 0
4, 12
5, 6
6, 4
7, 3
8, 2

SELECT id, CASE WHEN id > 100 THEN 1 / 0 ELSE id END FROM staff WHERE id < 3
----
1, 1
2, 2

SELECT id, coalesce(id, 1 / (id - id)) FROM staff WHERE id < 3
----
1, 1
2, 2

SELECT id, coalesce(team, boss, -1), coalesce(pay, id), nullif(team, 20), nullif(name, 'Ada'), coalesce(NULL, name) FROM
staff
----
1, 10, 300.5, 10, null, "Ada"
2, 10, 200, 10, "Björn", "Björn"
3, 20, 200, null, "Chen", "Chen"
4, 20, 4, null, "Dara of the very long name", "Dara of the very long name"
5, 20, 150.25, null, "Dara of the very long night", "Dara of the very long night"
6, 2, 100, null, null, null
7, 40, 200, 40, "", ""
8, -1, -50, null, null, "Ada"

SELECT DISTINCT team FROM staff
----
10
20
40
null

SELECT DISTINCT name, hired, remote IS NULL FROM staff
----
"", "2024-07-04 04:05:06.07", false
"Ada", "2019-03-31 09:00:00.0", false
"Ada", "2019-03-31 09:00:00.0", true
"Björn", "2020-02-29 23:59:59.999", false
"Chen", "2020-12-31 00:00:00.0", false
"Dara of the very long name", "2021-01-03 12:30:00.0", true
"Dara of the very long night", null, false
null, "1969-12-31 23:00:00.0", false

SELECT DISTINCT name FROM nothing
----

SELECT doubled + 1 FROM (SELECT id * 2 AS doubled, name FROM staff) AS t WHERE doubled > 10
----
13
15
17

SELECT x, y FROM (SELECT id, name FROM staff) AS t(x, y) WHERE x < 3
----
1, "Ada"
2, "Björn"

-- names: n, s
SELECT * FROM (VALUES (1, 'a'), (2, NULL), (NULL, 'c')) AS v(n, s)
----
1, "a"
2, null
null, "c"

SELECT sum(n) FROM (VALUES (1), (2.5), (3000000000)) AS v(n)
----
3000000003.5

WITH a AS (SELECT id, pay FROM staff WHERE pay > 100), b(n) AS (SELECT max(pay) FROM a) SELECT id FROM a, b WHERE pay <
n
----
2
3
5
7

WITH t AS (SELECT team, count(*) AS n FROM staff GROUP BY team) SELECT x.team, y.team FROM t x JOIN t y ON x.n < y.n
WHERE y.team = 20
----
10, 20
40, 20
null, 20

WITH staff AS (SELECT id FROM staff WHERE id > 6) SELECT * FROM staff
----
7
8

WITH t AS (SELECT 1 AS n) SELECT * FROM t, (WITH t AS (SELECT 2 AS m) SELECT * FROM t) AS u
----
1, 2
