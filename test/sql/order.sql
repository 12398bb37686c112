-- ORDER BY, LIMIT and OFFSET.

use shop, edges

SELECT id, team, pay FROM staff ORDER BY team, id
----
1, 10, 300.5
2, 10, 200
3, 20, 200
4, 20, null
5, 20, 150.25
7, 40, 200
6, null, 100
8, null, -50

SELECT id, team, pay FROM staff ORDER BY team DESC, id
----
6, null, 100
8, null, -50
7, 40, 200
3, 20, 200
4, 20, null
5, 20, 150.25
1, 10, 300.5
2, 10, 200

SELECT id, team, pay FROM staff ORDER BY team NULLS FIRST, pay DESC NULLS LAST, id
----
6, null, 100
8, null, -50
1, 10, 300.5
2, 10, 200
3, 20, 200
5, 20, 150.25
4, 20, null
7, 40, 200

SELECT id, team, pay FROM staff ORDER BY 3, 1 DESC
----
8, null, -50
6, null, 100
5, 20, 150.25
7, 40, 200
3, 20, 200
2, 10, 200
1, 10, 300.5
4, 20, null

SELECT id, team, pay FROM staff ORDER BY name DESC, id
----
6, null, 100
5, 20, 150.25
4, 20, null
3, 20, 200
2, 10, 200
1, 10, 300.5
8, null, -50
7, 40, 200

SELECT id, team, pay FROM staff ORDER BY hired, id DESC
----
6, null, 100
8, null, -50
1, 10, 300.5
2, 10, 200
3, 20, 200
4, 20, null
7, 40, 200
5, 20, 150.25

SELECT id, team, pay FROM staff ORDER BY remote, -id
----
7, 40, 200
5, 20, 150.25
1, 10, 300.5
6, null, 100
3, 20, 200
2, 10, 200
8, null, -50
4, 20, null

SELECT id, team, pay FROM staff ORDER BY id % 3, id LIMIT 4
----
3, 20, 200
6, null, 100
1, 10, 300.5
4, 20, null

SELECT id, team, pay FROM staff ORDER BY pay DESC, id LIMIT 3 OFFSET 2
----
2, 10, 200
3, 20, 200
7, 40, 200

SELECT id, team, pay FROM staff ORDER BY id LIMIT 0
----

SELECT id, team, pay FROM staff ORDER BY id LIMIT 100 OFFSET 6
----
7, 40, 200
8, null, -50

SELECT id, team, pay FROM staff ORDER BY id LIMIT 2 OFFSET 100
----

SELECT id, team, pay FROM staff ORDER BY id OFFSET 5
----
6, null, 100
7, 40, 200
8, null, -50

SELECT id, team, pay FROM staff ORDER BY id OFFSET 1 LIMIT 2
----
2, 10, 200
3, 20, 200

SELECT id, team, pay FROM staff ORDER BY id OFFSET 2 ROWS FETCH FIRST 2 ROWS ONLY
----
3, 20, 200
4, 20, null

SELECT id, team, pay FROM staff ORDER BY team, team DESC, id LIMIT 2147483647
----
1, 10, 300.5
2, 10, 200
3, 20, 200
4, 20, null
5, 20, 150.25
7, 40, 200
6, null, 100
8, null, -50

SELECT id FROM edges ORDER BY i, id
----
4
9
2
1
10
6
7
8
3
5

SELECT id FROM edges ORDER BY l DESC, id
----
5
3
9
6
7
8
10
1
2
4

SELECT id FROM edges ORDER BY d, id
----
4
1
2
10
8
3
7
6
9
5

SELECT id FROM edges ORDER BY f DESC, id
----
5
6
9
7
3
10
8
1
2
4

SELECT id FROM edges ORDER BY s DESC, id
----
5
7
9
10
6
4
3
8
2
1

SELECT id FROM edges ORDER BY b, id
----
1
2
9
6
4
8
7
3
10
5

