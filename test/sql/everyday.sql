-- Ordinary SQL as users of PostgreSQL and DuckDB write it.

use shop

-- names: n, Total Pay
SELECT count(1) n, sum(pay) "Total Pay" FROM staff
----
8, 1100.75

SELECT * FROM (SELECT id FROM staff) WHERE id < 3
----
1
2

SELECT ALL team FROM staff WHERE team != 20
----
10
10
40

VALUES (1, 'a'), (2, 'b')
----
1, "a"
2, "b"

WITH v(n) AS (VALUES (1), (2)) SELECT n FROM v ORDER BY n DESC LIMIT ALL
----
2
1

((SELECT id FROM staff WHERE id < 3)) ORDER BY id DESC
----
2
1

-- types: DOUBLE, DOUBLE, INT, LONG, INT
SELECT .5 + 1., 1e2, -2147483648, -9223372036854775808, +id FROM staff WHERE id = 1
----
1.5, 100, -2147483648, -9223372036854775808, 1

SELECT -id::DOUBLE, '5'::INT + 1, pay::VARCHAR || 'x', '2020-01-02'::TIMESTAMP, 'true'::BOOLEAN FROM staff WHERE id = 1
----
-1, 6, "300.5x", "2020-01-02 00:00:00.0", true

SELECT CAST(id AS DOUBLE PRECISION), CAST(id AS TEXT), CAST(id AS NUMERIC(5, 1)), CAST(id AS SMALLINT), CAST(name AS
VARCHAR(10)) FROM staff WHERE id = 1
----
1, "1", 1, 1, "Ada"

SELECT name || id, id || '' FROM staff WHERE id IN (1, 6)
----
"Ada1", "1"
null, "6"

SELECT NOT id = 1 AND team = 10 OR id BETWEEN 7 AND 8 AND remote IS NULL FROM staff
----
false
false
false
false
false
true
true
null

SELECT (pay > 100) = remote, (id > 2) IS UNKNOWN FROM staff
----
false, false
false, false
false, false
false, false
true, false
true, false
null, false
null, false

SELECT least(team, boss), greatest(name, 'B'), greatest(id, boss, 3) FROM staff WHERE id IN (2, 3)
----
1, "Björn", 3
1, "Chen", 3

SELECT stddev(pay), variance(pay), bool_and(id > 0), corr(pay, id) FROM staff
----
109.75911123911308, 12047.0625, true, -0.7948755585625972

SELECT string_agg(name, ', ' ORDER BY id), array_agg(id ORDER BY id DESC) FROM staff WHERE id < 4
----
"Ada, Björn, Chen", [3, 2, 1]

SELECT median(units), percentile_cont(0.3) WITHIN GROUP (ORDER BY units), percentile_disc(0.5) WITHIN GROUP (ORDER BY
units) FROM sales
----
5, 2.4, 5

SELECT char_length(name), date_part('year', hired), mod(id, 3), ifnull(team, 0) FROM staff WHERE id IN (2, 8)
----
3, 2019, 2, 0
5, 2020, 2, 10

SELECT hired + INTERVAL '2 days', hired - INTERVAL 3 HOUR, INTERVAL '1' DAY + hired FROM staff WHERE id = 1
----
"2019-04-02 09:00:00.0", "2019-03-31 06:00:00.0", "2019-04-01 09:00:00.0"

SELECT count(*) FROM staff WHERE hired < current_timestamp AND hired < current_date
----
7

SELECT staff.team, count(*) FROM staff GROUP BY team ORDER BY count(*) DESC, staff.team
----
20, 3
10, 2
null, 2
40, 1

SELECT team + 1 AS team, count(*) FROM staff GROUP BY team ORDER BY 1
----
11, 2
21, 3
41, 1
null, 2

SELECT pay * 2 AS doubled FROM staff ORDER BY doubled + id DESC
----
null
601
400
400
400
300.5
200
-100

SELECT CASE WHEN count(*) > 2 THEN max(name) ELSE 'few' END, team IN (10, 20) FROM staff GROUP BY team
----
"Dara of the very long night", true
"few", false
"few", true
"few", null

SELECT team FROM staff GROUP BY team HAVING max(pay) IN (SELECT pay FROM staff WHERE remote)
----
20
40
null

SELECT s.*, t.* FROM (SELECT id, team FROM staff) s INNER JOIN teams t USING (team) WHERE id = 1
----
1, 10, 10, "core", 1000

SELECT x.id FROM (SELECT * FROM (SELECT id, id AS copy FROM staff) a JOIN (SELECT team FROM teams) b ON a.copy * 10 =
b.team) x
----
1
2
2
3

SELECT id FROM staff s WHERE EXISTS (WITH mine AS (SELECT units FROM sales WHERE seller = s.id) SELECT 1 FROM mine a,
mine b WHERE a.units < b.units)
----
2
3

SELECT id FROM staff s WHERE id IN (VALUES (1), (boss + 2))
----
1
3
5

SELECT id, (SELECT count(*) FROM sales x FULL JOIN teams t ON x.units * 2 = t.team WHERE x.seller = s.id OR t.team =
s.team) FROM staff s
----
1, 2
2, 3
3, 5
4, 2
5, 4
6, 0
7, 0
8, 0

