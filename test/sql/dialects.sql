-- What differs between the SSE and MSE dialects: names, types, limits, literals, NULLs and gapfill.

use shop, edges

table readings (moment LONG, sensor STRING, level INT)
0, "a", 5
2000, "a", 7
1000, "b", 1

-- names: EXPR$0, total, EXPR$2
-- types: LONG, LONG, INT
SELECT count(*), sum(id) AS total, max(id) + 1 FROM staff
----
8, 36, 9

-- sse
-- names: count(*), sum(id), min(id), avg(id), distinctcount(team)
-- types: LONG, DOUBLE, DOUBLE, DOUBLE, INT
SELECT count(*), sum(id), min(id), avg(id), count(DISTINCT team) FROM staff
----
8, 36, 1, 4.5, 3

-- sse
-- names: plus(id,'1'), divide(id,'2'), times(id,team), upper(name)
-- types: DOUBLE, DOUBLE, DOUBLE, STRING
SELECT id + 1, id / 2, id * team, UPPER(name) FROM staff WHERE id = 3
----
4, 1.5, 60, "CHEN"

-- sse
-- types: BIG_DECIMAL, INT
-- by hand
SELECT price * 2, year(1700000000000) FROM sales WHERE id = 1
----
19.98, 2023

-- types: LONG, INT
-- by hand
SELECT year(hired), percentile(id, 50) FROM staff WHERE id = 1 GROUP BY 1
----
2019, 1

-- sse
-- by hand
SELECT id / 0 FROM staff WHERE id = 1
----
"Infinity"

-- sse
-- types: LONG, STRING, BOOLEAN, BIG_DECIMAL
-- by hand
SELECT CAST(id AS LONG), CAST(id AS STRING), CAST(id AS BOOL), CAST(id AS BIG_DECIMAL) FROM staff WHERE id = 1
----
1, "1", true, 1

-- sse
-- by hand
SELECT id FROM edges WHERE b = '00ff'
----
4

-- sse
SELECT id FROM edges WHERE l = 9007199254740993
----
6

-- sse
SELECT team, sum(pay) FROM staff WHERE id > '1' GROUP BY team HAVING sum(pay) > 100 ORDER BY sum(pay) DESC
----
20, 350.25
10, 200
40, 200

table dozen (n INT)
1
2
3
4
5
6
7
8
9
10
11
12

-- sse
-- duckdb: SELECT n FROM dozen ORDER BY n LIMIT 10
SELECT n FROM dozen ORDER BY n
----
1
2
3
4
5
6
7
8
9
10

-- sse
-- duckdb: SELECT n, count(*) FROM dozen GROUP BY n ORDER BY n DESC LIMIT 10
SELECT n, count(*) FROM dozen GROUP BY n ORDER BY n DESC
----
12, 1
11, 1
10, 1
9, 1
8, 1
7, 1
6, 1
5, 1
4, 1
3, 1

-- sse
SELECT n FROM dozen LIMIT 100
----
1
2
3
4
5
6
7
8
9
10
11
12

-- sse
-- error: syntax | useMultistageEngine
SELECT * FROM staff JOIN teams USING (team)

-- sse
-- error: syntax | useMultistageEngine
SELECT rank() OVER (ORDER BY n) FROM dozen

-- sse
-- by hand
SET useMultistageEngine = true; SELECT 7 / 2 FROM dozen WHERE n = 1
----
3

-- by hand
SELECT 7 / 2 FROM dozen WHERE n = 1; SET useMultistageEngine = false
----
3.5

-- sse
-- by hand
SELECT 7 / 2 FROM dozen WHERE n = 1 OPTION(useMultistageEngine=true)
----
3

-- by hand
SET enableNullHandling = false; SELECT i, l, d, s, b FROM edges WHERE id = 5
----
-2147483648, -9223372036854775808, "-Infinity", "null", ""

-- by hand
SET enableNullHandling = false; SELECT count(team), min(team), count(DISTINCT name) FROM staff
----
8, -2147483648, 7

-- by hand
SET enableNullHandling = false; SELECT id FROM staff WHERE team < 0
----
6
8

-- by hand
SET enableNullHandling = false; SELECT id FROM staff WHERE team IS NULL
----
6
8

-- An outer join makes real NULLs whatever the setting.
-- by hand
SET enableNullHandling = false; SELECT t.title FROM staff s LEFT JOIN teams t ON s.team = t.team WHERE s.id = 7
----
null

-- sse
-- by hand
SET enableNullHandling = true; SELECT count(team), sum(pay) FROM staff WHERE id IN (4, 6) AND pay IS NULL
----
1, null

-- sse
-- by hand
SELECT gapfill(moment, '1:MILLISECONDS:EPOCH', '0', '4000', '1:SECONDS', fill(level, 'FILL_PREVIOUS_VALUE'),
timeSeriesOn(sensor)), sensor, level FROM readings LIMIT 100
----
0, "a", 5
1000, "a", 5
2000, "a", 7
3000, "a", 7
0, "b", 0
1000, "b", 1
2000, "b", 1
3000, "b", 1

-- sse
-- by hand
SELECT bucket, sum(level) FROM (SELECT gapfill(moment, '1:MILLISECONDS:EPOCH', '0', '4000', '1:SECONDS', fill(level,
'FILL_DEFAULT_VALUE'), timeSeriesOn(sensor)) AS bucket, sensor, level FROM readings LIMIT 100) GROUP BY bucket LIMIT 100
----
0, 5
1000, 1
2000, 7
3000, 0
