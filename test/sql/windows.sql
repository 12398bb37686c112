-- Ranking, value and aggregate windows, and every kind of frame.

use shop, edges

SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM sales WINDOW w AS
(ORDER BY units)
----
1, 5, 4, 0.4444444444444444, 0.6
2, 5, 4, 0.4444444444444444, 0.6
3, 1, 1, 0, 0.1
4, 10, 8, 1, 1
5, 7, 5, 0.6666666666666666, 0.7
6, 2, 2, 0.1111111111111111, 0.3
7, 2, 2, 0.1111111111111111, 0.3
8, 9, 7, 0.8888888888888888, 0.9
9, 4, 3, 0.3333333333333333, 0.4
10, 8, 6, 0.7777777777777778, 0.8

SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM sales WINDOW w AS
(PARTITION BY region ORDER BY units DESC)
----
1, 2, 2, 0.3333333333333333, 0.75
2, 2, 2, 0.3333333333333333, 0.75
3, 3, 3, 1, 1
4, 1, 1, 0, 0.3333333333333333
5, 1, 1, 0, 0.5
6, 4, 3, 1, 1
7, 1, 1, 0, 1
8, 2, 2, 0.5, 0.6666666666666666
9, 2, 2, 1, 1
10, 1, 1, 0, 0.25

SELECT id, rank() OVER w, dense_rank() OVER w, percent_rank() OVER w, cume_dist() OVER w FROM sales WINDOW w AS
(PARTITION BY seller)
----
1, 1, 1, 0, 1
2, 1, 1, 0, 1
3, 1, 1, 0, 1
4, 1, 1, 0, 1
5, 1, 1, 0, 1
6, 1, 1, 0, 1
7, 1, 1, 0, 1
8, 1, 1, 0, 1
9, 1, 1, 0, 1
10, 1, 1, 0, 1

SELECT id, row_number() OVER (PARTITION BY region ORDER BY id DESC), ntile(3) OVER (ORDER BY id), ntile(20) OVER
(PARTITION BY seller ORDER BY id) FROM sales
----
1, 4, 1, 1
2, 3, 1, 2
3, 3, 1, 3
4, 2, 1, 1
5, 2, 2, 2
6, 2, 2, 1
7, 1, 2, 2
8, 1, 3, 1
9, 1, 3, 1
10, 1, 3, 3

SELECT row_number() OVER () FROM sales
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

SELECT id, rank() OVER (ORDER BY d), dense_rank() OVER (ORDER BY s DESC), count(*) OVER (PARTITION BY d) FROM edges
----
1, 2, 10, 2
2, 2, 9, 2
3, 6, 7, 1
4, 1, 6, 1
5, 10, 1, 1
6, 8, 5, 2
7, 7, 2, 1
8, 5, 8, 1
9, 8, 3, 2
10, 4, 4, 1

-- A default widens the result, and is not rounded to the column's type.
-- duckdb: SELECT id, lag(CAST(units AS DOUBLE), 1, 0.123456789012) OVER (ORDER BY id) FROM sales WHERE id < 3
SELECT id, lag(CAST(units AS FLOAT), 1, CAST(0.123456789012 AS DOUBLE)) OVER (ORDER BY id) FROM sales WHERE id < 3
----
1, 0.123456789012
2, 5

SELECT id, lag(units) OVER w, lead(units, 2) OVER w, lag(units, 1, -1) OVER w, lead(region, 1, 'end') OVER w, lag(id, 0)
OVER w FROM sales WINDOW w AS (PARTITION BY seller ORDER BY id)
----
1, null, 1, -1, "north", 1
2, 5, null, 5, "south", 2
3, 5, null, 5, "end", 3
4, null, 8, -1, null, 4
5, null, null, null, "north", 5
6, null, null, -1, "east", 6
7, 2, null, 2, "end", 7
8, null, null, -1, "end", 8
9, null, null, -1, "end", 9
10, 7, null, 7, "end", 10