SELECT id, (SELECT max(n) FROM (SELECT count(*) AS n FROM sales WHERE seller = s.id GROUP BY ROLLUP (region)) AS r) FROM
staff s
----
1, 0
2, 3
3, 3
4, 0
5, 2
6, 0
7, 0
8, 0

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team AND EXISTS (SELECT 1 FROM sales WHERE seller =
s.id AND units * 100 > t.budget)
----
1, null
2, null
3, "sales"
3, "sales abroad"
4, null
5, "sales abroad"
6, null
7, null
8, null

-- duckdb: SELECT id, (SELECT CASE WHEN bool_or(m) THEN FALSE WHEN count(m) = count(*) THEN TRUE END FROM (SELECT t.team
-- duckdb: = s.team AND t.budget / 1000 = s.boss AS m FROM teams t WHERE t.team IS NOT NULL)) FROM staff s
SELECT id, (team, boss) NOT IN (SELECT team, budget / 1000 FROM teams WHERE team IS NOT NULL) FROM staff
----
1, null
2, false
3, true
4, true
5, true
6, null
7, true
8, null

-- duckdb: SELECT id, CASE WHEN team <> 20 THEN (SELECT min(title) FROM teams t WHERE t.team = s.team) END FROM staff s
SELECT id, CASE WHEN team <> 20 THEN (SELECT title FROM teams t WHERE t.team = s.team) END FROM staff s
----
1, "core"
2, "core"
3, null
4, null
5, null
6, null
7, null
8, null

-- An expression is never computed for a row that a filter or join has dropped.
SELECT ratio FROM (SELECT 12 / (id - 3) AS ratio FROM staff WHERE id <> 3) AS t WHERE ratio > 3
----
4
6
12

SELECT id FROM staff WHERE id <> 3 AND 12 / (id - 3) > 3
----
4
5
6

-- by hand
SELECT id FROM staff WHERE id = 3 OR 12 / (id - 3) > 3
----
3
4
5
6

SELECT CAST(word AS INT) FROM (VALUES ('1'), ('x')) AS v(word) WHERE word <> 'x'
----
1

SELECT CAST(substring(title, 6) || '7' AS INT) FROM teams WHERE team = 10 OR team = 30
----
7
7

SELECT CASE WHEN title = 'core' THEN CAST(replace(title, 'core', '4') AS INT) END FROM teams
----
4
null
null
null
null

-- by hand
SELECT count(DISTINCT r), min(r = again) FROM (SELECT r, r AS again FROM (SELECT rand() AS r FROM sales) AS a) AS b
----
10, true

-- by hand
WITH drawn AS (SELECT id, rand() AS r FROM sales) SELECT count(*) FROM drawn a JOIN drawn b ON a.r = b.r
----
10

SELECT count(*) FROM (SELECT NULL AS n FROM staff) AS a LEFT JOIN teams ON n = team GROUP BY n ORDER BY n
----
8

SELECT min(remote), max(remote), sum(NULL), max(NULL) FROM staff
----
false, true, null, null

SELECT id, count(*) OVER (PARTITION BY 1 ORDER BY NULL), lag(id, -1) OVER (ORDER BY id), lag(id, 1, team) OVER (ORDER BY
id) FROM staff
----
1, 8, 2, 10
2, 8, 3, 1
3, 8, 4, 2
4, 8, 5, 3
5, 8, 6, 4
6, 8, 7, 5
7, 8, 8, 6
8, 8, null, 7

SELECT id, sum(id) OVER (ORDER BY id ROWS BETWEEN 9223372036854775807 PRECEDING AND 3000000000 FOLLOWING) FROM staff
----
1, 36
2, 36
3, 36
4, 36
5, 36
6, 36
7, 36
8, 36

-- duckdb: SELECT id FROM staff ORDER BY id OFFSET 6
SELECT id FROM staff ORDER BY id LIMIT 9223372036854775807 OFFSET 6
----
7
8

SELECT id FROM staff WHERE remote ORDER BY id FETCH NEXT ROW ONLY
----
2

-- by hand
SELECT count(*) BETWEEN 1600 AND 2400 FROM generate_series(1, 10000) WHERE rand() BETWEEN 0.4 AND 0.6
----
true

-- by hand
SELECT count(*), count(picked), min(unless) FROM (
  SELECT CASE floor(rand() * 2) WHEN 0 THEN 'a' WHEN 1 THEN 'b' END AS picked, nullif(floor(rand() * 2), 0) AS unless
  FROM generate_series(1, 500) WHERE floor(rand() * 2) IN (0, 1) AND floor(rand() * 2) IN (SELECT 0 UNION SELECT 1)
) AS drawn
----
500, 500, 1

-- by hand
SELECT stddev_pop(rand()) BETWEEN 0.25 AND 0.33, avg(7) FILTER (WHERE rand() < 0.5) FROM generate_series(1, 5000)
----
true, 7

-- by hand
SELECT min(r = again) FROM (SELECT rand() AS r, r AS again FROM sales) AS drawn
----
true

-- by hand
SELECT count(*), count(b.id) FROM sales a LEFT JOIN sales b ON a.id = b.id AND floor(rand() * 2) IN (0, 1)
----
10, 10

-- error: validation | alias r is random
SELECT rand() AS r FROM sales WHERE r < 0.5

-- error: unsupported | two values for one row
SELECT 1 FROM sales a LEFT JOIN sales b ON rand() BETWEEN 0.4 AND 0.6
