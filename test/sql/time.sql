-- Timestamps, intervals and calendar functions.

use shop

-- types: TIMESTAMP, TIMESTAMP, TIMESTAMP
SELECT TIMESTAMP '2024-02-29 01:02:03.45', DATE '1900-01-01', CAST('2001-02-03 04:05:06' AS TIMESTAMP)
----
"2024-02-29 01:02:03.45", "1900-01-01 00:00:00.0", "2001-02-03 04:05:06.0"

SELECT id FROM staff WHERE hired < TIMESTAMP '2020-01-01 00:00:00'
----
1
6
8

SELECT id FROM staff WHERE hired = '2020-12-31 00:00:00'
----
3

SELECT id FROM staff WHERE hired BETWEEN DATE '2020-02-29' AND DATE '2020-12-31'
----
2
3

SELECT id FROM staff WHERE hired >= DATE '2021-01-01' - INTERVAL '1' DAY
----
3
4
7

SELECT id FROM staff WHERE extract(YEAR FROM hired) = 2020
----
2
3

SELECT id FROM staff WHERE year(hired) <> 2019
----
2
3
4
6
7

SELECT id FROM staff WHERE date_trunc('month', hired) = TIMESTAMP '2020-02-01 00:00:00'
----
2

SELECT id, hired + INTERVAL '1' YEAR, hired - INTERVAL '13' YEAR FROM staff
----
1, "2020-03-31 09:00:00.0", "2006-03-31 09:00:00.0"
2, "2021-02-28 23:59:59.999", "2007-02-28 23:59:59.999"
3, "2021-12-31 00:00:00.0", "2007-12-31 00:00:00.0"
4, "2022-01-03 12:30:00.0", "2008-01-03 12:30:00.0"
5, null, null
6, "1970-12-31 23:00:00.0", "1956-12-31 23:00:00.0"
7, "2025-07-04 04:05:06.07", "2011-07-04 04:05:06.07"
8, "2020-03-31 09:00:00.0", "2006-03-31 09:00:00.0"

SELECT id, hired + INTERVAL '1' MONTH, hired - INTERVAL '13' MONTH FROM staff
----
1, "2019-04-30 09:00:00.0", "2018-02-28 09:00:00.0"
2, "2020-03-29 23:59:59.999", "2019-01-29 23:59:59.999"
3, "2021-01-31 00:00:00.0", "2019-11-30 00:00:00.0"
4, "2021-02-03 12:30:00.0", "2019-12-03 12:30:00.0"
5, null, null
6, "1970-01-31 23:00:00.0", "1968-11-30 23:00:00.0"
7, "2024-08-04 04:05:06.07", "2023-06-04 04:05:06.07"
8, "2019-04-30 09:00:00.0", "2018-02-28 09:00:00.0"

SELECT id, hired + INTERVAL '1' DAY, hired - INTERVAL '13' DAY FROM staff
----
1, "2019-04-01 09:00:00.0", "2019-03-18 09:00:00.0"
2, "2020-03-01 23:59:59.999", "2020-02-16 23:59:59.999"
3, "2021-01-01 00:00:00.0", "2020-12-18 00:00:00.0"
4, "2021-01-04 12:30:00.0", "2020-12-21 12:30:00.0"
5, null, null
6, "1970-01-01 23:00:00.0", "1969-12-18 23:00:00.0"
7, "2024-07-05 04:05:06.07", "2024-06-21 04:05:06.07"
8, "2019-04-01 09:00:00.0", "2019-03-18 09:00:00.0"

SELECT id, hired + INTERVAL '1' SECOND, hired - INTERVAL '13' SECOND FROM staff
----
1, "2019-03-31 09:00:01.0", "2019-03-31 08:59:47.0"
2, "2020-03-01 00:00:00.999", "2020-02-29 23:59:46.999"
3, "2020-12-31 00:00:01.0", "2020-12-30 23:59:47.0"
4, "2021-01-03 12:30:01.0", "2021-01-03 12:29:47.0"
5, null, null
6, "1969-12-31 23:00:01.0", "1969-12-31 22:59:47.0"
7, "2024-07-04 04:05:07.07", "2024-07-04 04:04:53.07"
8, "2019-03-31 09:00:01.0", "2019-03-31 08:59:47.0"

SELECT id, extract(YEAR FROM hired), extract(QUARTER FROM hired), extract(MONTH FROM hired), extract(WEEK FROM hired),
extract(DAY FROM hired), extract(DOY FROM hired), extract(HOUR FROM hired), extract(MINUTE FROM hired), extract(SECOND
FROM hired) FROM staff
----
1, 2019, 1, 3, 13, 31, 90, 9, 0, 0
2, 2020, 1, 2, 9, 29, 60, 23, 59, 59
3, 2020, 4, 12, 53, 31, 366, 0, 0, 0
4, 2021, 1, 1, 53, 3, 3, 12, 30, 0
5, null, null, null, null, null, null, null, null, null
6, 1969, 4, 12, 1, 31, 365, 23, 0, 0
7, 2024, 3, 7, 27, 4, 186, 4, 5, 6
8, 2019, 1, 3, 13, 31, 90, 9, 0, 0