-- duckdb: SELECT id, first_value(pay IGNORE NULLS) OVER w, last_value(pay IGNORE NULLS) OVER w, last_value(pay) OVER w
-- duckdb: FROM staff WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)
SELECT id, first_value(pay) IGNORE NULLS OVER w, last_value(pay) IGNORE NULLS OVER w, last_value(pay) RESPECT NULLS OVER
w FROM staff WINDOW w AS (ORDER BY id ROWS 1 PRECEDING)
----
1, 300.5, 300.5, 300.5
2, 300.5, 200, 200
3, 200, 200, 200
4, 200, 200, null
5, 150.25, 150.25, 150.25
6, 150.25, 100, 100
7, 100, 200, 200
8, 200, -50, -50

SELECT id, sum(units) OVER (), avg(units) OVER (PARTITION BY region), max(region) OVER (PARTITION BY seller, id % 2),
count(*) OVER (PARTITION BY price) FROM sales
----
1, 43, 5, "south", 2
2, 43, 5, "north", 2
3, 43, 5.5, "south", 1
4, 43, 5.5, "south", 1
5, 43, 5, null, 1
6, 43, 5, "north", 1
7, 43, 2, "east", 1
8, 43, 5.5, "south", 1
9, 43, 5, null, 1
10, 43, 5, "south", 1

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS UNBOUNDED PRECEDING)
----
1, 1, 5, 9.99, "north", 1, 5, null
2, 2, 10, 9.99, "north", 1, 5, 2
3, 3, 11, 9.99, "south", 1, 1, 2
4, 4, 11, 0.1, "south", 1, null, 2
5, 5, 18, 0.1, "south", 1, 7, 2
6, 6, 20, 0.1, "south", 1, 2, 2
7, 7, 22, -3.5, "south", 1, 2, 2
8, 8, 32, -3.5, "south", 1, 10, 2
9, 9, 35, -3.5, "south", 1, 3, 2
10, 10, 43, -3.5, "south", 1, 8, 2

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1
FOLLOWING)
----
1, 2, 10, 9.99, "north", 1, 5, 2
2, 3, 11, 9.99, "south", 1, 1, 2
3, 3, 6, 0.1, "south", 2, null, 3
4, 3, 8, 0.1, "south", 3, 7, 4
5, 3, 9, 0.1, "south", 4, 2, 5
6, 3, 11, -3.5, "north", 5, 2, 6
7, 3, 14, -3.5, "south", 6, 10, 7
8, 3, 15, -3.5, "south", 7, 3, 8
9, 3, 21, 1, "south", 8, 8, 9
10, 2, 11, 1, "north", 9, 8, 10

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN CURRENT ROW AND
UNBOUNDED FOLLOWING)
----
1, 10, 43, -3.5, "south", 1, 8, 2
2, 9, 38, -3.5, "south", 2, 8, 3
3, 8, 33, -3.5, "south", 3, 8, 4
4, 7, 32, -3.5, "south", 4, 8, 5
5, 6, 32, -3.5, "south", 5, 8, 6
6, 5, 25, -3.5, "south", 6, 8, 7
7, 4, 23, -3.5, "south", 7, 8, 8
8, 3, 21, 1, "south", 8, 8, 9
9, 2, 11, 1, "north", 9, 8, 10
10, 1, 8, 55.55, "north", 10, 8, null

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2
PRECEDING)
----
1, 0, null, null, null, null, null, null
2, 0, null, null, null, null, null, null
3, 1, 5, 9.99, "north", 1, 5, null
4, 2, 10, 9.99, "north", 1, 5, 2
5, 2, 6, 9.99, "south", 2, 1, 3
6, 2, 1, 0.1, "south", 3, null, 4
7, 2, 7, 0.1, "south", 4, 7, 5
8, 2, 9, 0.2, "north", 5, 2, 6
9, 2, 4, -3.5, "north", 6, 2, 7
10, 2, 12, -3.5, "south", 7, 10, 8

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 100
FOLLOWING)
----
1, 8, 33, -3.5, "south", 3, 8, 4
2, 7, 32, -3.5, "south", 4, 8, 5
3, 6, 32, -3.5, "south", 5, 8, 6
4, 5, 25, -3.5, "south", 6, 8, 7
5, 4, 23, -3.5, "south", 7, 8, 8
6, 3, 21, 1, "south", 8, 8, 9
7, 2, 11, 1, "north", 9, 8, 10
8, 1, 8, 55.55, "north", 10, 8, null
9, 0, null, null, null, null, null, null
10, 0, null, null, null, null, null, null

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS CURRENT ROW)
----
1, 1, 5, 9.99, "north", 1, 5, null
2, 1, 5, 9.99, "north", 2, 5, null
3, 1, 1, 100, "south", 3, 1, null
4, 1, null, 0.1, "south", 4, null, null
5, 1, 7, 0.2, null, 5, 7, null
6, 1, 2, null, "north", 6, 2, null
7, 1, 2, -3.5, "east", 7, 2, null
8, 1, 10, 12.25, "south", 8, 10, null
9, 1, 3, 1, null, 9, 3, null
10, 1, 8, 55.55, "north", 10, 8, null

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 2
PRECEDING)
----
1, 0, null, null, null, null, null, null
2, 0, null, null, null, null, null, null
3, 0, null, null, null, null, null, null
4, 0, null, null, null, null, null, null
5, 0, null, null, null, null, null, null
6, 0, null, null, null, null, null, null
7, 0, null, null, null, null, null, null
8, 0, null, null, null, null, null, null
9, 0, null, null, null, null, null, null
10, 0, null, null, null, null, null, null

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1
FOLLOWING EXCLUDE CURRENT ROW)
----
1, 1, 5, 9.99, "north", 2, 5, null
2, 2, 6, 9.99, "south", 1, 1, 3
3, 2, 5, 0.1, "south", 2, null, 4
4, 2, 8, 0.2, "south", 3, 7, 5
5, 2, 2, 0.1, "south", 4, 2, 6
6, 2, 9, -3.5, "east", 5, 2, 7
7, 2, 12, 12.25, "south", 6, 10, 8
8, 2, 5, -3.5, "east", 7, 3, 9
9, 2, 18, 12.25, "south", 8, 8, 10
10, 1, 3, 1, null, 9, 3, null

