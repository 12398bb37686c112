-- One query for each SQL feature, over the tables of features.ts. Results are small, so the feature is what is timed.

-- grouping sets
SELECT country, channel, quantity, sum(amount), count(*) FROM orders GROUP BY GROUPING SETS ((country, channel),
(quantity), ());

-- rollup
SELECT country, channel, grouping(country, channel), avg(amount) FROM orders GROUP BY ROLLUP (country, channel);

-- cube of many groups
SELECT count(*), max(total) FROM (SELECT sum(amount) AS total FROM orders GROUP BY CUBE (customer, channel)) AS t;

-- group by all
SELECT country, quantity % 5, sum(amount) FROM orders GROUP BY ALL;

-- filter
SELECT country, sum(amount) FILTER (WHERE channel = 'web'), count(*) FILTER (WHERE quantity > 10), avg(discount) FILTER
(WHERE amount < 500) FROM orders GROUP BY country;

-- asof join
-- duckdb: SELECT count(*), sum(o.quantity * r.rate) FROM orders o ASOF JOIN rates r ON o.shop = r.shop AND o.placed >=
-- duckdb: r.since
SELECT count(*), sum(o.quantity * r.rate) FROM orders o ASOF JOIN rates r MATCH_CONDITION (o.placed >= r.since) ON
o.shop = r.shop;

-- lookup join
SELECT /*+ joinOptions(join_strategy='lookup') */ s.region, sum(o.amount) FROM orders o JOIN shops s ON o.shop = s.shop
GROUP BY s.region;

-- lookUp
-- sse
-- duckdb: SELECT region, sum(amount) FROM orders LEFT JOIN shops USING (shop) GROUP BY 1
SELECT lookUp('shops', 'region', 'shop', shop), sum(amount) FROM orders GROUP BY 1 LIMIT 100;

-- full join
SELECT count(*), count(a.id), count(b.id) FROM (SELECT id FROM orders WHERE channel = 'web') AS a FULL JOIN (SELECT id
FROM orders WHERE quantity > 5) AS b ON a.id = b.id;

-- range join
SELECT count(*), sum(o.quantity) FROM orders o JOIN shops s ON o.amount BETWEEN s.target AND s.target + 100 WHERE s.shop
< 50;

-- unnest
-- duckdb: SELECT tag, count(*), sum(amount) FROM (SELECT unnest(tags) AS tag, amount FROM orders) GROUP BY tag
SELECT u.tag, count(*), sum(amount) FROM orders CROSS JOIN UNNEST(tags) AS u(tag) GROUP BY u.tag;

-- unnest with ordinality
-- duckdb: SELECT place, sum(item) FROM (SELECT unnest(sizes) AS item, generate_subscripts(sizes, 1) AS place FROM
-- duckdb: orders) GROUP BY place
SELECT u.place, sum(u.item) FROM orders CROSS JOIN UNNEST(sizes) WITH ORDINALITY AS u(item, place) GROUP BY u.place;

-- union
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' UNION SELECT customer,
quantity FROM orders WHERE channel <> 'web') AS t;

-- union all
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' UNION ALL SELECT
customer, quantity FROM orders WHERE channel <> 'web') AS t;

-- intersect
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' INTERSECT SELECT
customer, quantity FROM orders WHERE channel <> 'web') AS t;

-- intersect all
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' INTERSECT ALL SELECT
customer, quantity FROM orders WHERE channel <> 'web') AS t;

-- except
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' EXCEPT SELECT customer,
quantity FROM orders WHERE channel <> 'web') AS t;

-- except all
SELECT count(*), sum(customer) FROM (SELECT customer, quantity FROM orders WHERE channel = 'web' EXCEPT ALL SELECT
customer, quantity FROM orders WHERE channel <> 'web') AS t;

-- values
SELECT v.label, sum(amount) FROM orders JOIN (VALUES ('web', 'online'), ('app', 'online'), ('store', 'offline')) AS
v(channel, label) USING (channel) GROUP BY v.label;

-- row_number
SELECT count(w), sum(w) FROM (SELECT row_number() OVER (PARTITION BY customer ORDER BY amount) AS w FROM orders) AS t;

-- rank without partitions
SELECT count(w), sum(w) FROM (SELECT rank() OVER (ORDER BY amount) AS w FROM orders) AS t;

-- percent_rank and cume_dist
SELECT count(w), sum(w) FROM (SELECT percent_rank() OVER (PARTITION BY shop ORDER BY amount) + cume_dist() OVER
(PARTITION BY shop ORDER BY amount) AS w FROM orders) AS t;

