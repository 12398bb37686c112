-- A table of many small segments: that of data/metrics.sql.

-- count
SELECT count(*), min(taken), max(taken) FROM readings;

-- by metric
SELECT metric, count(*), avg(level), max(level) FROM readings GROUP BY metric;

-- the last hour
SELECT metric, avg(level) FROM readings WHERE taken >= TIMESTAMP '2024-01-30 23:00:00' GROUP BY metric;

-- one host by day
SELECT CAST(date_trunc('day', taken) AS TIMESTAMP) AS bucket, avg(level) FROM readings
WHERE host = 'host-77' AND metric = 'cpu' GROUP BY 1 ORDER BY bucket;

-- busiest hosts
SELECT host, count(*) AS peaks FROM readings WHERE level > 900 GROUP BY host ORDER BY peaks DESC, host LIMIT 10;

-- one build
SELECT metric, count(*), sum(level) FROM readings WHERE build = 'v12' GROUP BY metric;

-- traces by prefix
SELECT count(*), count(DISTINCT trace_id) FROM readings WHERE trace_id LIKE 'ab%';

-- latest readings
SELECT reading_id, host, metric, level FROM readings ORDER BY taken DESC, reading_id DESC LIMIT 20;

-- tenants by build
SELECT build, count(DISTINCT tenant_id) FROM readings GROUP BY build;

-- load by zone
SELECT h.zone, sum(r.level * h.cores) FROM readings r JOIN hosts h ON r.host = h.host WHERE r.metric = 'cpu' GROUP BY h.zone;

-- a few tenants
SELECT tenant_id, metric, max(level) FROM readings WHERE tenant_id IN (7, 1234, 4321) GROUP BY tenant_id, metric;

-- hourly peaks
SELECT CAST(date_trunc('hour', taken) AS TIMESTAMP) AS bucket, metric, max(level) FROM readings
WHERE taken >= TIMESTAMP '2024-01-24 00:00:00' GROUP BY 1, 2;