SELECT id, count(*) OVER w, sum(units) OVER w, min(price) OVER w, max(region) OVER w, first_value(id) OVER w,
last_value(units) OVER w, nth_value(id, 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING
AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW)
----
1, 9, 38, -3.5, "south", 2, 8, 3
2, 9, 38, -3.5, "south", 1, 8, 3
3, 9, 42, -3.5, "south", 1, 8, 2
4, 9, 43, -3.5, "south", 1, 8, 2
5, 9, 36, -3.5, "south", 1, 8, 2
6, 9, 41, -3.5, "south", 1, 8, 2
7, 9, 41, 0.1, "south", 1, 8, 2
8, 9, 33, -3.5, "south", 1, 8, 2
9, 9, 40, -3.5, "south", 1, 8, 2
10, 9, 35, -3.5, "south", 1, 3, 2

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units)
----
1, 6, 5, 28, 4.666666666666667, 1, 100
2, 6, 5, 28, 4.666666666666667, 1, 100
3, 1, 1, 3, 3, 3, 100
4, 10, 9, 55, 5.5, 1, 100
5, 7, 6, 33, 4.714285714285714, 1, 100
6, 3, 2, 16, 5.333333333333333, 3, 100
7, 3, 2, 16, 5.333333333333333, 3, 100
8, 9, 8, 51, 5.666666666666667, 1, 100
9, 4, 3, 25, 6.25, 3, 100
10, 8, 7, 43, 5.375, 1, 100

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
----
1, 6, 6, 30, 5, 1, 55.55
2, 6, 6, 30, 5, 1, 55.55
3, 10, 9, 55, 5.5, 1, 100
4, 1, 1, 4, 4, 4, 0.1
5, 4, 4, 27, 6.75, 4, 55.55
6, 9, 8, 52, 5.777777777777778, 1, 55.55
7, 9, 8, 52, 5.777777777777778, 1, 55.55
8, 2, 2, 12, 6, 4, 12.25
9, 7, 7, 39, 5.571428571428571, 1, 55.55
10, 3, 3, 22, 7.333333333333333, 4, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units RANGE CURRENT ROW)
----
1, 2, 2, 3, 1.5, 1, 9.99
2, 2, 2, 3, 1.5, 1, 9.99
3, 1, 1, 3, 3, 3, 100
4, 1, 1, 4, 4, 4, 0.1
5, 1, 1, 5, 5, 5, 0.2
6, 2, 1, 13, 6.5, 6, -3.5
7, 2, 1, 13, 6.5, 6, -3.5
8, 1, 1, 8, 8, 8, 12.25
9, 1, 1, 9, 9, 9, 1
10, 1, 1, 10, 10, 10, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING)
----
1, 3, 3, 12, 4, 1, 9.99
2, 3, 3, 12, 4, 1, 9.99
3, 3, 2, 16, 5.333333333333333, 3, 100
4, 1, 1, 4, 4, 4, 0.1
5, 4, 4, 18, 4.5, 1, 55.55
6, 4, 3, 25, 6.25, 3, 100
7, 4, 3, 25, 6.25, 3, 100
8, 2, 2, 18, 9, 8, 55.55
9, 4, 3, 25, 6.25, 3, 100
10, 2, 2, 15, 7.5, 5, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units DESC RANGE BETWEEN 2 PRECEDING AND CURRENT ROW)
----
1, 3, 3, 8, 2.6666666666666665, 1, 9.99
2, 3, 3, 8, 2.6666666666666665, 1, 9.99
3, 4, 3, 25, 6.25, 3, 100
4, 1, 1, 4, 4, 4, 0.1
5, 2, 2, 15, 7.5, 5, 55.55
6, 3, 2, 22, 7.333333333333333, 6, 1
7, 3, 2, 22, 7.333333333333333, 6, 1
8, 1, 1, 8, 8, 8, 12.25
9, 3, 3, 12, 4, 1, 9.99
10, 2, 2, 18, 9, 8, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units NULLS FIRST RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING)
----
1, 2, 2, 15, 7.5, 5, 55.55
2, 2, 2, 15, 7.5, 5, 55.55
3, 3, 2, 22, 7.333333333333333, 6, 1
4, 1, 1, 4, 4, 4, 0.1
5, 2, 2, 18, 9, 8, 55.55
6, 3, 3, 12, 4, 1, 9.99
7, 3, 3, 12, 4, 1, 9.99
8, 0, 0, null, null, null, null
9, 2, 2, 3, 1.5, 1, 9.99
10, 1, 1, 8, 8, 8, 12.25

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units RANGE BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
----
1, 4, 3, 25, 6.25, 3, 100
2, 4, 3, 25, 6.25, 3, 100
3, 0, 0, null, null, null, null
4, 10, 9, 55, 5.5, 1, 100
5, 6, 5, 28, 4.666666666666667, 1, 100
6, 1, 1, 3, 3, 3, 100
7, 1, 1, 3, 3, 3, 100
8, 8, 7, 43, 5.375, 1, 100
9, 3, 2, 16, 5.333333333333333, 3, 100
10, 7, 6, 33, 4.714285714285714, 1, 100

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING)
----
1, 4, 4, 17, 4.25, 1, 9.99
2, 4, 4, 17, 4.25, 1, 9.99
3, 3, 2, 16, 5.333333333333333, 3, 100
4, 2, 2, 12, 6, 4, 12.25
5, 4, 4, 18, 4.5, 1, 55.55
6, 4, 3, 25, 6.25, 3, 100
7, 4, 3, 25, 6.25, 3, 100
8, 3, 3, 22, 7.333333333333333, 4, 55.55
9, 5, 4, 25, 5, 1, 9.99
10, 3, 3, 23, 7.666666666666667, 5, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units DESC GROUPS BETWEEN 2 PRECEDING AND 1 PRECEDING)
----
1, 2, 2, 15, 7.5, 5, 55.55
2, 2, 2, 15, 7.5, 5, 55.55
3, 3, 2, 22, 7.333333333333333, 6, 1
4, 0, 0, null, null, null, null
5, 2, 2, 18, 9, 8, 55.55
6, 3, 3, 12, 4, 1, 9.99
7, 3, 3, 12, 4, 1, 9.99
8, 1, 1, 4, 4, 4, 0.1
9, 3, 3, 8, 2.6666666666666665, 1, 9.99
10, 2, 2, 12, 6, 4, 12.25

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING)
----
1, 4, 4, 27, 6.75, 4, 55.55
2, 4, 4, 27, 6.75, 4, 55.55
3, 9, 8, 52, 5.777777777777778, 1, 55.55
4, 0, 0, null, null, null, null
5, 3, 3, 22, 7.333333333333333, 4, 55.55
6, 7, 7, 39, 5.571428571428571, 1, 55.55
7, 7, 7, 39, 5.571428571428571, 1, 55.55
8, 1, 1, 4, 4, 4, 0.1
9, 6, 6, 30, 5, 1, 55.55
10, 2, 2, 12, 6, 4, 12.25

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE NO OTHERS)
----
1, 4, 4, 17, 4.25, 1, 9.99
2, 4, 4, 17, 4.25, 1, 9.99
3, 3, 2, 16, 5.333333333333333, 3, 100
4, 2, 2, 12, 6, 4, 12.25
5, 4, 4, 18, 4.5, 1, 55.55
6, 4, 3, 25, 6.25, 3, 100
7, 4, 3, 25, 6.25, 3, 100
8, 3, 3, 22, 7.333333333333333, 4, 55.55
9, 5, 4, 25, 5, 1, 9.99
10, 3, 3, 23, 7.666666666666667, 5, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE CURRENT ROW)
----
1, 3, 3, 16, 5.333333333333333, 2, 9.99
2, 3, 3, 15, 5, 1, 9.99
3, 2, 1, 13, 6.5, 6, -3.5
4, 1, 1, 8, 8, 8, 12.25
5, 3, 3, 13, 4.333333333333333, 1, 55.55
6, 3, 3, 19, 6.333333333333333, 3, 100
7, 3, 2, 18, 6, 3, 100
8, 2, 2, 14, 7, 4, 55.55
9, 4, 3, 16, 4, 1, 9.99
10, 2, 2, 13, 6.5, 5, 12.25

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE GROUP)
----
1, 2, 2, 14, 7, 5, 1
2, 2, 2, 14, 7, 5, 1
3, 2, 1, 13, 6.5, 6, -3.5
4, 1, 1, 8, 8, 8, 12.25
5, 3, 3, 13, 4.333333333333333, 1, 55.55
6, 2, 2, 12, 6, 3, 100
7, 2, 2, 12, 6, 3, 100
8, 2, 2, 14, 7, 4, 55.55
9, 4, 3, 16, 4, 1, 9.99
10, 2, 2, 13, 6.5, 5, 12.25

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING EXCLUDE TIES)
----
1, 3, 3, 15, 5, 1, 9.99
2, 3, 3, 16, 5.333333333333333, 2, 9.99
3, 3, 2, 16, 5.333333333333333, 3, 100
4, 2, 2, 12, 6, 4, 12.25
5, 4, 4, 18, 4.5, 1, 55.55
6, 3, 2, 18, 6, 3, 100
7, 3, 3, 19, 6.333333333333333, 3, 100
8, 3, 3, 22, 7.333333333333333, 4, 55.55
9, 5, 4, 25, 5, 1, 9.99
10, 3, 3, 23, 7.666666666666667, 5, 55.55

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units RANGE UNBOUNDED PRECEDING EXCLUDE GROUP)
----
1, 4, 3, 25, 6.25, 3, 100
2, 4, 3, 25, 6.25, 3, 100
3, 0, 0, null, null, null, null
4, 9, 8, 51, 5.666666666666667, 1, 100
5, 6, 5, 28, 4.666666666666667, 1, 100
6, 1, 1, 3, 3, 3, 100
7, 1, 1, 3, 3, 3, 100
8, 8, 7, 43, 5.375, 1, 100
9, 3, 2, 16, 5.333333333333333, 3, 100
10, 7, 6, 33, 4.714285714285714, 1, 100

