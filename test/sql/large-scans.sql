-- Scans, filters and sorts across blocks, segments and threads.

use facts

SELECT * FROM facts
----
26000 rows with digest 49d1208fb110a07f

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE id BETWEEN 8191 AND 8192
----
2, 16383, 2045.25, "k28674"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE id >= 9999 AND id < 20001
----
10002, 150024999, 4500280.75, "k9987"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE id % 1000 = 0
----
26, 325000, 13307.75, "k9870"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE small < 0
----
11225, 146155390, 5004646.75, "k9954"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE small = 3 AND item > 100 AND amount <= 0
----
547, 7270886, -133527, "k9651"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE item IS NULL OR amount IS NULL
----
3759, 48741289, 564469, "k9933"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE item NOT IN (0, 1, 2, 3000)
----
22306, 290056187, 10027268.75, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE wide > 0
----
12907, 167859833, 5863962.5, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE growing > 255 AND growing <= 27000000
----
11929, 143630001, 5374794.75, "k9987"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE growing = 0
----
261, 3328566, 127322.25, "k9822"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE price BETWEEN 10.005 AND 20.5
----
220, 2711081, 105907.5, "k9294"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE colour = 'red'
----
12153, 157959038, 5469362, "k9996"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE colour > 'red' OR colour = ''
----
5722, 74293564, 2625078, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE colour NOT IN ('blue', '青')
----
20019, 260335209, 8973522.75, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE colour LIKE '%gold'
----
1326, 17115935, 597211, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE length(colour) = 4
----
2262, 29746718, 990354.25, "k9954"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE phase = 'phase 3'
----
3028, 27149711, 1373549.5, "k99"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE phase <> 'phase 3'
----
16972, 172840289, 7653235.25, "k9996"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE phase IS NULL
----
6000, 137997000, 2662988.75, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE label = 'a key with a long prefix 1003'
----
0, null, null, null

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE label LIKE '%prefix 1_7%'
----
432, 5691385, 204124.25, "a key with a long prefix 19796"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE label < 'a key with a long prefix 2'
----
4763, 61331728, 2216240.5, "a key with a long prefix 19994"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE flag
----
6838, 88515502, 3004544.5, "k9999"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE NOT flag OR small = 0
----
15682, 203299186, 7106885, "k9996"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE seen >= TIMESTAMP '2024-01-01 00:00:00' AND seen <
TIMESTAMP '2024-02-01 00:00:00'
----
8928, 70705296, 4028293, "k9996"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE amount > item
----
9624, 124107306, 8236496.25, "k9987"

SELECT count(*), sum(id), sum(amount), max(label) FROM facts WHERE id IN (0, 13, 52, 117, 208, 325, 468, 637, 832, 1053,
1300, 1573, 1872, 2197, 2548, 2925, 3328, 3757, 4212, 4693, 5200, 5733, 6292, 6877, 7488, 8125, 8788, 9477, 10192,
10933, 11700, 12493, 13312, 14157, 15028, 15925, 16848, 17797, 18772, 19773, 20800, 21853, 22932, 24037, 25168)
----
45, 381810, 21355, "k9870"

SELECT id, label, tags, price FROM facts WHERE id IN (0, 8191, 8192, 9999, 10000, 25999)
----
0, "k9870", [13, 13], 980.1
8191, "k28674", [1, 12, 12], null
8192, "a key with a long prefix 36721", [17, 11], 686.64
9999, "k27615", [2, 13, 15], 431.33
10000, "a key with a long prefix 15889", [2, 7], 574.75
25999, "a key with a long prefix 22718", [2, 10, 12], null

SELECT id, CASE WHEN flag THEN colour WHEN small > 0 THEN label ELSE phase || '!' END, coalesce(amount, item, 0) * 2
FROM facts
----
26000 rows with digest 1a8fefee49ab9ea0

SELECT count(*) FROM (SELECT label FROM facts WHERE small <> 0 LIMIT 12345 OFFSET 9000) AS t
----
12345

SELECT id FROM facts ORDER BY id DESC
----
26000 rows with digest 9e54990dea7b69d8

SELECT id FROM facts ORDER BY wide, id
----
26000 rows with digest 54d71e0cdb0aaf62

SELECT id FROM facts ORDER BY amount DESC, id
----
26000 rows with digest 561c790fd9953a1e

SELECT id FROM facts ORDER BY label, id
----
26000 rows with digest 2fb3ec967324088b

SELECT id FROM facts ORDER BY colour DESC NULLS LAST, phase, flag, price, seen
----
26000 rows with digest e9e2acf368951135

SELECT id FROM facts ORDER BY label DESC, id LIMIT 9000 OFFSET 9000
----
9000 rows with digest e008e726ca1bb8f1

SELECT id, label FROM facts ORDER BY amount, id LIMIT 5
----
777, "a key with a long prefix 19337"
15399, "a key with a long prefix 37783"
21044, "a key with a long prefix 18391"
6678, "a key with a long prefix 31738"
17173, "a key with a long prefix 19931"

SELECT id, label FROM facts ORDER BY seen DESC LIMIT 5
----
25999, "a key with a long prefix 22718"
25998, "k2790"
25997, "k23304"
25996, "a key with a long prefix 20813"
25995, "k24813"

SELECT id, label FROM facts ORDER BY small DESC, colour, wide, id LIMIT 5
----
19434, "a key with a long prefix 12266"
11044, "a key with a long prefix 21323"
10859, "a key with a long prefix 1453"
7283, "a key with a long prefix 10274"
5637, "a key with a long prefix 37918"

SELECT id, label FROM facts ORDER BY label DESC NULLS LAST, id LIMIT 5
----
25708, "k9999"
5734, "k9996"
17373, "k9987"
7972, "k9984"
3542, "k9978"

SELECT id, label FROM facts ORDER BY phase NULLS FIRST, id DESC LIMIT 5
----
25999, "a key with a long prefix 22718"
25998, "k2790"
25997, "k23304"
25996, "a key with a long prefix 20813"
25995, "k24813"

SELECT * FROM facts ORDER BY item, id
----
26000 rows with digest 515050031bc961d8

SELECT id, label FROM facts ORDER BY growing, id LIMIT 3 OFFSET 25000
----
25718, "a key with a long prefix 30550"
25729, "a key with a long prefix 13549"
25906, "k27792"

SELECT count(*), sum(id) FROM facts WHERE growing >= (SELECT max(growing) - 1000 FROM facts)
----
17, 425542

SELECT count(*), sum(id) FROM facts WHERE (SELECT min(amount) * 2 + 5 FROM facts) > amount
----
0, null

SELECT count(*) FROM facts WHERE id < (SELECT max(id) FROM facts WHERE id < 0)
----
0

-- There is enough text for an automaton, which finds no groups here. The checked build shows if it reads any.
-- duckdb: SELECT count(*) FROM facts WHERE regexp_matches(label, '[0-9]{2}[^1]')
SELECT count(*) FROM facts WHERE regexpLike(label, '[0-9]{2}[^1]')
----
25292
