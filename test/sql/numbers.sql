-- Arithmetic, casts and comparisons at the limits of each numeric type.

use edges, shop

-- types: INT, INT, LONG, FLOAT, DOUBLE, STRING, BYTES
SELECT * FROM edges
----
1, 0, 0, 0, 0, "", ""
2, -1, -1, 0, -0.0, " ", "00"
3, 2147483647, 9223372036854775807, 3.4028235e+38, 1.7976931348623157e+308, "twelve bytes", "ff"
4, -2147483648, -9223372036854775808, "-Infinity", "-Infinity", "twelve bytes!", "00ff"
5, null, null, null, null, null, null
6, 255, 9007199254740993, "NaN", "NaN", "twelve bytes?", "000102030405060708090a0b0c0d0e0f"
7, 256, 9007199254740992, "Infinity", "Infinity", "日本語のテキスト", "80"
8, 65536, 4294967296, 0.1, 0.1, "a\"b\\c\n\t", "7f"
9, -129, 9223372036854775806, "NaN", "NaN", "é", "00"
10, 1, 1, 1.5, 1e-300, "z", "ff"

-- types: INT, INT, INT, INT, INT, DOUBLE, INT
SELECT 7 / 2, -7 / 2, 7 % 3, -7 % 3, 7 % -3, 7.0 / 2, 2 + 3 * 4 - -1
----
3, -3, 1, -1, 1, 3.5, 15

-- types: INT, DOUBLE, LONG, INT, INT, DOUBLE, DOUBLE
SELECT id + team, id - pay, id * 3000000000, team / id, team % id, -pay, pay % 7 FROM staff
----
11, -299.5, 3000000000, 10, 0, -300.5, 6.5
12, -198, 6000000000, 5, 0, -200, 4
23, -197, 9000000000, 6, 2, -200, 4
24, null, 12000000000, 5, 0, null, null
25, -145.25, 15000000000, 4, 0, -150.25, 3.25
47, -193, 21000000000, 5, 5, -200, 4
null, -94, 18000000000, null, null, -100, 2
null, 58, 24000000000, null, null, 50, -1

SELECT id FROM staff WHERE (id / 2) * 2 = id
----
2
4
6
8

SELECT l - 1, l / 1, l / 3, l % 10 FROM edges WHERE l > 4294967296
----
9007199254740991, 9007199254740992, 3002399751580330, 2
9007199254740992, 9007199254740993, 3002399751580331, 3
9223372036854775805, 9223372036854775806, 3074457345618258602, 6
9223372036854775806, 9223372036854775807, 3074457345618258602, 7

SELECT id FROM edges WHERE l = 9007199254740993
----
6

SELECT id FROM edges WHERE l > 9007199254740992
----
3
6
9

SELECT id FROM edges WHERE l >= 9223372036854775807
----
3

SELECT id FROM edges WHERE l < -9223372036854775807
----
4

SELECT id FROM edges WHERE l IN (9223372036854775806, -1, 4294967296)
----
2
8
9

SELECT id FROM edges WHERE i <= -2147483648
----
4

SELECT id FROM edges WHERE i > 2147483647
----

SELECT id FROM edges WHERE i = 4294967296
----

SELECT id FROM edges WHERE i BETWEEN -129 AND 255
----
1
2
6
9
10

SELECT id FROM edges WHERE i < l
----
3
6
7
8
9

SELECT id FROM edges WHERE d = 0
----
1
2

SELECT id FROM edges WHERE d < 0
----
4

SELECT id FROM edges WHERE d > 1e308
----
3
6
7
9

SELECT id FROM edges WHERE d = d
----
1
2
3
4
6
7
8
9
10

SELECT id FROM edges WHERE d <> 0.1
----
1
2
3
4
6
7
9
10

SELECT id FROM edges WHERE d = CAST('NaN' AS DOUBLE)
----
6
9

SELECT id FROM edges WHERE d IN (0, CAST('NaN' AS DOUBLE))
----
1
2
6
9

SELECT id FROM edges WHERE NOT (d < 1)
----
3
6
7
9

SELECT id FROM edges WHERE f = CAST(0.1 AS FLOAT)
----
8

SELECT id FROM edges WHERE f = d
----
1
2
4
6
7
9

SELECT id, d + 1, d * 0, -d, d - d FROM edges
----
1, 1, 0, -0.0, 0
2, 1, -0.0, 0, 0
3, 1.7976931348623157e+308, 0, -1.7976931348623157e+308, 0
4, "-Infinity", "NaN", "Infinity", "NaN"
5, null, null, null, null
6, "NaN", "NaN", "NaN", "NaN"
7, "Infinity", "NaN", "-Infinity", "NaN"
8, 1.1, 0, -0.1, 0
9, "NaN", "NaN", "NaN", "NaN"
10, 1, 0, -1e-300, 0

