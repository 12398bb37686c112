-- Decimals are exact, whether they fit 18 digits or not.

use shop

table ledger (id INT, wide BIG_DECIMAL, full18 BIG_DECIMAL(18, 0)) {"segmentRows": 2}
1, "12345678901234567890.125", "999999999999999999"
2, "-12345678901234567890.125", "999999999999999999"
3, "0.001", "-999999999999999999"
4, null, null
5, "12345678901234567890.125", "1"
6, "-0.5", "999999999999999999"

-- types: BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL
SELECT price, price + 1, price - price, price * units, price * price, -price, abs(price) FROM sales
----
-3.5, -2.5, 0, -7, 12.25, 3.5, 3.5
0.1, 1.1, 0, null, 0.01, -0.1, 0.1
0.2, 1.2, 0, 1.4, 0.04, -0.2, 0.2
1, 2, 0, 3, 1, -1, 1
9.99, 10.99, 0, 49.95, 99.8001, -9.99, 9.99
9.99, 10.99, 0, 49.95, 99.8001, -9.99, 9.99
12.25, 13.25, 0, 122.5, 150.0625, -12.25, 12.25
55.55, 56.55, 0, 444.4, 3085.8025, -55.55, 55.55
100, 101, 0, 100, 10000, -100, 100
null, null, null, null, null, null, null

-- types: BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, BIG_DECIMAL, LONG
SELECT sum(price), min(price), max(price), avg(price), count(DISTINCT price) FROM sales
----
185.58, -3.5, 100, 20.62, 8

SELECT sum(price) = 0.3 FROM sales WHERE id IN (4, 5)
----
true

SELECT id FROM sales WHERE price = 9.99
----
1
2

SELECT id FROM sales WHERE price > 9.989
----
1
2
3
8
10

SELECT id FROM sales WHERE price = 9.991
----

SELECT id FROM sales WHERE price <= -3.5
----
7

SELECT id FROM sales WHERE price IN (0.1, 100, 0.205)
----
3
4

SELECT id FROM sales WHERE price > units
----
1
2
3
8
10

SELECT id FROM sales WHERE price * 3 = 0.3
----
4

SELECT price / 4, price % 2 FROM sales WHERE id < 5
----
0.025, 0.1
2.4975, 1.99
2.4975, 1.99
25, 0

SELECT price, count(*) FROM sales GROUP BY price ORDER BY price DESC
----
null, 1
100, 1
55.55, 1
12.25, 1
9.99, 2
1, 1
0.2, 1
0.1, 1
-3.5, 1

SELECT s.id, t.id FROM sales s JOIN staff t ON s.price = t.id
----
9, 1

SELECT CAST(price AS DOUBLE), CAST(units AS DECIMAL(9, 2)), CASE WHEN units > 4 THEN price ELSE units END FROM sales
----
-3.5, 2, 2
0.1, null, null
0.2, 7, 0.2
1, 3, 3
9.99, 5, 9.99
9.99, 5, 9.99
12.25, 10, 12.25
55.55, 8, 55.55
100, 1, 1
null, 2, 2

-- by hand
SELECT CAST(price AS INT), CAST(price AS VARCHAR) FROM sales WHERE id IN (1, 7)
----
9, "9.99"
-3, "-3.5"

SELECT price FROM sales WHERE id < 4 UNION SELECT id FROM staff WHERE id < 3
----
1
2
9.99
100

SELECT id, sum(price) OVER (ORDER BY id ROWS 1 PRECEDING) FROM sales
----
1, 9.99
2, 19.98
3, 109.99
4, 100.1
5, 0.3
6, 0.2
7, -3.5
8, 8.75
9, 13.25
10, 56.55

-- error: execution
SELECT price / 0 FROM sales

-- by hand
SELECT wide, full18 FROM ledger ORDER BY wide, id
----
"-12345678901234567890.125", 999999999999999999
-0.5, 999999999999999999
0.001, -999999999999999999
"12345678901234567890.125", 999999999999999999
"12345678901234567890.125", 1
null, null

-- by hand
SELECT sum(wide), min(wide), max(wide), count(DISTINCT wide) FROM ledger
----
"12345678901234567889.626", "-12345678901234567890.125", "12345678901234567890.125", 4

-- by hand
SELECT wide + 0.875, wide * 8 FROM ledger WHERE id = 1
----
12345678901234567891, 98765431209876543121

-- by hand
SELECT id FROM ledger WHERE wide > 12345678901234567890.124
----
1
5

-- by hand
SELECT full18 + full18, full18 * full18 FROM ledger WHERE id = 1
----
1999999999999999998, 999999999999999998000000000000000001

-- by hand
SELECT sum(a.full18) FROM ledger a, sales WHERE a.full18 > 1
----
29999999999999999970
