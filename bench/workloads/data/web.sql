-- What a web shop's visitors did over a quarter.

CREATE MACRO site(n, stream) AS
  pick(n, stream, ['search.example', 'social.example', 'mail.example', 'news.example', 'video.example']);

CREATE VIEW events AS
SELECT n AS event_id,
  after_days(91e0 * n / scaled(3e6)) AS happened,
  or_null(visit, 'user', 0.1, hex_id(floor(pow(fraction(visit, 'user'), 2) * scaled(3e5)), 'user_id')) AS user_id,
  random_key(visit, 'session') AS session_id,
  pick(n, 'activity', ['view', 'scroll', 'click', 'search', 'add_to_cart', 'checkout', 'purchase', 'refund']) AS activity,
  or_null(n, 'product', 0.3, skewed(n, 'product', scaled(2e4))) AS product_id,
  concat('https://shop.example/', pick(page, 'section', ['products', 'search', 'blog', 'offers', 'account', 'help']),
    '/', word(page, 'first'), '-', word(page, 'second'), '-', page,
    or_null(page, 'campaign', 0.75, '?utm_source=' || site(page, 'campaign'))) AS url,
  or_null(n, 'referrer', 0.6, site(n, 'referrer')) AS referrer,
  or_null(n, 'phrase', 0.87, concat_ws(' ', word(n, 'a'), word(n, 'b'), or_null(n, 'c', 0.5, word(n, 'c')))) AS phrase,
  pick(visit, 'device', ['phone', 'desktop', 'tablet', 'tv']) AS device,
  random_key(skewed(visit, 'client', scaled(1e6)), 'client_key') AS client_key,
  20 + skewed(n, 'latency', 4000) AS latency_ms,
  or_null(n, 'revenue', 0.9, (100 + skewed(n, 'revenue', 50000)) / 100e0) AS revenue
-- A visit has eight events on average, and fifty visits are open at a time.
FROM (SELECT n, n // 8 + below(n, 'visit', 50) AS visit, skewed(n, 'page', scaled(1.4e6)) AS page FROM numbered(3e6));

CREATE VIEW users AS
SELECT hex_id(n, 'user_id') AS user_id,
  country(n) AS country,
  pick(n, 'tier', ['free', 'plus', 'business']) AS tier,
  or_null(n, 'age', 0.25, 18 + below(n, 'age', 60)) AS age,
  after_days(-728 * fraction(n, 'signed_up')) AS signed_up
FROM numbered(3e5);

CREATE VIEW products AS
SELECT CAST(n AS INT) AS product_id,
  concat_ws(' ', word(n, 'first'), word(n, 'second'), n) AS title,
  word(n, 'category') AS category,
  (199 + skewed(n, 'price', 80000)) / 100e0 AS price
FROM numbered(2e4);
