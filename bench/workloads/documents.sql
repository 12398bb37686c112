-- JSON and multi-value columns, over the table of data/logs.sql.

-- requests by status
-- duckdb: SELECT CAST(body ->> '$.status' AS INT), count(*) FROM requests GROUP BY 1
SELECT jsonExtractScalar(body, '$.status', 'INT'), count(*) FROM requests GROUP BY 1;

-- time by country
-- duckdb: SELECT body ->> '$.user.country', avg(CAST(body ->> '$.took' AS INT)) FROM requests GROUP BY 1
SELECT jsonExtractScalar(body, '$.user.country', 'STRING'), avg(jsonExtractScalar(body, '$.took', 'INT')) FROM requests
GROUP BY 1;

-- a field that few have
-- duckdb: SELECT service, count(*) FROM requests WHERE (body ->> '$.error') = 'timeout' GROUP BY service
SELECT service, count(*) FROM requests WHERE jsonExtractScalar(body, '$.error', 'STRING', '') = 'timeout' GROUP BY service;

-- json_match
-- duckdb: SELECT count(*) FROM requests WHERE (body ->> '$.user.country') = 'DE' AND CAST(body ->> '$.status' AS INT) >= 500
SELECT count(*) FROM requests WHERE json_match(body, '"$.user.country" = ''DE'' AND "$.status" >= 500');

-- one day's top spenders
-- duckdb: SELECT body ->> '$.user.id' AS who, sum(CAST(body ->> '$.items[0].price' AS DOUBLE)) AS spent FROM requests
-- duckdb: WHERE received >= TIMESTAMP '2024-01-07 00:00:00' GROUP BY 1 ORDER BY spent DESC, who LIMIT 10
SELECT jsonExtractScalar(body, '$.user.id', 'STRING') AS who, sum(jsonExtractScalar(body, '$.items[0].price', 'DOUBLE')) AS spent
FROM requests WHERE received >= TIMESTAMP '2024-01-07 00:00:00' GROUP BY 1 ORDER BY spent DESC, who LIMIT 10;

-- latest documents
SELECT request_id, body, tags FROM requests WHERE service = 'service-7' ORDER BY request_id DESC LIMIT 100;

-- has a tag
-- sse
-- duckdb: SELECT service, count(*) FROM requests WHERE list_contains(tags, 'kettle') GROUP BY service
SELECT service, count(*) FROM requests WHERE tags = 'kettle' GROUP BY service LIMIT 100;

-- in any of three experiments
-- sse
-- duckdb: SELECT count(*) FROM requests WHERE list_has_any(experiments, [17, 42, 99])
SELECT count(*) FROM requests WHERE experiments IN (17, 42, 99);

-- group by tag
-- sse
-- duckdb: SELECT tag, count(*) FROM (SELECT unnest(tags) AS tag FROM requests) GROUP BY tag
SELECT tags, count(*) FROM requests GROUP BY tags LIMIT 100;

-- spans by service
-- duckdb: SELECT service, sum(list_sum(span_ms)), max(list_max(span_ms)), sum(len(span_ms)) FROM requests GROUP BY service
SELECT service, sumMV(span_ms), maxMV(span_ms), countMV(span_ms) FROM requests GROUP BY service;

-- experiments by first span
-- duckdb: SELECT experiment, count(DISTINCT service), avg(opening) FROM
-- duckdb: (SELECT unnest(experiments) AS experiment, service, span_ms[1] AS opening FROM requests) GROUP BY experiment
SELECT u.experiment, count(DISTINCT service), avg(arrayElementAtDouble(span_ms, 1))
FROM requests CROSS JOIN UNNEST(experiments) AS u(experiment) GROUP BY u.experiment;

-- failures by tag
-- duckdb: SELECT tag, count(*) FROM (SELECT unnest(tags) AS tag FROM requests WHERE CAST(body ->> '$.status' AS INT) >= 500)
-- duckdb: GROUP BY tag
SELECT u.tag, count(*) FROM requests CROSS JOIN UNNEST(tags) AS u(tag) WHERE jsonExtractScalar(body, '$.status', 'INT') >= 500
GROUP BY u.tag;