SELECT id, count(*) OVER w, count(price) OVER w, sum(id) OVER w, avg(id) OVER w, min(id) OVER w, max(price) OVER w FROM
sales WINDOW w AS (ORDER BY units GROUPS BETWEEN 1 FOLLOWING AND 2 FOLLOWING EXCLUDE TIES)
----
1, 2, 2, 15, 7.5, 5, 55.55
2, 2, 2, 15, 7.5, 5, 55.55
3, 3, 2, 22, 7.333333333333333, 6, 1
4, 0, 0, null, null, null, null
5, 2, 2, 18, 9, 8, 55.55
6, 3, 3, 12, 4, 1, 9.99
7, 3, 3, 12, 4, 1, 9.99
8, 1, 1, 4, 4, 4, 0.1
9, 3, 3, 8, 2.6666666666666665, 1, 9.99
10, 2, 2, 12, 6, 4, 12.25

SELECT id, sum(id) OVER (ORDER BY pay RANGE BETWEEN 49.75 PRECEDING AND 0.5 FOLLOWING) FROM staff
----
1, 1
2, 17
3, 17
4, 4
5, 5
6, 6
7, 17
8, 8

SELECT id, count(*) OVER (ORDER BY hired RANGE BETWEEN INTERVAL '4' DAY PRECEDING AND CURRENT ROW) FROM staff
----
1, 2
2, 1
3, 1
4, 2
5, 1
6, 1
7, 1
8, 2