-- ntile
SELECT count(w), sum(w) FROM (SELECT ntile(7) OVER (PARTITION BY shop ORDER BY id) AS w FROM orders) AS t;

-- lag
SELECT count(w), sum(w) FROM (SELECT amount - lag(amount, 2) OVER (PARTITION BY shop ORDER BY id) AS w FROM orders) AS
t;

-- last_value ignoring nulls
-- duckdb: SELECT count(w), sum(w) FROM (SELECT last_value(discount IGNORE NULLS) OVER (PARTITION BY shop ORDER BY id)
-- duckdb: AS w FROM orders) AS t
SELECT count(w), sum(w) FROM (SELECT last_value(discount) IGNORE NULLS OVER (PARTITION BY shop ORDER BY id) AS w FROM
orders) AS t;

-- nth_value
SELECT count(w), sum(w) FROM (SELECT nth_value(amount, 3) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 5 PRECEDING
AND CURRENT ROW) AS w FROM orders) AS t;

-- whole partition frame
SELECT count(w), sum(w) FROM (SELECT amount / sum(amount + 1) OVER (PARTITION BY customer) AS w FROM orders) AS t;

-- running frame
SELECT count(w), sum(w) FROM (SELECT sum(quantity) OVER (PARTITION BY shop ORDER BY id) AS w FROM orders) AS t;

-- rows frame
SELECT count(w), sum(w) FROM (SELECT avg(amount) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 100 PRECEDING AND 100
FOLLOWING) AS w FROM orders) AS t;

-- rows frame of max
SELECT count(w), sum(w) FROM (SELECT max(amount) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 1000 PRECEDING AND
CURRENT ROW) AS w FROM orders) AS t;

-- range frame
SELECT count(w), sum(w) FROM (SELECT sum(quantity) OVER (PARTITION BY shop ORDER BY amount RANGE BETWEEN 500 PRECEDING
AND 500 FOLLOWING) AS w FROM orders) AS t;

-- range frame of time
SELECT count(w), sum(w) FROM (SELECT count(*) OVER (PARTITION BY shop ORDER BY placed RANGE BETWEEN INTERVAL '1' DAY
PRECEDING AND CURRENT ROW) AS w FROM orders) AS t;

-- groups frame
SELECT count(w), sum(w) FROM (SELECT sum(quantity) OVER (PARTITION BY shop ORDER BY quantity GROUPS BETWEEN 1 PRECEDING
AND 1 FOLLOWING) AS w FROM orders) AS t;

-- exclude current row
SELECT count(w), sum(w) FROM (SELECT min(amount) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 10 PRECEDING AND 10
FOLLOWING EXCLUDE CURRENT ROW) AS w FROM orders) AS t;

-- exclude group
SELECT count(w), sum(w) FROM (SELECT sum(quantity) OVER (PARTITION BY shop ORDER BY quantity RANGE BETWEEN 2 PRECEDING
AND 2 FOLLOWING EXCLUDE GROUP) AS w FROM orders) AS t;

-- exclude ties
SELECT count(w), sum(w) FROM (SELECT sum(quantity) OVER (PARTITION BY shop ORDER BY quantity RANGE BETWEEN 2 PRECEDING
AND 2 FOLLOWING EXCLUDE TIES) AS w FROM orders) AS t;

-- stddev as a window
SELECT count(w), sum(w) FROM (SELECT stddev_pop(amount) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 20 PRECEDING
AND CURRENT ROW) AS w FROM orders) AS t;

-- distinct count as a window
SELECT count(w), sum(w) FROM (SELECT count(DISTINCT quantity) OVER (PARTITION BY shop ORDER BY id ROWS BETWEEN 20
PRECEDING AND CURRENT ROW) AS w FROM orders) AS t;

-- qualify
SELECT count(*), sum(amount) FROM (SELECT amount FROM orders QUALIFY row_number() OVER (PARTITION BY customer ORDER BY
id DESC) = 1) AS t;

-- sort with a deep offset
SELECT id, token FROM orders ORDER BY token, id LIMIT 10 OFFSET 1000000;

-- distinct aggregates
SELECT country, count(DISTINCT customer), sum(DISTINCT quantity), avg(DISTINCT shop), count(*) FROM orders GROUP BY
country;

-- distinct count of text
SELECT count(DISTINCT token) FROM orders;

-- distinct count of pairs
-- duckdb: SELECT count(DISTINCT (customer, channel)) FROM orders
SELECT count(DISTINCT customer, channel) FROM orders;

