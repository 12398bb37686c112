-- A few rows with NULLs, duplicates, unmatched keys and several segments.

table staff (id INT, name STRING, team INT, boss INT, pay DOUBLE, hired TIMESTAMP, remote BOOLEAN) {"segmentRows": 3}
1, "Ada", 10, null, 300.5, "2019-03-31 09:00:00", false
2, "Björn", 10, 1, 200, "2020-02-29 23:59:59.999", true
3, "Chen", 20, 1, 200, "2020-12-31 00:00:00", true
4, "Dara of the very long name", 20, 3, null, "2021-01-03 12:30:00", null
5, "Dara of the very long night", 20, 3, 150.25, null, false
6, null, null, 2, 100, "1969-12-31 23:00:00", true
7, "", 40, 2, 200, "2024-07-04 04:05:06.07", false
8, "Ada", null, null, -50, "2019-03-31 09:00:00", null

table teams (team INT, title STRING, budget LONG) {"segmentRows": 2}
10, "core", 1000
20, "sales", 400
20, "sales abroad", 150
30, "legal", null
null, "unassigned", 0

table sales (id INT, seller INT, region STRING, units INT, price BIG_DECIMAL(7, 2)) {"segmentRows": 4}
1, 2, "north", 5, 9.99
2, 2, "north", 5, 9.99
3, 2, "south", 1, 100
4, 3, "south", null, 0.1
5, 3, null, 7, 0.2
6, 5, "north", 2, null
7, 5, "east", 2, -3.5
8, 9, "south", 10, 12.25
9, null, null, 3, 1
10, 3, "north", 8, 55.55

table nothing (id INT, name STRING, pay DOUBLE)
