-- Window functions over the tables of data/web.sql.

-- next activity
SELECT activity, next_activity, count(*) FROM (
  SELECT activity, lead(activity) OVER (PARTITION BY session_id ORDER BY event_id) AS next_activity FROM events
) AS pairs GROUP BY activity, next_activity;

-- gaps between visits
SELECT count(*), avg(gap), max(gap) FROM (
  SELECT event_id - lag(event_id) OVER (PARTITION BY user_id ORDER BY happened, event_id) AS gap FROM events
  WHERE user_id IS NOT NULL
) AS gaps WHERE gap > 1000;

-- sessions from gaps
SELECT count(*), max(actions) FROM (
  SELECT client_key, visit, count(*) AS actions FROM (
    SELECT client_key, sum(is_new) OVER (PARTITION BY client_key ORDER BY event_id) AS visit FROM (
      SELECT client_key, event_id, CASE WHEN happened <= lag(happened) OVER (PARTITION BY client_key ORDER BY event_id)
        + INTERVAL '30' MINUTE THEN 0 ELSE 1 END AS is_new FROM events
    ) AS marked
  ) AS numbered GROUP BY client_key, visit
) AS visits;

-- latest row for each user
SELECT activity, device, count(*), sum(latency_ms) FROM (
  SELECT activity, device, latency_ms,
    row_number() OVER (PARTITION BY user_id ORDER BY happened DESC, event_id DESC) AS place FROM events
) AS ranked WHERE place = 1 GROUP BY activity, device;

-- landing pages
SELECT url, count(*) AS landings FROM (
  SELECT url, row_number() OVER (PARTITION BY session_id ORDER BY event_id) AS place FROM events
) AS ranked WHERE place = 1 GROUP BY url ORDER BY landings DESC, url LIMIT 10;

-- three slowest for each product
SELECT count(*), sum(latency_ms), max(event_id) FROM (
  SELECT event_id, latency_ms, row_number() OVER (PARTITION BY product_id ORDER BY latency_ms DESC, event_id) AS place
  FROM events
) AS ranked WHERE place <= 3;

-- ten largest for each device
SELECT device, event_id, revenue, place FROM (
  SELECT device, event_id, revenue, rank() OVER (PARTITION BY device ORDER BY revenue DESC) AS place FROM events
  WHERE revenue IS NOT NULL
) AS ranked WHERE place <= 10;

-- running spend
SELECT count(DISTINCT user_id), avg(spent) FROM (
  SELECT user_id, sum(revenue) OVER (PARTITION BY user_id ORDER BY event_id) AS spent FROM events
  WHERE revenue IS NOT NULL AND user_id IS NOT NULL
) AS running WHERE spent > 300.005;

-- moving average and peak
SELECT device, max(mean), avg(peak) FROM (
  SELECT device, avg(latency_ms) OVER recent AS mean, max(latency_ms) OVER recent AS peak FROM events
  WINDOW recent AS (PARTITION BY device ORDER BY event_id ROWS BETWEEN 99 PRECEDING AND CURRENT ROW)
) AS moving GROUP BY device;

-- events in the last hour
SELECT max(recent), avg(recent) FROM (
  SELECT count(*) OVER (ORDER BY happened RANGE BETWEEN INTERVAL '1' HOUR PRECEDING AND CURRENT ROW) AS recent
  FROM events WHERE activity = 'click'
) AS moving;

-- share of the session
SELECT activity, avg(latency_ms * 1e0 / waited) FROM (
  SELECT activity, latency_ms, sum(latency_ms) OVER (PARTITION BY session_id) AS waited FROM events
) AS shares GROUP BY activity;

-- three windows on one key
SELECT sum(step * actions), sum(slowness) FROM (
  SELECT row_number() OVER (PARTITION BY session_id ORDER BY event_id) AS step,
    count(*) OVER (PARTITION BY session_id) AS actions,
    rank() OVER (PARTITION BY session_id ORDER BY latency_ms DESC) AS slowness
  FROM events WHERE device <> 'phone'
) AS steps;

-- latency deciles
SELECT decile, min(latency_ms), max(latency_ms) FROM (
  SELECT latency_ms, ntile(10) OVER (ORDER BY latency_ms) AS decile FROM events
) AS tiles GROUP BY decile;

-- moving distinct and median
SELECT avg(products), avg(middle) FROM (
  SELECT count(DISTINCT product_id) OVER recent AS products, median(latency_ms) OVER recent AS middle FROM events
  WHERE activity = 'purchase' WINDOW recent AS (ORDER BY event_id ROWS BETWEEN 999 PRECEDING AND CURRENT ROW)
) AS moving;

-- week over week
SELECT bucket, actions, actions - lag(actions, 7) OVER (ORDER BY bucket), sum(actions) OVER (ORDER BY bucket) FROM (
  SELECT CAST(date_trunc('day', happened) AS TIMESTAMP) AS bucket, count(*) AS actions FROM events GROUP BY 1
) AS daily ORDER BY bucket;
