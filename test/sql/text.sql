-- Text and bytes: comparison, search and functions.

use edges, shop

table phrases (id INT, s STRING) {"segmentRows": 4}
1, "50% off_sale"
2, "abcabcabd"
3, "  padded  "
4, "naïve café"
5, ""
6, null
7, "a line\nand another that runs well past thirty-two bytes: abd"
8, "a"
9, "a.c"

SELECT id FROM phrases WHERE s LIKE '%'
----
1
2
3
4
5
7
8
9

SELECT id FROM phrases WHERE s LIKE ''
----
5

SELECT id FROM phrases WHERE s LIKE '_'
----
8

SELECT id FROM phrases WHERE s LIKE 'a%'
----
2
7
8
9

SELECT id FROM phrases WHERE s LIKE '%abd'
----
2
7

SELECT id FROM phrases WHERE s LIKE '%cab%'
----
2

SELECT id FROM phrases WHERE s LIKE 'a%a'
----

SELECT id FROM phrases WHERE s LIKE '%abc%abd%'
----
2

SELECT id FROM phrases WHERE s LIKE 'abc%cabcabd'
----

SELECT id FROM phrases WHERE s LIKE 'na_ve caf_'
----
4

SELECT id FROM phrases WHERE s LIKE 'a.c'
----
9

SELECT id FROM phrases WHERE s LIKE 'a line_and%'
----
7

SELECT id FROM phrases WHERE s LIKE '%_b_'
----
2
7

SELECT id FROM phrases WHERE s NOT LIKE '%a%'
----
5

SELECT id FROM phrases WHERE s LIKE '%!%%' ESCAPE '!'
----
1

SELECT id FROM phrases WHERE s LIKE '%f!_s%' ESCAPE '!'
----
1

SELECT id FROM phrases WHERE s ILIKE 'ABC%'
----
2

SELECT id FROM phrases WHERE s ILIKE '%CAFÉ'
----
4

SELECT id FROM phrases WHERE s NOT ILIKE 'A%'
----
1
3
4
5

SELECT id FROM phrases WHERE s LIKE NULL
----

SELECT id FROM phrases WHERE s LIKE s
----
1
2
3
4
5
7
8
9

-- by hand
SELECT id FROM phrases WHERE s LIKE '%\%%'
----
1

SELECT id, upper(s), lower(upper(s)), length(s), reverse(s), trim(s), ltrim(s), rtrim(s) FROM phrases WHERE id <> 7
----
1, "50% OFF_SALE", "50% off_sale", 12, "elas_ffo %05", "50% off_sale", "50% off_sale", "50% off_sale"
2, "ABCABCABD", "abcabcabd", 9, "dbacbacba", "abcabcabd", "abcabcabd", "abcabcabd"
3, "  PADDED  ", "  padded  ", 10, "  deddap  ", "padded", "padded  ", "  padded"
4, "NAÏVE CAFÉ", "naïve café", 10, "éfac evïan", "naïve café", "naïve café", "naïve café"
5, "", "", 0, "", "", "", ""
6, null, null, null, null, null, null, null
8, "A", "a", 1, "a", "a", "a", "a"
9, "A.C", "a.c", 3, "c.a", "a.c", "a.c", "a.c"

SELECT id, substring(s, 2), substring(s, 3, 4), substring(s FROM 1 FOR 0), substring(s, 100), left(s, 3), right(s, 2)
FROM phrases
----
1, "0% off_sale", "% of", "", "", "50%", "le"
2, "bcabcabd", "cabc", "", "", "abc", "bd"
3, " padded  ", "padd", "", "", "  p", "  "
4, "aïve café", "ïve ", "", "", "naï", "fé"
5, "", "", "", "", "", ""
6, null, null, null, null, null, null
7, " line\nand another that runs well past thirty-two bytes: abd", "line", "", "", "a l", "bd"
8, "", "", "", "", "a", "a"
9, ".c", "c", "", "", "a.c", ".c"

SELECT id, s || '/' || s, replace(s, 'ab', 'xyz'), repeat(s, 2), position('c' IN s) FROM phrases WHERE id <> 7
----
1, "50% off_sale/50% off_sale", "50% off_sale", "50% off_sale50% off_sale", 0
2, "abcabcabd/abcabcabd", "xyzcxyzcxyzd", "abcabcabdabcabcabd", 3
3, "  padded  /  padded  ", "  padded  ", "  padded    padded  ", 0
4, "naïve café/naïve café", "naïve café", "naïve cafénaïve café", 7
5, "/", "", "", 0
6, null, null, null, null
8, "a/a", "a", "aa", 0
9, "a.c/a.c", "a.c", "a.ca.c", 3

SELECT id, starts_with(s, 'a'), ends_with(s, 'abd'), contains(s, 'é'), contains(s, '') FROM phrases
----
1, false, false, false, true
2, true, true, false, true
3, false, false, false, true
4, false, false, true, true
5, false, false, false, true
6, null, null, null, null
7, true, true, false, true
8, true, false, false, true
9, true, false, false, true

SELECT trim(BOTH 'a' FROM s), trim(LEADING 'ab' FROM s), trim(TRAILING 'd' FROM s) FROM phrases WHERE id IN (2, 8)
----
"", "", "a"
"bcabcabd", "cabcabd", "abcabcab"