-- duckdb: SELECT id, isodow(hired), isoyear(hired), millisecond(hired) % 1000 FROM staff
SELECT id, dayOfWeek(hired), yearOfWeek(hired), millisecond(hired) FROM staff
----
1, 7, 2019, 0
2, 6, 2020, 999
3, 4, 2020, 0
4, 7, 2020, 0
5, null, null, null
6, 3, 1970, 0
7, 4, 2024, 70
8, 7, 2019, 0

SELECT id, CAST(date_trunc('second', hired) AS TIMESTAMP) FROM staff
----
1, "2019-03-31 09:00:00.0"
2, "2020-02-29 23:59:59.0"
3, "2020-12-31 00:00:00.0"
4, "2021-01-03 12:30:00.0"
5, null
6, "1969-12-31 23:00:00.0"
7, "2024-07-04 04:05:06.0"
8, "2019-03-31 09:00:00.0"

SELECT id, CAST(date_trunc('hour', hired) AS TIMESTAMP) FROM staff
----
1, "2019-03-31 09:00:00.0"
2, "2020-02-29 23:00:00.0"
3, "2020-12-31 00:00:00.0"
4, "2021-01-03 12:00:00.0"
5, null
6, "1969-12-31 23:00:00.0"
7, "2024-07-04 04:00:00.0"
8, "2019-03-31 09:00:00.0"

SELECT id, CAST(date_trunc('day', hired) AS TIMESTAMP) FROM staff
----
1, "2019-03-31 00:00:00.0"
2, "2020-02-29 00:00:00.0"
3, "2020-12-31 00:00:00.0"
4, "2021-01-03 00:00:00.0"
5, null
6, "1969-12-31 00:00:00.0"
7, "2024-07-04 00:00:00.0"
8, "2019-03-31 00:00:00.0"

SELECT id, CAST(date_trunc('week', hired) AS TIMESTAMP) FROM staff
----
1, "2019-03-25 00:00:00.0"
2, "2020-02-24 00:00:00.0"
3, "2020-12-28 00:00:00.0"
4, "2020-12-28 00:00:00.0"
5, null
6, "1969-12-29 00:00:00.0"
7, "2024-07-01 00:00:00.0"
8, "2019-03-25 00:00:00.0"

SELECT id, CAST(date_trunc('quarter', hired) AS TIMESTAMP) FROM staff
----
1, "2019-01-01 00:00:00.0"
2, "2020-01-01 00:00:00.0"
3, "2020-10-01 00:00:00.0"
4, "2021-01-01 00:00:00.0"
5, null
6, "1969-10-01 00:00:00.0"
7, "2024-07-01 00:00:00.0"
8, "2019-01-01 00:00:00.0"

SELECT id, CAST(date_trunc('year', hired) AS TIMESTAMP) FROM staff
----
1, "2019-01-01 00:00:00.0"
2, "2020-01-01 00:00:00.0"
3, "2020-01-01 00:00:00.0"
4, "2021-01-01 00:00:00.0"
5, null
6, "1969-01-01 00:00:00.0"
7, "2024-01-01 00:00:00.0"
8, "2019-01-01 00:00:00.0"

-- duckdb: SELECT id, epoch_ms(hired), hired FROM staff
SELECT id, CAST(hired AS BIGINT), CAST(CAST(hired AS BIGINT) AS TIMESTAMP) FROM staff
----
1, 1554022800000, "2019-03-31 09:00:00.0"
2, 1583020799999, "2020-02-29 23:59:59.999"
3, 1609372800000, "2020-12-31 00:00:00.0"
4, 1609677000000, "2021-01-03 12:30:00.0"
5, null, null
6, -3600000, "1969-12-31 23:00:00.0"
7, 1720065906070, "2024-07-04 04:05:06.07"
8, 1554022800000, "2019-03-31 09:00:00.0"

-- duckdb: SELECT id FROM staff WHERE epoch_ms(hired) > 1600000000000
SELECT id FROM staff WHERE hired > 1600000000000
----
3
4
7

-- duckdb: SELECT id, date_sub('day', hired, TIMESTAMP '2022-06-15 12:00:00'), date_sub('month', hired, TIMESTAMP
-- duckdb: '2022-06-15 12:00:00'), hired + to_weeks(id) FROM staff
SELECT id, timestampDiff(DAY, hired, TIMESTAMP '2022-06-15 12:00:00'), timestampDiff(MONTH, hired, TIMESTAMP
'2022-06-15 12:00:00'), timestampAdd(WEEK, id, hired) FROM staff
----
1, 1172, 38, "2019-04-07 09:00:00.0"
2, 836, 27, "2020-03-14 23:59:59.999"
3, 531, 17, "2021-01-21 00:00:00.0"
4, 527, 17, "2021-01-31 12:30:00.0"
5, null, null, null
6, 19158, 629, "1970-02-11 23:00:00.0"
7, -749, -24, "2024-08-22 04:05:06.07"
8, 1172, 38, "2019-05-26 09:00:00.0"