-- any
SELECT count(*) FROM orders WHERE amount < ANY (SELECT target FROM shops WHERE shop < 3);

-- all, with NULLs
-- duckdb: SELECT discount >= (SELECT max(rate / 40) FROM rates), count(*) FROM orders GROUP BY 1
SELECT discount >= ALL (SELECT rate / 40 FROM rates), count(*) FROM orders GROUP BY 1;

-- all, correlated
SELECT count(*) FROM orders o WHERE quantity * 5 > ALL (SELECT rate FROM rates r WHERE r.shop = o.shop);

-- not in
SELECT count(*) FROM orders WHERE customer NOT IN (SELECT customer FROM orders WHERE quantity = 50);

-- lateral aggregate
SELECT s.region, sum(t.total) FROM shops s, LATERAL (SELECT sum(amount) AS total FROM orders o WHERE o.shop = s.shop) AS
t GROUP BY s.region;

-- lateral top three
SELECT count(*), sum(t.amount) FROM shops s, LATERAL (SELECT amount FROM orders o WHERE o.shop = s.shop ORDER BY amount
DESC LIMIT 3) AS t;

-- correlation by inequality
SELECT sum((SELECT count(*) FROM orders o WHERE o.shop = s.shop AND o.amount > s.target)) FROM shops s;

-- correlation by inequality alone
SELECT shop, (SELECT count(*) FROM orders o WHERE o.amount > s.target) FROM shops s WHERE shop < 20;

-- correlation two deep
SELECT count(*) FROM shops s WHERE EXISTS (SELECT 1 FROM orders o WHERE o.shop = s.shop AND o.quantity > (SELECT
avg(rate) / 3 FROM rates r WHERE r.shop = s.shop));

-- gapfill
-- sse
-- duckdb: WITH seen AS (SELECT placed_ms // 86400000 * 86400000 AS bucket, shop, max(amount) AS most FROM orders WHERE
-- duckdb: channel = 'phone' GROUP BY 1, 2) SELECT bucket, sum(most) FROM (SELECT bucket, coalesce(last_value(most
-- duckdb: IGNORE NULLS) OVER (PARTITION BY shop ORDER BY bucket), 0) AS most FROM range(1704067200000, 1711929600000,
-- duckdb: 86400000) AS buckets(bucket) CROSS JOIN (SELECT DISTINCT shop FROM seen) LEFT JOIN seen USING (bucket, shop))
-- duckdb: GROUP BY bucket
SELECT bucket, sum(most) FROM (SELECT gapfill(bucket, '1:MILLISECONDS:EPOCH', '1704067200000', '1711929600000',
'1:DAYS', fill(most, 'FILL_PREVIOUS_VALUE'), timeSeriesOn(shop)) AS bucket, shop, most FROM (SELECT
dateTimeConvert(placed_ms, '1:MILLISECONDS:EPOCH', '1:MILLISECONDS:EPOCH', '1:DAYS') AS bucket, shop, max(amount) AS
most FROM orders WHERE channel = 'phone' GROUP BY 1, 2 LIMIT 1000000) LIMIT 1000000) GROUP BY bucket LIMIT 1000;

-- json extraction
-- duckdb: SELECT details ->> '$.device.kind', sum(CAST(details ->> '$.scores[0]' AS INT)) FROM orders GROUP BY 1
SELECT jsonExtractScalar(details, '$.device.kind', 'STRING'), sum(jsonExtractScalar(details, '$.scores[0]', 'INT')) FROM
orders GROUP BY 1;

-- json_match
-- duckdb: SELECT count(*) FROM orders WHERE (details ->> '$.device.kind') = 'tablet' AND CAST(details ->>
-- duckdb: '$.device.version' AS INT) > 10
SELECT count(*) FROM orders WHERE json_match(details, '"$.device.kind" = ''tablet'' AND "$.device.version" > 10');

-- text_match
-- duckdb: SELECT count(*) FROM orders WHERE note LIKE '%kettle%' AND note LIKE '%garden%'
SELECT count(*) FROM orders WHERE text_match(note, 'kettle AND garden');

-- multi-value filter
-- sse
-- duckdb: SELECT count(*) FROM orders WHERE list_contains(tags, 'tent') AND list_max(sizes) > 50
SELECT count(*) FROM orders WHERE tags = 'tent' AND sizes > 50;