SELECT id FROM edges ORDER BY l, id LIMIT 4
----
4
2
1
10

SELECT id FROM edges ORDER BY d DESC NULLS LAST, id LIMIT 4
----
6
9
7
3

SELECT id FROM edges ORDER BY s NULLS FIRST, id LIMIT 4
----
5
1
2
8

-- duckdb: SELECT id FROM staff ORDER BY id LIMIT 3 OFFSET 2
SELECT id FROM staff ORDER BY id LIMIT 2, 3
----
3
4
5

-- An alias hides the column of the same name.
SELECT -id AS id FROM staff ORDER BY id LIMIT 2
----
-8
-7

SELECT id, id FROM staff ORDER BY id DESC LIMIT 2
----
8, 8
7, 7

SELECT DISTINCT team FROM staff ORDER BY team DESC LIMIT 3
----
null
40
20

SELECT team FROM staff GROUP BY team ORDER BY sum(pay) DESC
----
10
20
40
null

SELECT name FROM nothing ORDER BY pay LIMIT 3
----

SELECT count(*) FROM (SELECT id FROM staff LIMIT 5 OFFSET 1) AS t
----
5

-- A filter may not pass through a limit.
SELECT id FROM (SELECT id FROM staff ORDER BY id LIMIT 4) AS t WHERE id > 2
----
3
4

SELECT id FROM (SELECT id FROM staff ORDER BY id DESC LIMIT 5 OFFSET 1) AS t ORDER BY id LIMIT 2 OFFSET 1
----
4
5

SELECT s.id, t.title FROM staff s LEFT JOIN teams t ON s.team = t.team ORDER BY s.id, t.title LIMIT 3 OFFSET 2
----
3, "sales"
3, "sales abroad"
4, "sales"

table signs (id INT, sign STRING, signs STRING ARRAY) {"segmentRows": 2}
1, "～", ["～", "😀"]
2, "😀", ["😀", "z"]
3, "z", ["～"]
4, "a rather long text ～", ["z"]
5, "a rather long text 😀", ["z"]
6, null, ["z"]

-- Text sorts by UTF-16 unit, so U+1F600 comes before U+FF5E. Its bytes do not.
-- by hand
SELECT id, rank() OVER (ORDER BY sign), rank() OVER (ORDER BY toUtf8(sign)) FROM signs ORDER BY sign
----
5, 1, 2
4, 2, 1
3, 3, 3
2, 4, 5
1, 5, 4
6, 6, 6

-- by hand
SELECT max(sign), min(sign), max(sign) FILTER (WHERE id > 3), last(id ORDER BY sign NULLS FIRST),
  count(*) FILTER (WHERE sign > '😀'), count(*) FILTER (WHERE sign < '～'), max(greatest(sign, '😀'))
FROM signs
----
"～", "a rather long text 😀", "a rather long text ～", 1, 1, 4, "～"

-- by hand
SELECT a.id, b.id FROM signs a JOIN signs b ON a.sign < b.sign WHERE a.id < 3
----
2, 1

-- by hand
SELECT id, arrayMax(signs), arraySortString(signs) FROM signs WHERE arrayToMv(signs) >= '😀' ORDER BY signs LIMIT 2
----
2, "😀", ["z", "😀"]
3, "～", ["～"]

-- duckdb: SELECT team FROM staff QUALIFY rank() OVER (ORDER BY team) <= 1
SELECT team FROM staff ORDER BY team FETCH FIRST ROW WITH TIES
----
10
10

-- duckdb: SELECT team FROM staff QUALIFY rank() OVER (ORDER BY team) <= 3 ORDER BY team OFFSET 1
SELECT team FROM staff ORDER BY team OFFSET 1 ROWS FETCH NEXT 2 ROWS WITH TIES
----
10
20
20
20

-- error: validation | needs an ORDER BY
SELECT id FROM staff FETCH FIRST 2 ROWS WITH TIES
