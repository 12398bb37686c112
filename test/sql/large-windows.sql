-- Windows whose partitions and frames span batches and threads.

use facts

SELECT id, row_number() OVER (PARTITION BY item ORDER BY amount, id) FROM facts
----
26000 rows with digest 7f5d52615abae59e

SELECT id, rank() OVER (ORDER BY label), dense_rank() OVER (ORDER BY amount DESC) FROM facts
----
26000 rows with digest 46ec2978d86b092b

SELECT id, ntile(7) OVER (PARTITION BY colour ORDER BY id) FROM facts
----
26000 rows with digest 5a6a0afddabde858

SELECT id, lag(label) OVER (PARTITION BY flag ORDER BY seen), lead(amount, 9000, 0) OVER (ORDER BY id) FROM facts
----
26000 rows with digest 5b767d84a01d400e

SELECT id, sum(amount) OVER (ORDER BY id) FROM facts
----
26000 rows with digest bb2597ad8d37bcf2

SELECT id, sum(price) OVER (PARTITION BY phase ORDER BY small) FROM facts
----
26000 rows with digest 81d22d81fbbb0538

SELECT id, count(*) OVER (), max(label) OVER (PARTITION BY wide) FROM facts
----
26000 rows with digest c2b252117327e753

SELECT id, min(amount) OVER (PARTITION BY small ORDER BY id ROWS BETWEEN 100 PRECEDING AND 7 FOLLOWING) FROM facts
----
26000 rows with digest 40fc0e64654c3cb8

SELECT id, max(label) OVER (ORDER BY id ROWS BETWEEN 9000 PRECEDING AND 1 PRECEDING) FROM facts
----
26000 rows with digest c5677eef4ed34116

SELECT id, sum(id) OVER (PARTITION BY colour ORDER BY amount RANGE BETWEEN 10 PRECEDING AND 2.5 FOLLOWING) FROM facts
----
26000 rows with digest 4c6edc30a28b1e1a

SELECT id, sum(amount) OVER (ORDER BY item GROUPS BETWEEN 2 PRECEDING AND 1 FOLLOWING EXCLUDE TIES) FROM facts
----
26000 rows with digest d882a358f9a5ce05

SELECT id, count(DISTINCT item) OVER (PARTITION BY flag ORDER BY id ROWS 50 PRECEDING) FROM facts
----
26000 rows with digest 21457bfdf146c5ae

SELECT id, label FROM facts QUALIFY row_number() OVER (PARTITION BY item ORDER BY wide DESC, id) <= 2
----
6148 rows with digest e62eaece69ec3b9f

SELECT id FROM facts QUALIFY rank() OVER (PARTITION BY colour ORDER BY small) = 1
----
3672 rows with digest fb950ef11064ca9b