SELECT id, count(*) OVER (ORDER BY price RANGE BETWEEN 0.1 PRECEDING AND 3 FOLLOWING) FROM sales
----
1, 3
2, 3
3, 1
4, 3
5, 3
6, 1
7, 1
8, 1
9, 1
10, 1

-- The bounds of these frames lie outside the range of LONG.
-- duckdb: SELECT id, count(*) OVER (ORDER BY l::HUGEINT RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING) FROM edges
SELECT id, count(*) OVER (ORDER BY l RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING) FROM edges
----
1, 3
2, 3
3, 2
4, 1
5, 1
6, 2
7, 2
8, 1
9, 2
10, 3

-- A huge or infinite value leaves no trace once it is out of the frame.
SELECT id, sum(d) OVER (ORDER BY id ROWS 1 PRECEDING), sum(CASE WHEN id = 1 THEN 1e30 ELSE 1e0 END) OVER (ORDER BY id
ROWS 1 PRECEDING) FROM edges
----
1, 0, 1e+30
2, 0, 1e+30
3, 1.7976931348623157e+308, 2
4, "-Infinity", 2
5, "-Infinity", 2
6, "NaN", 2
7, "NaN", 2
8, "Infinity", 2
9, "NaN", 2
10, "NaN", 2

SELECT id, var_pop(units) OVER w, count(DISTINCT region) OVER w, sum(DISTINCT units) OVER w, bool_or(units > 6) OVER w,
count(*) FILTER (WHERE seller = 2) OVER w FROM sales WINDOW w AS (ORDER BY id ROWS 2 PRECEDING)
----
1, 0, 1, 5, false, 1
2, 0, 1, 5, false, 2
3, 3.555555555555556, 2, 6, false, 3
4, 4, 2, 6, false, 2
5, 9, 1, 8, true, 1
6, 6.25, 2, 9, true, 0
7, 5.5555555555555545, 2, 9, true, 0
8, 14.222222222222223, 3, 12, true, 0
9, 12.666666666666666, 2, 15, true, 0
10, 8.666666666666666, 2, 21, true, 0