-- by hand
SELECT id, 1 / d FROM edges WHERE id IN (1, 2, 7)
----
1, "Infinity"
2, "-Infinity"
7, 0

-- by hand
SELECT 0.0 / 0, -1.5 / 0
----
"NaN", "-Infinity"

-- types: FLOAT, FLOAT, DOUBLE
SELECT f + f, f * f, CAST(f AS DOUBLE) FROM edges WHERE id IN (8, 10)
----
0.2, 0.010000001, 0.10000000149011612
3, 2.25, 1.5

-- Zeros of either sign are one value, and so are all NaNs.
SELECT count(*) FROM edges GROUP BY d
----
1
1
1
1
1
1
2
2

SELECT count(DISTINCT d), count(DISTINCT f), count(DISTINCT l), count(DISTINCT b) FROM edges
----
7, 7, 9, 7

SELECT a.id, b.id FROM edges a JOIN edges b ON a.d = b.d WHERE a.id < b.id
----
1, 2
6, 9

SELECT a.id, b.id FROM edges a JOIN edges b ON a.i = b.l
----
1, 1
2, 2
10, 10

SELECT l, count(*) FROM edges GROUP BY l
----
-9223372036854775808, 1
-1, 1
0, 1
1, 1
4294967296, 1
9007199254740992, 1
9007199254740993, 1
9223372036854775806, 1
9223372036854775807, 1
null, 1

SELECT i, l, count(*) FROM edges GROUP BY i, l
----
-2147483648, -9223372036854775808, 1
-129, 9223372036854775806, 1
-1, -1, 1
0, 0, 1
1, 1, 1
255, 9007199254740993, 1
256, 9007199254740992, 1
65536, 4294967296, 1
2147483647, 9223372036854775807, 1
null, null, 1

SELECT min(i), max(i), min(l), max(l), min(f), max(f), min(d), max(d), min(s), max(s) FROM edges
----
-2147483648, 2147483647, -9223372036854775808, 9223372036854775807, "-Infinity", "NaN", "-Infinity", "NaN", "", "日本語のテキスト"

SELECT min(d), max(d), sum(d) FROM edges WHERE id IN (6, 9)
----
"NaN", "NaN", "NaN"

-- types: LONG, DOUBLE
SELECT sum(i), avg(i) FROM edges WHERE i > 0
----
2147549695, 429509939

SELECT sum(l) FROM edges WHERE id IN (6, 10)
----
9007199254740994

-- The total fits although a partial sum may not.
SELECT sum(l) FROM edges WHERE id IN (3, 4, 9)
----
9223372036854775805

SELECT avg(l) FROM edges WHERE id IN (3, 9)
----
9223372036854776000

-- error: execution
SELECT i + 1 FROM edges

-- error: execution
SELECT i - 1 FROM edges

-- error: execution
SELECT i * i FROM edges

-- error: execution
SELECT -i FROM edges

-- error: execution
SELECT l + 1 FROM edges

-- error: execution
SELECT l - 1 FROM edges

-- error: execution
SELECT l * 2 FROM edges

-- error: execution
SELECT -l FROM edges

-- error: execution
SELECT l / -1 FROM edges

-- error: execution
SELECT sum(l) FROM edges

-- error: execution
SELECT id / i FROM edges

-- error: execution
SELECT id % i FROM edges

SELECT i + 1 FROM edges WHERE i < 2147483647
----
-2147483647
-128
0
1
2
256
257
65537

-- by hand
SELECT l % -1 FROM edges WHERE id = 4
----
0

-- by hand
SELECT i / 0, i + 2147483647 FROM edges WHERE id = 5
----
null, null

-- by hand
SELECT CAST(2.9 AS INT), CAST(-2.9 AS BIGINT), CAST(' 12 ' AS INT), CAST('1.9' AS INT), CAST('1e3' AS DOUBLE)
----
2, -2, 12, 1, 1000

SELECT CAST(l AS VARCHAR), CAST(CAST(l AS VARCHAR) AS BIGINT), i::BIGINT * 2, CAST(i AS DOUBLE) FROM edges
----
"-1", -1, -2, -1
"-9223372036854775808", -9223372036854775808, -4294967296, -2147483648
"0", 0, 0, 0
"1", 1, 2, 1
"4294967296", 4294967296, 131072, 65536
"9007199254740992", 9007199254740992, 512, 256
"9007199254740993", 9007199254740993, 510, 255
"9223372036854775806", 9223372036854775806, -258, -129
"9223372036854775807", 9223372036854775807, 4294967294, 2147483647
null, null, null, null

