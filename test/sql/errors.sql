-- Mistakes get a message that says what and where, and leave the engine working.

use shop, facts

-- error: syntax | line 1, column 27
SELECT id FROM staff WHERE

-- error: syntax | line 2, column 3
SELECT id,
  FROM staff

-- error: syntax | line 1, column 8
SELECT 'unfinished FROM staff

-- error: syntax | line 1, column 12
SELECT (id FROM staff

-- error: syntax
SELECT 1; SELECT 2

-- error: unknownTable | line 1, column 16 | did you mean staff
SELECT id FROM staf

-- error: unknownColumn | line 1, column 14 | did you mean name
SELECT '日本', nmae FROM staff

-- error: unknownColumn | title
SELECT s.title FROM staff s, teams t

-- error: validation | line 1, column 8 | did you mean upper
SELECT uper(name) FROM staff

-- error: validation | team | line 1, column 8
SELECT team FROM staff, teams

-- error: validation | name | GROUP BY
SELECT name, count(*) FROM staff GROUP BY team

-- error: validation | WHERE
SELECT id FROM staff WHERE count(*) > 1

-- error: validation | WHERE
SELECT id FROM staff WHERE rank() OVER (ORDER BY id) = 1

-- error: validation
SELECT sum(count(*)) FROM staff

-- error: validation | OVER
SELECT rank() FROM staff

-- error: validation | line 1, column 31
SELECT id FROM staff ORDER BY 2

-- error: validation | DISTINCT
SELECT DISTINCT team FROM staff ORDER BY pay

-- error: validation | column
SELECT id, name FROM staff UNION SELECT team FROM teams

-- error: validation | column
SELECT id FROM staff WHERE id IN (SELECT team, budget FROM teams)

-- error: validation | upper
SELECT upper(name, 1) FROM staff

-- error: validation | WIDGET
SELECT CAST(id AS WIDGET) FROM staff

-- error: validation
SELECT grouping(pay) FROM staff GROUP BY ROLLUP (team)

-- error: validation | RANGE
SELECT sum(id) OVER (ORDER BY name RANGE 1 PRECEDING) FROM staff

-- error: validation | missing
SELECT sum(id) OVER missing FROM staff

-- error: validation | 100
SELECT percentile(pay, 101) FROM staff

-- error: unsupported | not supported
SELECT groovy('{}', 'arg0', id) FROM staff

-- error: unsupported | not supported
SELECT ST_Point(1, 2)

-- error: validation | timeoutMs
SET timeoutMs = 'soon'; SELECT 1

-- The failing row comes late, on any thread.
-- error: execution | zero
SELECT sum(100 / (id - 25000)) FROM facts

-- error: timeout
SET timeoutMs = 50; SELECT max(a.id * b.amount + c.id) FROM facts a, facts b, facts c

-- error: resourceLimit | maxQueryMemoryBytes
SET maxQueryMemoryBytes = 8000000; SELECT count(*) FROM (SELECT DISTINCT a.id * 100000.0 + b.id FROM facts a, facts b)
AS t

-- With more threads, the join of one that starts late may be what asks for the last of the memory.
-- error: resourceLimit | sort | maxQueryMemoryBytes
SET maxQueryMemoryBytes = 8000000; SET maxExecutionThreads = 1; SELECT a.label FROM facts a, facts b
ORDER BY a.amount + b.amount

SELECT colour, count(DISTINCT label) FROM facts GROUP BY colour
----
"", 1748
"blue", 2150
"green", 3065
"red", 10317
"ultramarine with a hint of gold", 1277
"ultramarine with a hint of grey", 1403
"青", 1107
null, 2453

-- error: validation | only an outer query's columns
SELECT (SELECT sum(s.id)) FROM staff s