-- multi-value group by
-- sse
-- duckdb: SELECT tag, count(*) FROM (SELECT unnest(tags) AS tag FROM orders) GROUP BY tag
SELECT tags, count(*) FROM orders GROUP BY tags LIMIT 100;

-- multi-value aggregates
-- duckdb: SELECT sum(list_sum(sizes)), max(list_max(sizes)), sum(len(tags)) FROM orders
SELECT sumMV(sizes), maxMV(sizes), countMV(tags) FROM orders;

-- array functions
-- duckdb: SELECT sum(len(tags)), sum(list_max(sizes)), sum(sizes[1]), count(*) FILTER (WHERE list_contains(tags,
-- duckdb: 'tent')) FROM orders
SELECT sum(arrayLength(tags)), sum(arrayMax(sizes)), sum(arrayElementAtInt(sizes, 1)), count(*) FILTER (WHERE
arrayContainsString(tags, 'tent')) FROM orders;

-- arrayAgg
-- duckdb: SELECT max(len(ids)) FROM (SELECT list(id) AS ids FROM orders GROUP BY customer)
SELECT max(arrayLength(ids)) FROM (SELECT arrayAgg(id, 'LONG') AS ids FROM orders GROUP BY customer) AS t;

-- listAgg
-- duckdb: SELECT max(path) FROM (SELECT string_agg(channel, '>' ORDER BY id) AS path FROM orders GROUP BY customer)
SELECT max(path) FROM (SELECT listAgg(channel, '>') WITHIN GROUP (ORDER BY id) AS path FROM orders GROUP BY customer) AS
t;

-- decimals
SELECT country, sum(price), sum(price * quantity), max(price - 1) FROM orders GROUP BY country;

-- wide decimals
-- duckdb: SELECT sum(CAST(price AS DECIMAL(20, 2)) * price * price) FROM orders
SELECT sum(price * price * price) FROM orders;

-- arithmetic and case
SELECT sum(CASE WHEN quantity % 3 = 0 THEN amount * 2 WHEN discount IS NULL THEN amount ELSE amount - discount END) FROM
orders;

-- math functions
SELECT sum(sqrt(amount) + ln(amount + 1) + power(amount, 0.3) + sin(amount) + floor(amount) + abs(amount - 9)) FROM
orders;

-- rounding
-- duckdb: SELECT sum(round(amount / 7, 2)), sum(greatest(amount, 500.0)) FROM orders
SELECT sum(roundDecimal(amount / 7, 2)), sum(greatest(amount, 500.0)) FROM orders;

-- casts
SELECT max(CAST(id AS VARCHAR)), sum(CAST(CAST(customer AS VARCHAR) AS BIGINT)), sum(CAST(id AS DOUBLE)) FROM orders;

-- long in list
SELECT count(*) FROM orders WHERE customer IN (37, 148, 333, 592, 925, 1332, 1813, 2368, 2997, 3700, 4477, 5328, 6253,
7252, 8325, 9472, 10693, 11988, 13357, 14800, 16317, 17908, 19573, 21312, 23125, 25012, 26973, 29008, 31117, 33300,
35557, 37888, 40293, 42772, 45325, 47952, 50653, 53428, 56277, 59200, 62197, 65268, 68413, 71632, 74925, 78292, 81733,
85248, 88837, 92500, 96237, 100048, 103933, 107892, 111925, 116032, 120213, 124468, 128797, 133200);

-- date fields
SELECT sum(year(placed) + month(placed) + dayOfMonth(placed) + hour(placed) + week(placed)) FROM orders;

-- date truncation
SELECT CAST(date_trunc('week', placed) AS TIMESTAMP), count(*) FROM orders GROUP BY 1;

-- dateTimeConvert
-- duckdb: SELECT placed_ms // 43200000 * 12, count(*) FROM orders GROUP BY 1
SELECT dateTimeConvert(placed_ms, '1:MILLISECONDS:EPOCH', '1:HOURS:EPOCH', '12:HOURS'), count(*) FROM orders GROUP BY 1;

-- date arithmetic
-- duckdb: SELECT max(placed + INTERVAL 1 MONTH), sum(date_sub('day', TIMESTAMP '2020-01-01 00:00:00', placed)) FROM
-- duckdb: orders
SELECT max(timestampAdd(MONTH, 1, placed)), sum(timestampDiff(DAY, TIMESTAMP '2020-01-01 00:00:00', placed)) FROM
orders;