-- by hand
SELECT CAST(d AS VARCHAR), CAST(f AS VARCHAR) FROM edges WHERE id IN (2, 8, 10)
----
"-0.0", "-0.0"
"0.1", "0.1"
"1.0E-300", "1.5"

SELECT CAST(remote AS INT), CAST(remote AS VARCHAR), CAST(id - 1 AS BOOLEAN), CAST(NULL AS DOUBLE) FROM staff WHERE id <
5
----
0, "false", false, null
1, "true", true, null
1, "true", true, null
null, null, true, null

-- error: execution | Ada
SELECT CAST(name AS INT) FROM staff WHERE id = 1

SELECT id FROM staff WHERE team = '20'
----
3
4
5

SELECT abs(pay), sign(pay), floor(pay), ceil(pay), sqrt(abs(pay)), power(pay, 2), exp(id), ln(id), log10(id), log2(id)
FROM staff
----
50, -1, -50, -50, 7.0710678118654755, 2500, 2980.9579870417283, 2.0794415416798357, 0.9030899869919435, 3
100, 1, 100, 100, 10, 10000, 403.4287934927351, 1.791759469228055, 0.7781512503836436, 2.584962500721156
150.25, 1, 150, 151, 12.257650672131263, 22575.0625, 148.4131591025766, 1.6094379124341003, 0.6989700043360189, 2.321928094887362
200, 1, 200, 200, 14.142135623730951, 40000, 7.38905609893065, 0.6931471805599453, 0.3010299956639812, 1
200, 1, 200, 200, 14.142135623730951, 40000, 20.085536923187668, 1.0986122886681098, 0.47712125471966244, 1.584962500721156
200, 1, 200, 200, 14.142135623730951, 40000, 1096.6331584284585, 1.9459101490553132, 0.8450980400142568, 2.807354922057604
300.5, 1, 300, 301, 17.334935823359714, 90300.25, 2.718281828459045, 0, 0, 0
null, null, null, null, null, null, 54.598150033144236, 1.3862943611198906, 0.6020599913279624, 2

SELECT sin(id), cos(id), tan(id), atan2(id, 2), degrees(id), cbrt(id), least(id, 3), greatest(id, 2.5) FROM staff WHERE
id < 5
----
-0.7568024953079282, -0.6536436208636119, 1.1578212823495775, 1.1071487177940904, 229.1831180523293, 1.5874010519681996, 3, 4
0.1411200080598672, -0.9899924966004454, -0.1425465430742778, 0.982793723247329, 171.88733853924697, 1.4422495703074085, 3, 3
0.8414709848078965, 0.5403023058681398, 1.5574077246549023, 0.4636476090008061, 57.29577951308232, 1, 1, 2.5
0.9092974268256817, -0.4161468365471424, -2.185039863261519, 0.7853981633974483, 114.59155902616465, 1.2599210498948734, 2, 2.5

-- by hand
SELECT roundDecimal(2.5, 0), roundDecimal(-1.25, 1), roundDecimal(-2.5), truncate(-1.99, 1), round(17, 5), intDiv(-7, 2)
----
3, -1.3, -2, -1.9, 15, -4

-- duckdb: SELECT id & 6, id | 8, xor(id, 5), gcd(id, 12), lcm(id, 4) FROM staff
SELECT bitAnd(id, 6), bitOr(id, 8), bitXor(id, 5), gcd(id, 12), lcm(id, 4) FROM staff
----
0, 8, 13, 4, 8
0, 9, 4, 1, 4
2, 10, 7, 2, 4
2, 11, 6, 3, 12
4, 12, 1, 4, 4
4, 13, 0, 1, 20
6, 14, 3, 6, 12
6, 15, 2, 1, 28

-- duckdb: SELECT id + 3, id * 6 FROM staff WHERE id < 3
SELECT add(id, 1, 2), mult(id, 2, 3) FROM staff WHERE id < 3
----
4, 6
5, 12

SELECT x & 6, x | 1 + 1, x << 2, x >> 1, (~x), x & 4 = 4 FROM (VALUES (5), (8), (NULL)) AS t(x)
----
0, 10, 32, 4, -9, false
4, 7, 20, 2, -6, true
null, null, null, null, null, null