-- duckdb: SELECT id, max(units) OVER w, count(DISTINCT region) OVER w FROM sales WINDOW w AS (PARTITION BY seller
-- duckdb: ORDER BY id)
SELECT id, percentile(units, 100) OVER w, distinctCountHLL(region) OVER w FROM sales WINDOW w AS (PARTITION BY seller
ORDER BY id)
----
1, 5, 1
2, 5, 1
3, 5, 2
4, null, 1
5, 7, 1
6, 2, 1
7, 2, 2
8, 10, 1
9, 3, 0
10, 8, 2

-- duckdb: SELECT id, string_agg(region, '>') OVER (ORDER BY id ROWS 1 PRECEDING) FROM sales
SELECT id, listAgg(region, '>') OVER (ORDER BY id ROWS 1 PRECEDING) FROM sales
----
1, "north"
2, "north>north"
3, "north>south"
4, "south>south"
5, "south"
6, "north"
7, "north>east"
8, "east>south"
9, "south"
10, "north"

SELECT id, sum(units) OVER (w ORDER BY id), sum(units) OVER w FROM sales WINDOW w AS (PARTITION BY region)
----
1, 5, 20
2, 10, 20
3, 1, 11
4, 1, 11
5, 7, 10
6, 12, 20
7, 2, 2
8, 11, 11
9, 10, 10
10, 20, 20