-- time zones
-- duckdb: SELECT hour(timezone('Europe/Paris', to_timestamp(placed_ms // 1000))), count(*) FROM orders GROUP BY 1
SELECT hour(placed_ms, 'Europe/Paris'), count(*) FROM orders GROUP BY 1;

-- date formatting
-- duckdb: SELECT strftime(placed, '%Y-%m-%d'), count(*) FROM orders GROUP BY 1
SELECT toDateTime(placed_ms, 'yyyy-MM-dd'), count(*) FROM orders GROUP BY 1;

-- date parsing
-- duckdb: SELECT max(strptime(strftime(placed, '%d/%m/%Y %H:%M'), '%d/%m/%Y %H:%M')) FROM orders
SELECT max(fromDateTime(toDateTime(placed_ms, 'dd/MM/yyyy HH:mm'), 'dd/MM/yyyy HH:mm')) FROM orders;

-- like
SELECT count(*) FROM orders WHERE url LIKE '%oak%steel%' OR token LIKE 'a_c%';

-- ilike
SELECT count(*) FROM orders WHERE note ILIKE '%Garden Kitchen%';

-- string search
-- duckdb: SELECT sum(strpos(url, 'utm')), count(*) FILTER (WHERE starts_with(token, 'ab') OR contains(note, 'tent'))
-- duckdb: FROM orders
SELECT sum(strpos(url, 'utm') + 1), count(*) FILTER (WHERE starts_with(token, 'ab') OR contains(note, 'tent')) FROM
orders;

-- letter case and length
SELECT max(upper(note)), min(lower(url)), sum(length(note)) FROM orders;

-- substring and concatenation
SELECT max(substring(token, 3, 6) || '-' || channel), min(trim(note)) FROM orders;

-- replace and split
-- duckdb: SELECT max(replace(note, 'oak', 'ash')), max(split_part(note, ' ', 1)) FROM orders
SELECT max(replace(note, 'oak', 'ash')), max(splitPart(note, ' ', 0)) FROM orders;

-- regexp_like
-- duckdb: SELECT count(*) FROM orders WHERE regexp_matches(url, 'visit=[0-9]*77$')
SELECT count(*) FROM orders WHERE regexp_like(url, 'visit=[0-9]*77$');

-- regexp_extract
SELECT regexp_extract(url, 'utm_source=([a-z]+)', 1), count(*) FROM orders GROUP BY 1;

-- regexp_replace
-- duckdb: SELECT max(regexp_replace(token, '[0-9]+', '#', 'g')) FROM orders
SELECT max(regexpReplace(token, '[0-9]+', '#')) FROM orders;

-- hashes
-- duckdb: SELECT max(md5(token)), max(sha256(token)) FROM orders
SELECT max(md5(toUtf8(token))), max(sha256(toUtf8(token))) FROM orders;

-- base64
-- duckdb: SELECT max(to_base64(encode(token))) FROM orders
SELECT max(toBase64(toUtf8(token))) FROM orders;

-- statistics
SELECT country, var_samp(amount), stddev_pop(quantity), covar_pop(amount, quantity) FROM orders GROUP BY country;

-- first and last by time
-- duckdb: SELECT shop, arg_min(amount, placed_ms), arg_max(channel, placed_ms) FROM orders GROUP BY shop
SELECT shop, firstWithTime(amount, placed_ms, 'DOUBLE'), lastWithTime(channel, placed_ms, 'STRING') FROM orders GROUP BY
shop;

-- mode
SELECT channel, mode(shop) FROM orders GROUP BY channel;

-- histogram
-- duckdb: SELECT map_values(histogram(floor(amount / 10000))) FROM orders
SELECT histogram(amount, 0, 100000, 10) FROM orders;

-- percentile
-- duckdb: SELECT country, quantile_disc(amount, 0.950000001) FROM orders GROUP BY country
SELECT country, percentile(amount, 95) FROM orders GROUP BY country;

-- percentileTDigest
-- duckdb: SELECT channel, approx_quantile(amount, 0.95) FROM orders GROUP BY channel
-- exact: SELECT channel, quantile_disc(amount, 0.95) FROM orders GROUP BY channel
-- tolerance: 0.02
SELECT channel, percentileTDigest(amount, 95) FROM orders GROUP BY channel;

-- distinctCountHLL
-- duckdb: SELECT channel, approx_count_distinct(token), approx_count_distinct(customer) FROM orders GROUP BY channel
-- exact: SELECT channel, count(DISTINCT token), count(DISTINCT customer) FROM orders GROUP BY channel
-- tolerance: 0.06
SELECT channel, distinctCountHLL(token, 12), distinctCountHLL(customer, 12) FROM orders GROUP BY channel;
