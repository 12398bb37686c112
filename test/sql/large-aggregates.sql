-- Grouping and set operations whose tables grow, and are merged across threads.

use facts, items

SELECT count(*), count(item), sum(growing), sum(amount), sum(price), avg(item), min(wide), max(seen), min(label),
max(colour) FROM facts
----
26000, 24724, 804226058715848, 11689773.5, 11781158.37, 814.9085908429057, -4611686018427387904, "2024-03-19 06:35:22.805", "a key with a long prefix 1", "青"

SELECT small, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY small
----
-3, 3672, 3292, 1669737.75, 1661990.4, "a key with a long prefix 10009", 4607944573631601270
-2, 3749, 3384, 1659197, 1674291.97, "a key with a long prefix 1", 4611174814239951029
-1, 3804, 3439, 1675712, 1742575.96, "a key with a long prefix 10000", 4611174814239951029
0, 3716, 3331, 1679051.5, 1722421.05, "a key with a long prefix 10016", 4610390490934679610
1, 3683, 3306, 1691699.5, 1643202.7, "a key with a long prefix 10003", 4610390490934679610
2, 3750, 3379, 1658973, 1691529.02, "a key with a long prefix 1", 4599568612162797763
3, 3626, 3246, 1655402.75, 1645147.27, "a key with a long prefix 10000", 4607944573631601270

SELECT phase, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY phase
----
"phase 0", 1489, 1322, 646892.75, 658287.3, "a key with a long prefix 10012", 4599568612162797763
"phase 1", 3030, 2732, 1398801.75, 1380723.84, "a key with a long prefix 1", 4602015107138985674
"phase 2", 2939, 2627, 1326250.5, 1327518.38, "a key with a long prefix 1", 4611174814239951029
"phase 3", 3028, 2726, 1373549.5, 1400353.12, "a key with a long prefix 10", 4607944573631601270
"phase 4", 2983, 2693, 1327288, 1338289.73, "a key with a long prefix 10000", 4599983557543208703
"phase 5", 3029, 2736, 1398316, 1352269.41, "a key with a long prefix 10009", 4611174814239951029
"phase 6", 2492, 2252, 1118827.75, 1158066.99, "a key with a long prefix 10019", 4610390490934679610
"phase 7", 1010, 906, 436858.5, 439729.68, "a key with a long prefix 10010", 4578796073702659722
null, 6000, 5383, 2662988.75, 2725919.92, "a key with a long prefix 10000", 4610390490934679610

SELECT id, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY id
----
26000 rows with digest 058429a129ddc3a6

SELECT item, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY item
----
3221 rows with digest 329dff5673af13ac

SELECT wide, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY wide
----
10655 rows with digest 99ed9861bd28aa75

SELECT growing, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY growing
----
496 rows with digest e816bcf983e257a5

SELECT amount, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY amount
----
7540 rows with digest c5964e4aca1975ac

SELECT label, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY label
----
18853 rows with digest 4caa05d8ee5432b4

SELECT colour, flag, small, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY
colour, flag, small
----
168 rows with digest 89b812c8298b2184

SELECT item, colour, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY item,
colour
----
10235 rows with digest 4c0a200f8377fefe

SELECT wide, label, price, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY
wide, label, price
----
26000 rows with digest 14d94b7e2aec3098

SELECT id / 3, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY id / 3
----
8667 rows with digest ad207783a9e4dc98

SELECT upper(colour) || phase, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts
GROUP BY upper(colour) || phase
----
57 rows with digest bf33ab0e97cbc98c

SELECT tags, count(*), count(amount), sum(amount), sum(price), min(label), max(wide) FROM facts GROUP BY tags
----
5708 rows with digest 1adf899bd7a078ad

SELECT count(DISTINCT id), count(DISTINCT wide), count(DISTINCT label), count(DISTINCT phase), sum(DISTINCT amount) FROM
facts
----
26000, 10654, 18852, 8, 3758052.75

SELECT colour, count(DISTINCT label), count(DISTINCT item) FILTER (WHERE flag), avg(amount) FROM facts GROUP BY colour
----
"", 1748, 368, 524.7867100371748
"blue", 2150, 416, 489.54733069698466
"green", 3065, 571, 479.54785255326345
"red", 10317, 1463, 501.0408574569439
"ultramarine with a hint of gold", 1277, 253, 504.40118243243245
"ultramarine with a hint of grey", 1403, 280, 489.6422578184592
"青", 1107, 238, 525.7953658536585
null, 2453, 475, 505.7333830421815

SELECT item, count(DISTINCT small), bool_or(flag) FROM facts GROUP BY item
----
3221 rows with digest 62e18a3e742baa06

SELECT DISTINCT label, small FROM facts
----
24389 rows with digest b018fc89e35a56d7

