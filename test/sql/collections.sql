-- Arrays, multi-value columns, maps, UNNEST, JSON and text search.

table posts (id INT, tags STRING ARRAY, scores INT ARRAY, counts MAP(STRING, INT)) {"segmentRows": 2}
1, ["sql", "a tag longer than a view"], [3, 1, 2], {"likes": 4, "shares": 1}
2, ["sql"], [5], {"likes": 7}
3, null, null, null
4, ["wasm", "sql", "wasm"], [2, 2], {"views": 9}

table documents (id INT, body JSON, summary STRING) {"segmentRows": 2}
1, "{\"user\": {\"name\": \"Ada\", \"age\": 36}, \"items\": [{\"sku\": \"a\"}, {\"sku\": \"b\"}], \"paid\": true}", "Fast joins on sorted data"
2, "{\"user\": {\"name\": \"Bj\\u00f6rn\", \"age\": 9}, \"items\": [], \"big\": 9007199254740993}", "Sorted runs, fast merges"
3, "{\"user\": null, \"items\": [{\"sku\": \"b\"}]}", "joining the dots"
4, null, null

-- types: INT, STRING_ARRAY, INT_ARRAY, MAP
SELECT * FROM posts
----
1, ["sql", "a tag longer than a view"], [3, 1, 2], {"likes": 4, "shares": 1}
2, ["sql"], [5], {"likes": 7}
3, null, null, null
4, ["wasm", "sql", "wasm"], [2, 2], {"views": 9}

-- types: INT_ARRAY, STRING_ARRAY, DOUBLE_ARRAY
SELECT ARRAY[1, 2], ARRAY['a', NULL], ARRAY[id, 2.5] FROM posts WHERE id = 1
----
[1, 2], ["a", null], [1, 2.5]

SELECT id, scores[1], tags[2], counts['likes'] FROM posts
----
1, 3, "a tag longer than a view", 4
2, 5, null, 7
3, null, null, null
4, 2, "sql", null

-- duckdb: SELECT id, len(tags), list_min(scores), list_max(scores), list_sum(scores), list_avg(scores),
-- duckdb: list_contains(tags, 'wasm') FROM posts
SELECT id, arrayLength(tags), arrayMin(scores), arrayMax(scores), arraySum(scores), arrayAverage(scores),
arrayContainsString(tags, 'wasm') FROM posts
----
1, 2, 1, 3, 6, 2, false
2, 1, 5, 5, 5, 5, false
3, null, null, null, null, null, null
4, 3, 2, 2, 4, 2, true

-- duckdb: SELECT id, list_sort(scores), list_reverse(tags), array_to_string(tags, '/'), scores[1:1] FROM posts WHERE id
-- duckdb: <> 3
SELECT id, arraySortInt(scores), arrayReverseString(tags), arrayToString(tags, '/'), arraySliceInt(scores, 0, 1) FROM
posts WHERE id <> 3
----
1, [1, 2, 3], ["a tag longer than a view", "sql"], "sql/a tag longer than a view", [3]
2, [5], ["sql"], "sql", [5]
4, [2, 2], ["wasm", "sql", "wasm"], "wasm/sql/wasm", [2]

SELECT id FROM posts WHERE scores = ARRAY[2, 2]
----
4

SELECT id, tag FROM posts CROSS JOIN UNNEST(tags) AS u(tag)
----
1, "a tag longer than a view"
1, "sql"
2, "sql"
4, "sql"
4, "wasm"
4, "wasm"

SELECT id, score, place FROM posts CROSS JOIN UNNEST(scores) WITH ORDINALITY AS u(score, place) WHERE score > 1
----
1, 2, 3
1, 3, 1
2, 5, 1
4, 2, 1
4, 2, 2

-- duckdb: SELECT id, unnest(tags), unnest(scores) FROM posts
SELECT id, tag, score FROM posts CROSS JOIN UNNEST(tags, scores) AS u(tag, score)
----
1, "a tag longer than a view", 1
1, "sql", 3
1, null, 2
2, "sql", 5
4, "sql", 2
4, "wasm", 2
4, "wasm", null

SELECT id, count(*) FROM posts, UNNEST(tags) AS a(tag), UNNEST(scores) AS b(score) GROUP BY id
----
1, 6
2, 1
4, 6

SELECT n FROM UNNEST(ARRAY[3, 1, 3]) AS u(n)
----
1
3
3

SELECT id, (SELECT sum(n) FROM UNNEST(scores) AS u(n)) FROM posts
----
1, 6
2, 5
3, null
4, 4

-- by hand
SELECT countMV(tags), sumMV(scores), minMV(scores), maxMV(scores), avgMV(scores), distinctCountMV(tags),
percentileMV(scores, 50) FROM posts
----
6, 15, 1, 5, 2.5, 3, 2

-- A predicate holds if any element passes it, but a negated one only if all do.
-- sse
-- by hand
SELECT id FROM posts WHERE tags = 'wasm'
----
4

-- sse
-- by hand
SELECT id FROM posts WHERE tags <> 'wasm'
----
1
2

-- sse
-- by hand
SELECT id FROM posts WHERE scores IN (1, 5)
----
1
2

