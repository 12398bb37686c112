-- Web and product analytics over the tables of data/web.sql.

-- one day's totals
SELECT count(*), sum(revenue), avg(latency_ms) FROM events
WHERE happened >= TIMESTAMP '2024-02-14 00:00:00' AND happened < TIMESTAMP '2024-02-15 00:00:00';

-- activity by device
SELECT activity, device, count(*), sum(revenue), max(latency_ms) FROM events GROUP BY activity, device;

-- daily active users
SELECT CAST(date_trunc('day', happened) AS TIMESTAMP) AS bucket, count(DISTINCT user_id) FROM events
GROUP BY 1 ORDER BY bucket;

-- hourly slow share
SELECT extract(HOUR FROM happened) AS hour_of_day, avg(CASE WHEN latency_ms > 1000 THEN 1.0 ELSE 0.0 END) FROM events
WHERE device = 'phone' GROUP BY 1 ORDER BY hour_of_day;

-- top pages
SELECT url, count(*) AS views FROM events WHERE activity = 'view' GROUP BY url ORDER BY views DESC, url LIMIT 20;

-- campaign traffic
SELECT coalesce(referrer, 'direct'), count(*) FROM events
WHERE url LIKE '%utm_source=mail%' AND url NOT LIKE '%/help/%' GROUP BY 1;

-- one user's history
SELECT event_id, happened, activity, url FROM events
WHERE user_id = (SELECT min(user_id) FROM users WHERE country = 'DE') ORDER BY event_id DESC LIMIT 50;

-- slowest requests
SELECT event_id, url, latency_ms FROM events ORDER BY latency_ms DESC, event_id LIMIT 100;

-- busiest users
SELECT user_id, count(*) AS actions, count(DISTINCT session_id), sum(revenue) FROM events WHERE user_id IS NOT NULL
GROUP BY user_id ORDER BY actions DESC, user_id LIMIT 25;

-- revenue by country
SELECT u.country, u.tier, sum(e.revenue), count(*) FROM events e JOIN users u ON e.user_id = u.user_id
GROUP BY u.country, u.tier;

-- star join
SELECT p.category, u.country, sum(p.price), count(*) FROM events e
JOIN users u ON e.user_id = u.user_id JOIN products p ON e.product_id = p.product_id
WHERE e.activity IN ('checkout', 'purchase') AND u.age BETWEEN 25 AND 40 AND p.title LIKE '%oak%'
GROUP BY p.category, u.country;

-- users who never bought
SELECT country, count(*) FROM users u
WHERE NOT EXISTS (SELECT 1 FROM events e WHERE e.user_id = u.user_id AND e.activity = 'purchase') GROUP BY country;

-- product reach
SELECT p.category, count(e.event_id), count(DISTINCT p.product_id) FROM products p
LEFT JOIN events e ON e.product_id = p.product_id AND e.referrer = 'video.example' GROUP BY p.category;

-- session lengths
SELECT actions, count(*), avg(waited) FROM (
  SELECT session_id, count(*) AS actions, sum(latency_ms) AS waited FROM events GROUP BY session_id
) AS sessions GROUP BY actions ORDER BY actions;

-- funnel
SELECT count(viewed), count(CASE WHEN carted > viewed THEN 1 END), count(CASE WHEN bought > carted AND carted > viewed THEN 1 END)
FROM (
  SELECT min(CASE WHEN activity = 'view' THEN happened END) AS viewed,
    min(CASE WHEN activity = 'add_to_cart' THEN happened END) AS carted,
    max(CASE WHEN activity = 'purchase' THEN happened END) AS bought
  FROM events GROUP BY session_id
) AS steps;

-- weekly retention
WITH visits AS (SELECT DISTINCT user_id, extract(WEEK FROM happened) AS week_number FROM events WHERE user_id IS NOT NULL),
  cohorts AS (SELECT user_id, min(week_number) AS first_week FROM visits GROUP BY user_id)
SELECT first_week, week_number - first_week, count(*) FROM visits JOIN cohorts USING (user_id) GROUP BY 1, 2;

-- best sellers by category
SELECT category, title, sold FROM (
  SELECT p.category, p.title, count(*) AS sold,
    row_number() OVER (PARTITION BY p.category ORDER BY count(*) DESC, p.title) AS place
  FROM events e JOIN products p ON e.product_id = p.product_id WHERE e.activity = 'purchase' GROUP BY p.category, p.title
) AS ranked WHERE place <= 3;

-- export
SELECT event_id, happened, user_id, url, latency_ms, revenue FROM events WHERE activity = 'refund' AND device = 'tv';

-- distinct visitors and pages
SELECT count(DISTINCT client_key), count(DISTINCT url), count(DISTINCT user_id) FROM events;

-- top searches
SELECT phrase, count(*) AS searches, count(DISTINCT client_key) FROM events WHERE phrase IS NOT NULL
GROUP BY phrase ORDER BY searches DESC, phrase LIMIT 10;

-- top client and page pairs
SELECT client_key, url, count(*) AS hits FROM events GROUP BY client_key, url ORDER BY hits DESC, client_key, url LIMIT 10;

-- five-minute buckets
-- duckdb: SELECT epoch_ms(happened) / 300000 AS bucket, count(*), max(latency_ms) FROM events
-- duckdb: WHERE happened >= TIMESTAMP '2024-03-25 00:00:00' GROUP BY 1 ORDER BY bucket
SELECT CAST(happened AS BIGINT) / 300000 AS bucket, count(*), max(latency_ms) FROM events
WHERE happened >= TIMESTAMP '2024-03-25 00:00:00' GROUP BY 1 ORDER BY bucket;
