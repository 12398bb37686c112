-- Three years of a chain of shops: four tables of facts, and the dimensions around them. An order has four lines.

CREATE MACRO order_key(line) AS random_key(line // 4, 'order');
CREATE MACRO day_of(line) AS CAST((line // 4) * 4 * 1096 // scaled(3e6) AS INT);
CREATE MACRO customer_of(line) AS CAST(floor(pow(fraction(line // 4, 'customer'), 1.5) * scaled(2e5)) AS INT);
CREATE MACRO item_of(line) AS skewed(line, 'item', scaled(5e4));
CREATE MACRO region(n) AS ['north', 'south', 'east', 'west', 'centre'][1 + below(n, 'region', 5)];

CREATE VIEW sales AS
SELECT n AS line_id,
  order_key(n) AS order_id,
  day_of(n) AS day_id,
  customer_of(n) AS customer_id,
  item_of(n) AS item_id,
  below(n // 4, 'store', 400) AS store_id,
  or_null(n, 'promotion', 0.7, below(n, 'promotion', 300)) AS promotion_id,
  pick(n // 4, 'channel', ['store', 'web', 'app', 'phone']) AS channel,
  1 + skewed(n, 'quantity', 20) AS quantity,
  money(100 + skewed(n, 'amount', 90000)) AS amount,
  (50 + skewed(n, 'amount', 60000)) / 100e0 AS cost,
  below(n, 'discount', 11) AS discount
FROM numbered(3e6);

CREATE VIEW refunds AS
SELECT line AS line_id,
  order_key(line) AS order_id,
  item_of(line) AS item_id,
  or_null(n, 'customer', 0.02, customer_of(line)) AS customer_id,
  day_of(line) + skewed(n, 'delay', 60) AS day_id,
  pick(n, 'reason', ['size', 'damaged', 'late', 'unwanted', 'wrong item']) AS reason,
  money(100 + skewed(line, 'amount', 45000)) AS amount
FROM (SELECT n, n * 10 + below(n, 'line', 10) AS line FROM numbered(3e5));

-- Some orders have no parcel, and some have several.
CREATE VIEW shipments AS
SELECT n AS shipment_id,
  order_key(line) AS order_id,
  day_of(line) + skewed(n, 'delay', 14) AS day_id,
  pick(n, 'carrier', ['post', 'courier', 'freight', 'locker', 'bicycle']) AS carrier,
  100 + skewed(n, 'grams', 30000) AS grams
FROM (SELECT n, least(n * 3 + below(n, 'line', 40), scaled(3e6) - 1) AS line FROM numbered(1e6));

CREATE VIEW stock AS
SELECT CAST(n % scaled(5e4) AS INT) AS item_id,
  CAST(n // scaled(5e4) AS INT) AS month_id,
  below(n, 'on_hand', 500) AS on_hand
FROM numbered(1.8e6);

CREATE VIEW days AS
SELECT CAST(n AS INT) AS day_id,
  after_days(n) AS starts,
  CAST(year(starts) AS INT) AS year_number,
  CAST(month(starts) AS INT) AS month_number,
  (year_number - 2024) * 12 + month_number - 1 AS month_id,
  dayname(starts) AS day_name
FROM range(1200) AS numbers(n);

CREATE VIEW customers AS
SELECT CAST(n AS INT) AS customer_id,
  concat(word(n, 'name'), '.', n, '@mail.example') AS email,
  country(n) AS country,
  concat(country(n), '-', below(n, 'city', 20)) AS city,
  pick(n, 'segment', ['home', 'office', 'trade', 'school']) AS segment,
  or_null(n, 'born', 0.1, 1940 + below(n, 'born', 65)) AS birth_year
FROM numbered(2e5);

CREATE VIEW items AS
SELECT CAST(n AS INT) AS item_id,
  concat_ws(' ', word(n, 'first'), word(n, 'second'), n) AS title,
  'brand ' || below(n, 'brand', 1000) AS brand,
  'category ' || below(n, 'brand', 25) AS category,
  money(199 + skewed(n, 'price', 80000)) AS list_price
FROM numbered(5e4);

CREATE VIEW stores AS
SELECT CAST(n AS INT) AS store_id, 'store ' || n AS store_name, region(n) AS region, 200 + below(n, 'area', 5000) AS area
FROM range(400) AS numbers(n);

CREATE VIEW promotions AS
SELECT CAST(n AS INT) AS promotion_id, pick(n, 'medium', ['mail', 'radio', 'poster', 'search']) AS medium
FROM range(300) AS numbers(n);