-- sse
-- by hand
SELECT id FROM posts WHERE scores NOT IN (1, 5)
----
4

-- sse
-- by hand
SELECT id FROM posts WHERE scores BETWEEN 4 AND 9 OR tags LIKE '%view'
----
1
2

-- sse
-- by hand
SELECT tags, count(*) FROM posts WHERE id <> 3 GROUP BY tags
----
"sql", 3
"wasm", 2
"a tag longer than a view", 1

-- sse
-- by hand
SELECT tags, scores, count(*) FROM posts WHERE id = 4 GROUP BY tags, scores
----
"sql", 2, 2
"wasm", 2, 4

-- sse
-- by hand
SELECT valueIn(tags, 'sql'), sum(id) FROM posts WHERE id <> 3 GROUP BY 1
----
"sql", 7

-- by hand
SELECT id FROM posts WHERE arrayToMv(tags) = 'wasm'
----
4

-- by hand
SELECT arrayToMv(scores), count(*) FROM posts WHERE id <> 3 GROUP BY arrayToMv(scores) ORDER BY 1
----
1, 1
2, 3
3, 1
5, 1

-- duckdb: SELECT id, coalesce(body ->> '$.user.name', 'nobody'), coalesce((body ->> '$.user.age')::INT, -1),
-- duckdb: coalesce((body ->> '$.big')::BIGINT, 0) FROM documents WHERE id < 4
SELECT id, jsonExtractScalar(body, '$.user.name', 'STRING', 'nobody'), jsonExtractScalar(body, '$.user.age', 'INT', -1),
jsonExtractScalar(body, '$.big', 'LONG', 0) FROM documents WHERE id < 4
----
1, "Ada", 36, 0
2, "Björn", 9, 9007199254740993
3, "nobody", -1, 0

-- by hand
SELECT jsonExtractScalar(body, '$.items[*].sku', 'STRING_ARRAY'), jsonExtractScalar(body, '$.paid', 'BOOLEAN'),
jsonPathString(body, '$.items[1].sku') FROM documents WHERE id = 1
----
["a", "b"], true, "b"

-- error: execution | $.paid
SELECT jsonExtractScalar(body, '$.paid', 'STRING') FROM documents

-- by hand
SELECT id FROM documents WHERE json_match(body, '"$.items[*].sku" = ''b''')
----
1
3

-- by hand
SELECT id FROM documents WHERE json_match(body, '"$.items[0].sku" IN (''b'', ''c'')')
----
3

-- by hand
SELECT id FROM documents WHERE json_match(body, '"$.user.age" > 10 OR "$.big" IS NOT NULL')
----
1
2

-- by hand
SELECT id FROM documents WHERE text_match(summary, 'fast AND sorted')
----
1
2

-- by hand
SELECT id FROM documents WHERE text_match(summary, '"fast joins"')
----
1

-- by hand
SELECT id FROM documents WHERE text_match(summary, 'join* AND NOT data')
----
3

-- by hand
SELECT id FROM documents WHERE text_match(summary, 'merges dots')
----
2
3

table parcels (id INT, body STRING, codes INT ARRAY)
1, "{\"size\": 1}", [1, 2]
2, "{}", []
3, "{}", null
4, "{\"size\": 2}", [3]
5, "{\"size\": 3, \"lost\": 5}", [4]
6, "{\"size\": 3, \"l\\u006fst\": 6}", [5]
7, "{\"size\": 3, \"in\": {\"lost\": 7}, \"is\": \"lost\"}", [6]

-- by hand
SELECT sum(u.code) FROM parcels CROSS JOIN UNNEST(codes) AS u(code) WHERE jsonExtractScalar(body, '$.size', 'INT') < 3
----
6

-- by hand
SELECT sum(jsonExtractScalar(body, '$.lost', 'INT', 0)) FROM parcels
----
11

SELECT x, x = ANY (a), x <> ALL (a), x > ALL (a), NOT x < ANY (a)
FROM (VALUES (1), (3), (NULL)) AS v(x),
  (VALUES ([1, 2]), ([2, NULL]), ([1, NULL]), (CAST([] AS INT[]))) AS w(a)
----
1, false, true, true, true
1, true, false, false, false
1, true, false, false, null
1, null, null, false, false
3, false, true, true, true
3, false, true, true, true
3, null, null, null, null
3, null, null, null, null
null, false, true, true, true
null, null, null, null, null
null, null, null, null, null
null, null, null, null, null

SELECT CAST(a AS DECIMAL(5, 1)[])[1] * 10, CAST([1.26] AS DECIMAL(5, 1)[])[1] * 10 FROM (VALUES ([1.26]), ([2.01])) AS v(a)
----
13, 13
20, 13

-- duckdb: SELECT y, array_agg(x) FILTER (WHERE x IS NOT NULL) OVER (ORDER BY y) FROM (VALUES (1, 1), (NULL, 2)) AS v(x, y)
SELECT y, array_agg(x) IGNORE NULLS OVER (ORDER BY y) FROM (VALUES (1, 1), (NULL, 2)) AS v(x, y)
----
1, [1]
2, [1]