-- by hand
SELECT strpos(s, 'c'), strpos(s, 'z'), strrpos(s, 'ab'), substr(s, 1, 3), substr(s, 6) FROM phrases WHERE id = 2
----
2, -1, 6, "bc", "abd"

-- by hand
SELECT concat(s, 'b'), concat(s, 'b', '-'), lpad(s, 3, '*'), rpad('long', 2, '*') FROM phrases WHERE id = 8
----
"ab", "a-b", "**a", "long"

-- by hand
SELECT split(s, ' '), splitPart(s, ' ', 1), splitPart(s, ' ', -1), splitPart(s, ' ', 5) FROM phrases WHERE id = 4
----
["naïve", "café"], "café", "café", "null"

-- by hand
SELECT length('a😀'), upper('straße')
----
3, "STRASSE"

-- duckdb: SELECT id FROM phrases WHERE regexp_matches(s, '^a.c|f[eé]$')
SELECT id FROM phrases WHERE regexp_like(s, '^a.c|f[eé]$')
----
2
4
9

-- duckdb: SELECT id, regexp_extract(s, '([a-z]+) ([a-z]+)', 2), regexp_replace(s, '[aeiou]+', '*', 'g') FROM phrases
SELECT id, regexp_extract(s, '([a-z]+) ([a-z]+)', 2), regexpReplace(s, '[aeiou]+', '*') FROM phrases
----
1, "", "50% *ff_s*l*"
2, "", "*bc*bc*bd"
3, "", "  p*dd*d  "
4, "caf", "n*ïv* c*fé"
5, "", ""
6, null, null
7, "line", "* l*n*\n*nd *n*th*r th*t r*ns w*ll p*st th*rty-tw* byt*s: *bd"
8, "", "*"
9, "", "*.c"

-- A backtracking matcher would never finish.
-- by hand
SELECT regexp_like(repeat(s, 5000), '^(a+)+b$'), repeat(s, 5000) LIKE '%a%a%a%a%a%a%a%a%b' FROM phrases WHERE id = 8
----
false, false

SELECT length(repeat(s, 20000) || s), count(*) FROM phrases WHERE id IN (2, 4, 8) GROUP BY repeat(s, 20000) || s
----
20001, 1
180009, 1
200010, 1

SELECT s FROM edges ORDER BY s
----
""
" "
"a\"b\\c\n\t"
"twelve bytes"
"twelve bytes!"
"twelve bytes?"
"z"
"é"
"日本語のテキスト"
null

SELECT a.id, b.id FROM edges a JOIN edges b ON a.s < b.s WHERE a.s LIKE 'twelve%' AND b.s LIKE 'twelve%'
----
3, 4
3, 6
4, 6

SELECT upper(name), count(*) FROM staff GROUP BY upper(name)
----
"", 1
"ADA", 2
"BJÖRN", 1
"CHEN", 1
"DARA OF THE VERY LONG NAME", 1
"DARA OF THE VERY LONG NIGHT", 1
null, 1

SELECT left(name, 4), count(*) FROM staff GROUP BY 1 ORDER BY 1
----
"", 1
"Ada", 2
"Björ", 1
"Chen", 1
"Dara", 2
null, 1

SELECT b, count(*) FROM edges GROUP BY b ORDER BY b
----
"", 1
"00", 2
"000102030405060708090a0b0c0d0e0f", 1
"00ff", 1
"7f", 1
"80", 1
"ff", 2
null, 1

-- duckdb: SELECT id FROM edges WHERE b = from_hex('00ff') OR b > from_hex('80')
SELECT id FROM edges WHERE b = X'00FF' OR b > x'80'
----
3
4
10

-- duckdb: SELECT md5(s), sha256(s), to_base64(encode(s)), s FROM phrases WHERE id IN (4, 5, 6)
SELECT md5(toUtf8(s)), sha256(toUtf8(s)), toBase64(toUtf8(s)), fromUtf8(toUtf8(s)) FROM phrases WHERE id IN (4, 5, 6)
----
"8feed1b062e175e77b3769d990f9e527", "28e86ad89c14d1298f1961e890fc980ac80a0288e949e02557b3bfd04a5efc02", "bmHDr3ZlIGNhZsOp", "naïve café"
"d41d8cd98f00b204e9800998ecf8427e", "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855", "", ""
null, null, null, null

SELECT TRY_CAST(x AS INT), TRY_CAST(x AS DOUBLE), TRY_CAST(x AS DECIMAL(4, 1)), TRY_CAST('soon' AS TIMESTAMP)
FROM (VALUES ('12'), ('twelve'), ('5000000000'), (NULL)) AS t(x)
----
12, 12, 12, null
null, 5000000000, null, null
null, null, null, null
null, null, null, null

-- duckdb: SELECT regexp_matches(x, 'p+l'), regexp_matches(x, '^a', 'i'), NOT regexp_matches(x, '^a'), NOT regexp_matches(x, 'E$', 'i')
-- duckdb: FROM (VALUES ('Apple'), ('ant'), (NULL)) AS t(x)
SELECT x ~ 'p+l', x ~* '^a', x !~ '^a', x !~* 'E$' FROM (VALUES ('Apple'), ('ant'), (NULL)) AS t(x)
----
false, true, false, true
true, true, true, false
null, null, null, null

-- error: unsupported | NOT SIMILAR TO is not supported | !~
SELECT 'a' NOT SIMILAR TO 'b'
