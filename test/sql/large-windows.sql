-- Windows whose partitions and frames span batches and threads.

use facts

SELECT id, row_number() OVER (PARTITION BY item ORDER BY amount, id) FROM facts
----
26000 rows with digest 6a4649e5cfec672d

SELECT id, rank() OVER (ORDER BY label), dense_rank() OVER (ORDER BY amount DESC) FROM facts
----
26000 rows with digest 6f1c073ec1e00706

SELECT id, ntile(7) OVER (PARTITION BY colour ORDER BY id) FROM facts
----
26000 rows with digest 4eb11e71be1d9f0d

SELECT id, lag(label) OVER (PARTITION BY flag ORDER BY seen), lead(amount, 9000, 0) OVER (ORDER BY id) FROM facts
----
26000 rows with digest e2e9baab88f39a90

SELECT id, sum(amount) OVER (ORDER BY id) FROM facts
----
26000 rows with digest aacad57afe058399

SELECT id, sum(price) OVER (PARTITION BY phase ORDER BY small) FROM facts
----
26000 rows with digest 8c97bcfe98e0e69a

SELECT id, count(*) OVER (), max(label) OVER (PARTITION BY wide) FROM facts
----
26000 rows with digest e31c315387cb8009

SELECT id, min(amount) OVER (PARTITION BY small ORDER BY id ROWS BETWEEN 100 PRECEDING AND 7 FOLLOWING) FROM facts
----
26000 rows with digest c980104c887a30de

SELECT id, max(label) OVER (ORDER BY id ROWS BETWEEN 9000 PRECEDING AND 1 PRECEDING) FROM facts
----
26000 rows with digest 69eb84e86c36d2d0

SELECT id, sum(id) OVER (PARTITION BY colour ORDER BY amount RANGE BETWEEN 10 PRECEDING AND 2.5 FOLLOWING) FROM facts
----
26000 rows with digest c7a9df74b3c2fdd5

SELECT id, sum(amount) OVER (ORDER BY item GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES) FROM facts
----
26000 rows with digest dc78fbfc7b1f92a2

SELECT id, count(DISTINCT item) OVER (PARTITION BY flag ORDER BY id ROWS 50 PRECEDING) FROM facts
----
26000 rows with digest 3e0fb4484c6fd262

SELECT id, label FROM facts QUALIFY row_number() OVER (PARTITION BY item ORDER BY wide DESC, id) <= 2
----
6148 rows with digest 593a0b3f82e63532

SELECT id FROM facts QUALIFY rank() OVER (PARTITION BY colour ORDER BY small) = 1
----
3672 rows with digest 5932f63a2b6f994c

SELECT id, median(amount) OVER (ORDER BY id), quantile_disc(small, 0.25) OVER (ORDER BY item) FROM facts
----
26000 rows with digest 70d680c377f5891c

SELECT id, quantile_cont(item, 0.75) FILTER (WHERE flag) OVER w, quantile_disc(price, 0.5) OVER w
FROM facts WINDOW w AS (PARTITION BY colour ORDER BY id ROWS BETWEEN 900 PRECEDING AND 3 PRECEDING)
----
26000 rows with digest 122d8133f9298193

SELECT id, median(small) OVER (ORDER BY item GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES),
  quantile_disc(phase, 0.5) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)
FROM facts
----
26000 rows with digest 3207170065aaa935

-- DuckDB settles a tie of modes by the order of the rows.
-- duckdb: SELECT a.id, (SELECT b.small FROM facts b WHERE b.id BETWEEN a.id - 20 AND a.id GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1),
-- duckdb: (SELECT b.colour FROM facts b WHERE b.id BETWEEN a.id - 20 AND a.id AND b.colour IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 DESC LIMIT 1) FROM facts a
SELECT id, mode(small) OVER w, mode(colour, 'MAX') OVER w FROM facts WINDOW w AS (ORDER BY id ROWS 20 PRECEDING)
----
26000 rows with digest ed9e4578c212bf3a

-- No row may carry its partition's list into a later window.
SELECT id, median(amount) OVER (PARTITION BY flag), median(small) OVER (), median(item) OVER (PARTITION BY colour),
  rank() OVER (ORDER BY small)
FROM facts
----
26000 rows with digest 6d94acfb77122270