SELECT label, count(*) AS n FROM facts GROUP BY label ORDER BY n DESC, label LIMIT 5
----
null, 511
"a key with a long prefix 21100", 6
"a key with a long prefix 2861", 6
"a key with a long prefix 29339", 6
"a key with a long prefix 32446", 6

SELECT item, colour, flag, grouping(item, colour, flag), sum(amount) FROM facts GROUP BY CUBE (item, colour, flag)
----
34942 rows with digest 9e4c3f658dbffeee

-- duckdb: SELECT small, var_samp(amount), covar_pop(amount, id), mode(item), arg_max(id, seen) FROM facts GROUP BY
-- duckdb: small
SELECT small, var_samp(amount), covar_pop(amount, id), mode(item), lastWithTime(id, seen, 'INT') FROM facts GROUP BY
small
----
-3, 330196.3827827127, -69432.69929942668, 0, 25998
-2, 329863.2392387116, -73537.01629478144, 0, 25993
-1, 336873.94871049694, -17016.64313711716, 0, 25999
0, 335265.0382018763, 121385.48070066022, 0, 25992
1, 333058.7479734732, -13340.56875393586, 0, 25990
2, 327287.4563773708, -59236.09600214327, 0, 25981
3, 336607.42058637075, -106329.88240256775, 0, 25997

-- duckdb: SELECT small, list_sort(list(amount))[count(amount) * 9 // 10 + 1], list_sort(list(id))[count(*) // 2 + 1]
-- duckdb: FROM facts GROUP BY small
SELECT small, percentile(amount, 90), percentile(id, 50) FROM facts GROUP BY small
----
-3, 1300.5, 13084
-2, 1288.5, 13010
-1, 1292, 12984
0, 1305, 12856
1, 1301.5, 13252
2, 1287, 12819
3, 1320.5, 13031

-- tolerance: 0.06
-- duckdb: SELECT flag, count(DISTINCT label), count(DISTINCT wide), quantile_disc(id, 0.9), quantile_disc(id, 0.5),
-- duckdb: quantile_disc(id, 0.75) FROM facts GROUP BY flag
SELECT flag, distinctCountHLL(label, 12), distinctCountHLLPlus(wide), percentileTDigest(id, 90), percentileEst(id, 50),
percentileKLL(id, 75) FROM facts GROUP BY flag
----
false, 11527, 8165, 23388, 12945, 19443
true, 6191, 5151, 23456, 12811, 19493
null, 4785, 4230, 23368, 13400, 19697

-- duckdb: SELECT item, string_agg(label, ',' ORDER BY id DESC) FROM facts GROUP BY item
SELECT item, listAgg(label, ',') WITHIN GROUP (ORDER BY id DESC) FROM facts GROUP BY item
----
3221 rows with digest a2dce0fb859e9630

SELECT tag, count(*), sum(amount) FROM facts CROSS JOIN UNNEST(tags) AS u(tag) GROUP BY tag
----
0, 2636, 1166106
1, 2615, 1166474.75
2, 2693, 1232511
3, 2572, 1160505.5
4, 2614, 1188344.5
5, 2561, 1185870.5
6, 2684, 1180743.25
7, 2605, 1206020.25
8, 2613, 1162159.25
9, 2597, 1160013.5
10, 2592, 1101024.5
11, 2611, 1152109
12, 2549, 1136516.25
13, 2623, 1162754
14, 2661, 1186545.5
15, 2591, 1226726.25
16, 2515, 1137921.5
17, 2538, 1131100.25
18, 2652, 1182563.5
19, 2543, 1167329.5

SELECT item, colour FROM facts WHERE small < 1 UNION SELECT item, colour FROM facts WHERE id > 15000
----
8613 rows with digest d78575a9b318ccd3

SELECT item, colour FROM facts WHERE small < 1 INTERSECT SELECT item, colour FROM facts WHERE id > 15000
----
4431 rows with digest beaaad588ab3be7f

SELECT item, colour FROM facts WHERE small < 1 INTERSECT ALL SELECT item, colour FROM facts WHERE id > 15000
----
8776 rows with digest 96a11eecb204095e

SELECT item, colour FROM facts WHERE small < 1 EXCEPT SELECT item, colour FROM facts WHERE id > 15000
----
2800 rows with digest 7cf341a3b961253a

SELECT item, colour FROM facts WHERE small < 1 EXCEPT ALL SELECT item, colour FROM facts WHERE id > 15000
----
6165 rows with digest e18eb27483c9b3a7

-- The two sides have different dictionaries.
SELECT colour, count(*) FROM (SELECT colour FROM facts UNION ALL SELECT colour FROM items) AS t GROUP BY colour
----
"", 2212
"black", 150
"blue", 3750
"green", 3280
"red", 12153
"ultramarine with a hint of gold", 1544
"ultramarine with a hint of grey", 1734
"青", 1296
null, 2881
