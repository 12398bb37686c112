-- Databases, names, virtual columns and the tables that describe tables.

table Pets (id INT, Name STRING, value DOUBLE) {"segmentRows": 2, "keepsSegments": true}
1, "Rex", 2.5
2, "Tom", null
3, "Kit", 1

table farm.animals (id INT, kind STRING)
1, "cow"

SELECT name, value FROM pets WHERE ID = 1
----
"Rex", 2.5

-- duckdb: SELECT id FROM Pets
SELECT id FROM default.Pets
----
1
2
3

-- by hand
SET database = 'farm'; SELECT kind FROM animals
----
"cow"

-- by hand
SET database = 'farm'; SELECT kind FROM farm.animals
----
"cow"

-- error: unknownTable | animals
SELECT kind FROM animals

-- by hand
SELECT id, $docId FROM Pets
----
1, 0
2, 1
3, 0

-- by hand
SELECT count(*) FROM Pets GROUP BY $segmentName
----
2
1

-- by hand
SHOW TABLES
----
"Pets"

-- by hand
SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'P%'
----
"Pets"

SELECT column_name, ordinal_position FROM information_schema.columns WHERE table_name = 'Pets' ORDER BY ordinal_position
----
"id", 1
"Name", 2
"value", 3