-- duckdb: SELECT id, strftime(hired, '%d/%m/%Y %H:%M'), date_trunc('day', hired) FROM staff
SELECT id, toDateTime(hired, 'dd/MM/yyyy HH:mm'), fromDateTime(toDateTime(hired, 'yyyyMMdd'), 'yyyyMMdd') FROM staff
----
1, "31/03/2019 09:00", "2019-03-31 00:00:00.0"
2, "29/02/2020 23:59", "2020-02-29 00:00:00.0"
3, "31/12/2020 00:00", "2020-12-31 00:00:00.0"
4, "03/01/2021 12:30", "2021-01-03 00:00:00.0"
5, null, null
6, "31/12/1969 23:00", "1969-12-31 00:00:00.0"
7, "04/07/2024 04:05", "2024-07-04 00:00:00.0"
8, "31/03/2019 09:00", "2019-03-31 00:00:00.0"

-- duckdb: SELECT id, hour(timezone('America/New_York', timezone('UTC', hired))), minute(timezone('Asia/Kolkata',
-- duckdb: timezone('UTC', hired))) FROM staff
SELECT id, hour(hired, 'America/New_York'), minute(hired, 'Asia/Kolkata') FROM staff
----
1, 5, 30
2, 18, 29
3, 19, 30
4, 7, 0
5, null, null
6, 18, 30
7, 0, 35
8, 5, 30

-- Clocks in Berlin went forward earlier that day.
-- by hand
SELECT CAST(dateTrunc('day', hired, 'MILLISECONDS', 'Europe/Berlin') AS TIMESTAMP) FROM staff WHERE id = 1
----
"2019-03-30 23:00:00.0"

-- duckdb: SELECT strftime(hired, '%Y-%m-%d'), epoch_ms(hired) // 3600000, epoch_ms(hired) // 86400000 FROM staff WHERE
-- duckdb: id < 6
SELECT dateTimeConvert(hired, '1:MILLISECONDS:EPOCH', '1:DAYS:SIMPLE_DATE_FORMAT:yyyy-MM-dd', '1:DAYS'),
timeConvert(hired, 'MILLISECONDS', 'HOURS'), toEpochDays(hired) FROM staff WHERE id < 6
----
"2019-03-31", 431673, 17986
"2020-02-29", 439727, 18321
"2020-12-31", 447048, 18627
"2021-01-03", 447132, 18630
null, null, null

-- by hand
SELECT dateTimeConvertWindowHop(id * 3600000, '1:MILLISECONDS:EPOCH', '1:MINUTES:EPOCH', '30:MINUTES', '1:HOURS') FROM
staff WHERE id = 2
----
[120, 90]

-- types: TIMESTAMP, TIMESTAMP, LONG
SELECT min(hired), max(hired), count(DISTINCT hired) FROM staff
----
"1969-12-31 23:00:00.0", "2024-07-04 04:05:06.07", 6

-- by hand
SELECT count(DISTINCT now()), min(now()) > TIMESTAMP '2024-01-01 00:00:00' FROM staff
----
1, true

SELECT 1 + DATE '2024-02-28', 1 + d + 1, next - d, today() - (today() - 3), make_date(2024, 2, 28) + 2
FROM (SELECT DATE '2024-02-28' AS d, d + 1 AS next) AS days
----
"2024-02-29 00:00:00.0", "2024-03-01 00:00:00.0", 1, 3, "2024-03-01 00:00:00.0"

WITH days AS (SELECT * FROM (VALUES (DATE '2024-02-28')) AS v(d) UNION SELECT DATE '2023-02-28')
SELECT d + 1 FROM days GROUP BY d
----
"2023-03-01 00:00:00.0"
"2024-02-29 00:00:00.0"

SELECT max(d) - min(d), max(d) + 1, least(min(d), DATE '2025-01-01') - 1, coalesce(max(d), today()) - min(d)
FROM (VALUES (DATE '2024-02-28'), (DATE '2024-03-02')) AS v(d)
----
3, "2024-03-03 00:00:00.0", "2024-02-27 00:00:00.0", 3

SELECT d - lag(d, 1) OVER (ORDER BY d), d - first_value(d) OVER (ORDER BY d), d + 1
FROM (VALUES (DATE '2024-02-28')) AS a(d) FULL JOIN (VALUES (DATE '2024-03-02')) AS b(d) USING (d)
----
3, 3, "2024-03-03 00:00:00.0"
null, 0, "2024-02-29 00:00:00.0"

-- duckdb: SELECT CAST(t AS DATE), CAST(t AS DATE) + 1 FROM (VALUES (TIMESTAMP '2024-02-28 00:00:00')) AS v(t)
SELECT CAST(t AS DATE) AS t, t + 1 FROM (VALUES (TIMESTAMP '2024-02-28 00:00:00')) AS v(t) GROUP BY 1
----
"2024-02-28 00:00:00.0", "2024-02-29 00:00:00.0"
