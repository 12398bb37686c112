-- Functions on enough rows to be evaluated once for each value of a dictionary or of a small range of integers.

use facts

-- duckdb: SELECT strftime(seen, '%Y-%m-%d'), count(*) FROM facts GROUP BY 1
SELECT toDateTime(seen, 'yyyy-MM-dd'), count(*) FROM facts GROUP BY 1
----
91 rows with digest 5b10ef3779cb31f1

-- duckdb: SELECT strftime(seen + INTERVAL 330 MINUTE, '%a %I %p'), count(*) FROM facts WHERE id < 15000 GROUP BY 1
SELECT toDateTime(seen, 'EEE hh a', 'Asia/Kolkata'), count(*) FROM facts WHERE id < 15000 GROUP BY 1
----
168 rows with digest 9f84bcf7a493ec3b

SELECT year(seen), month(seen), quarter(seen), sum(dayOfMonth(seen)), sum(week(seen)), count(*) FROM facts GROUP BY 1, 2, 3
----
2023, 12, 4, 88128, 178272, 3456
2024, 1, 1, 142848, 24480, 8928
2024, 2, 1, 125280, 58464, 8352
2024, 3, 1, 50768, 54528, 5264

SELECT CAST(date_trunc('month', seen) AS TIMESTAMP), CAST(date_trunc('week', seen) AS TIMESTAMP), count(*) FROM facts
GROUP BY 1, 2
----
"2023-12-01 00:00:00.0", "2023-12-18 00:00:00.0", 1440
"2023-12-01 00:00:00.0", "2023-12-25 00:00:00.0", 2016
"2024-01-01 00:00:00.0", "2024-01-01 00:00:00.0", 2016
"2024-01-01 00:00:00.0", "2024-01-08 00:00:00.0", 2016
"2024-01-01 00:00:00.0", "2024-01-15 00:00:00.0", 2016
"2024-01-01 00:00:00.0", "2024-01-22 00:00:00.0", 2016
"2024-01-01 00:00:00.0", "2024-01-29 00:00:00.0", 864
"2024-02-01 00:00:00.0", "2024-01-29 00:00:00.0", 1152
"2024-02-01 00:00:00.0", "2024-02-05 00:00:00.0", 2016
"2024-02-01 00:00:00.0", "2024-02-12 00:00:00.0", 2016
"2024-02-01 00:00:00.0", "2024-02-19 00:00:00.0", 2016
"2024-02-01 00:00:00.0", "2024-02-26 00:00:00.0", 1152
"2024-03-01 00:00:00.0", "2024-02-26 00:00:00.0", 864
"2024-03-01 00:00:00.0", "2024-03-04 00:00:00.0", 2016
"2024-03-01 00:00:00.0", "2024-03-11 00:00:00.0", 2016
"2024-03-01 00:00:00.0", "2024-03-18 00:00:00.0", 368

-- duckdb: SELECT 7 - item // 500 * 500, count(*) FROM facts GROUP BY 1
SELECT 7 - item / 500 * 500, count(*) FROM facts GROUP BY 1
----
-2993, 774
-2493, 1325
-1993, 1580
-1493, 1949
-993, 2440
-493, 3386
7, 13270
null, 1276

-- duckdb: SELECT CASE WHEN item // 100 < 3 THEN 'few' WHEN item // 100 < 20 THEN 'many' ELSE 'other' END, count(*)
-- duckdb: FROM facts GROUP BY 1
SELECT CASE WHEN item / 100 < 3 THEN 'few' WHEN item / 100 < 20 THEN 'many' ELSE 'other' END, count(*) FROM facts
GROUP BY 1
----
"few", 11221
"many", 9824
"other", 4955

SELECT CAST(item % 7 AS VARCHAR), count(*), sum(abs(small)), sum(sign(small)) FROM facts GROUP BY 1
----
"0", 4798, 8228, -105
"1", 3534, 6004, -2
"2", 3363, 5716, 78
"3", 3342, 5738, -44
"4", 3253, 5655, -63
"5", 3252, 5454, -35
"6", 3182, 5433, -4
null, 1276, 2151, 9

SELECT count(*) FROM facts WHERE contains(CAST(small AS VARCHAR), '-')
----
11225

SELECT count(*) FROM facts WHERE contains(CAST(item % 50 AS VARCHAR), '3')
----
6035

-- duckdb: SELECT max(CAST(12 // small AS VARCHAR)) FROM facts WHERE small <> 0
SELECT max(CAST(12 / small AS VARCHAR)) FROM facts WHERE small <> 0
----
"6"

SELECT max(CAST(small AS VARCHAR) || CAST(item % 3 AS VARCHAR)) FROM facts
----
"32"

SELECT substring(phase, 7), upper(colour), sum(length(colour)), count(*) FROM facts GROUP BY 1, 2
----
72 rows with digest f612e7b6fde7a064

SELECT min(reverse(CAST(id % 1500 AS VARCHAR))), count(DISTINCT reverse(CAST(id % 1500 AS VARCHAR))) FROM facts
----
"0", 1500

-- duckdb: SELECT regexp_extract(label, '(\d)\d$', 1), count(*) FROM facts GROUP BY 1
SELECT regexp_extract(label, '(\d)\d$', 1), count(*) FROM facts GROUP BY 1
----
"", 6
"0", 2512
"1", 2652
"2", 2492
"3", 2573
"4", 2488
"5", 2601
"6", 2500
"7", 2535
"8", 2578
"9", 2552
null, 511
