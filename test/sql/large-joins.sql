-- Joins and subqueries across blocks, segments and threads, with either side larger.

use facts, items

SELECT f.id, i.label FROM facts f JOIN items i ON f.item = i.item
----
21845 rows with digest 36832157cc25b5c5

SELECT f.id, i.label FROM facts f LEFT JOIN items i ON f.item = i.item
----
26000 rows with digest 20ea96e05f6f74f3

SELECT f.id, i.label FROM facts f RIGHT JOIN items i ON f.item = i.item
----
21903 rows with digest b34f54fa5ceb2867

SELECT f.id, i.label FROM facts f FULL JOIN items i ON f.item = i.item
----
26058 rows with digest b2fc0b44e1bd42bd

SELECT f.id, f.label, i.item FROM items i JOIN facts f ON f.wide = i.wide AND f.amount < i.weight
----
2321 rows with digest 3b7b1788132a311f

SELECT f.id, f.label, i.item FROM items i LEFT JOIN facts f ON f.wide = i.wide AND f.amount < i.weight
----
3871 rows with digest e9143d117fe9bb0a

SELECT f.id, f.label, i.item FROM items i RIGHT JOIN facts f ON f.wide = i.wide AND f.amount < i.weight
----
26000 rows with digest d0fe4d9055735e87

SELECT f.id, f.label, i.item FROM items i FULL JOIN facts f ON f.wide = i.wide AND f.amount < i.weight
----
27550 rows with digest 68034a18727916cd

SELECT f.id, i.item, i.colour FROM facts f JOIN items i ON f.label = i.label
----
1978 rows with digest 8cd1e3526a32c2a5

SELECT f.id, i.item, i.colour FROM facts f LEFT JOIN items i ON f.label = i.label
----
26000 rows with digest b2867674bd7a7dd4

SELECT f.id, i.item, i.colour FROM facts f RIGHT JOIN items i ON f.label = i.label
----
3525 rows with digest 337700b4ae846a15

SELECT f.id, i.item, i.colour FROM facts f FULL JOIN items i ON f.label = i.label
----
27547 rows with digest ce02acbfbb15dffd

SELECT f.id, i.item FROM (SELECT * FROM items WHERE kind = 3) AS i JOIN facts f ON f.item = i.item AND f.colour =
i.colour
----
154 rows with digest 388557441e2fa291

SELECT f.id, i.item FROM (SELECT * FROM items WHERE kind = 3) AS i LEFT JOIN facts f ON f.item = i.item AND f.colour =
i.colour
----
332 rows with digest a77b78853f8fcb98

SELECT f.id, i.item FROM (SELECT * FROM items WHERE kind = 3) AS i RIGHT JOIN facts f ON f.item = i.item AND f.colour =
i.colour
----
26000 rows with digest df46251a148fa7ee

SELECT f.id, i.item FROM (SELECT * FROM items WHERE kind = 3) AS i FULL JOIN facts f ON f.item = i.item AND f.colour =
i.colour
----
26178 rows with digest bafa1f7eb79ee155

SELECT count(*), sum(a.id - b.id) FROM facts a JOIN facts b ON a.label = b.label AND a.small = b.small
----
27753, 0

SELECT a.id, b.label FROM facts a JOIN facts b ON a.id = b.id + 8000
----
18000 rows with digest f005975845616680

SELECT count(*), sum(f.id), sum(i.item) FROM facts f JOIN items i ON f.amount = i.weight
----
8703, 113338942, 13096732

-- One key matches more rows than a batch holds.
SELECT i.item, count(*), sum(f.id) FROM items i LEFT JOIN facts f ON i.colour = f.colour WHERE i.item < 8 GROUP BY
i.item
----
2, 2262, 29746718
3, 2262, 29746718
4, 1, null
5, 1449, 18839842
6, 2262, 29746718
7, 2262, 29746718

SELECT a.id, count(*) FROM (SELECT * FROM facts WHERE id < 3) AS a JOIN facts b ON a.flag = b.flag GROUP BY a.id
----
0, 6838
1, 13972
2, 13972

SELECT count(*), count(f.id), count(i.item) FROM facts f FULL JOIN (SELECT * FROM items WHERE item < 6) AS i ON f.amount
BETWEEN i.weight AND i.weight + 3
----
26000, 26000, 149

SELECT i.kind, j.colour, sum(f.amount) FROM facts f JOIN items i ON f.item = i.item JOIN items j ON f.wide = j.wide
WHERE i.weight < 100 AND j.kind IN (1, 2) GROUP BY 1, 2
----
45 rows with digest 4277b8545233ffd0

SELECT count(*), sum(id) FROM facts f WHERE item IN (SELECT item FROM items WHERE kind = 1)
----
1583, 20442591

SELECT count(*), sum(id) FROM facts f WHERE label NOT IN (SELECT label FROM items)
----
23511, 305816198

SELECT count(*), sum(id) FROM facts f WHERE wide IN (SELECT wide FROM items WHERE weight > 900) OR small = 0
----
4221, 54131215

SELECT count(*), sum(id) FROM facts f WHERE NOT EXISTS (SELECT 1 FROM items i WHERE i.item = f.item AND i.weight >
f.amount)
----
15991, 207922209

SELECT count(*), sum(id) FROM facts f WHERE amount > (SELECT avg(amount) FROM facts g WHERE g.item = f.item)
----
10972, 141687130

SELECT count(*), sum(id) FROM facts f WHERE EXISTS (SELECT 1 FROM facts g WHERE g.wide = f.wide AND g.id < f.id)
----
14869, 238045266

SELECT count(*), sum(item) FROM items i WHERE label IN (SELECT label FROM facts)
----
1453, 2190778

SELECT count(*), sum(item) FROM items i WHERE item NOT IN (SELECT item FROM facts WHERE item > 0)
----
58, 135230

SELECT count(*), sum(item) FROM items i WHERE item NOT IN (SELECT item FROM facts)
----
0, null

SELECT count(*), sum(item) FROM items i WHERE NOT EXISTS (SELECT 1 FROM facts f WHERE f.item = i.item AND f.colour <>
i.colour)
----
413, 706764

SELECT count(*), sum(item) FROM items i WHERE weight > ALL (SELECT amount FROM facts f WHERE f.item = i.item)
----
329, 710737

SELECT i.item, f.id FROM items i, LATERAL (SELECT id FROM facts f WHERE f.item = i.item ORDER BY amount, id LIMIT 2) AS
f
----
5649 rows with digest f0dea7603a9890af

-- duckdb: SELECT a.id, b.id FROM facts a ASOF LEFT JOIN facts b ON a.item = b.item AND a.seen > b.seen
SELECT a.id, b.id FROM facts a LEFT ASOF JOIN facts b MATCH_CONDITION (a.seen > b.seen) ON a.item = b.item
----
26000 rows with digest e5b588aab988e861

SELECT count(*) FROM items WHERE item >= ALL (SELECT weight FROM items)
----
2002

SELECT kind < ANY (SELECT kind - 5 FROM items), kind = ALL (SELECT kind FROM items), count(*) FROM items GROUP BY 1, 2
----
true, false, 1422
null, false, 1451
null, null, 127

SELECT count(*) FROM facts WHERE (wide, small) NOT IN (SELECT wide, small FROM facts WHERE id > 9000 AND wide IS NOT
NULL) AND wide IS NOT NULL
----
7208