SELECT region, sum(units), sum(sum(units)) OVER (ORDER BY region), 100.0 * count(*) / sum(count(*)) OVER () FROM sales
GROUP BY region
----
"east", 2, 2, 10
"north", 20, 22, 40
"south", 11, 33, 30
null, 10, 43, 20

SELECT DISTINCT region, count(*) OVER (PARTITION BY region) FROM sales
----
"east", 1
"north", 4
"south", 3
null, 2

SELECT id FROM sales ORDER BY row_number() OVER (PARTITION BY region ORDER BY id), id LIMIT 5
----
1
3
5
7
2

SELECT id, count(*) OVER () FROM sales ORDER BY id LIMIT 2
----
1, 10
2, 10

SELECT id, rank() OVER (ORDER BY pay), sum(pay) OVER () FROM nothing
----

SELECT id FROM sales QUALIFY row_number() OVER (PARTITION BY region ORDER BY units DESC, id) = 1
----
4
5
7
10

SELECT id, rank() OVER (PARTITION BY seller ORDER BY units DESC) AS place FROM sales QUALIFY place <= 1
----
1, 1
2, 1
4, 1
6, 1
7, 1
8, 1
9, 1

SELECT id, dense_rank() OVER (ORDER BY units) AS place FROM sales WHERE id > 1 QUALIFY place < 3 AND id <> 6
----
3, 1
7, 2

-- Only a filter on the partition key may move below the window.
SELECT * FROM (SELECT id, region, sum(units) OVER (PARTITION BY region ORDER BY id) AS running FROM sales) AS t WHERE
region = 'north' AND id > 2
----
6, "north", 12
10, "north", 20

-- The terms are small LONGs, and their sum is a DOUBLE.
SELECT region, avg(count(*)) OVER (ORDER BY region ROWS 1 PRECEDING), avg(count(*)) OVER (ORDER BY region)
FROM sales GROUP BY region
----
"east", 1, 1
"north", 2.5, 2.5
"south", 3.5, 2.6666666666666665
null, 2.5, 2.5
