-- Set operations and correlated subqueries, over the tables of data/retail.sql.

-- customers of three channels
SELECT count(*) FROM (
  SELECT customer_id FROM sales WHERE channel = 'web' INTERSECT SELECT customer_id FROM sales WHERE channel = 'app'
  INTERSECT SELECT customer_id FROM sales WHERE channel = 'store'
) AS loyal;

-- bought and kept
SELECT count(*) FROM (
  SELECT customer_id, item_id FROM sales WHERE day_id < 366 EXCEPT SELECT customer_id, item_id FROM refunds
) AS kept;

-- orders in any table
SELECT count(*) FROM (
  SELECT order_id FROM sales UNION SELECT order_id FROM shipments UNION SELECT order_id FROM refunds
) AS known;

-- net of refunds
SELECT i.category, sum(m.amount), count(*) FROM (
  SELECT item_id, amount FROM sales UNION ALL SELECT item_id, -amount FROM refunds
) AS m JOIN items i ON m.item_id = i.item_id GROUP BY i.category;

-- except all
SELECT count(*), sum(item_id) FROM (SELECT item_id FROM sales EXCEPT ALL SELECT item_id FROM refunds) AS kept;

-- above the item's average
SELECT channel, count(*) FROM sales s
WHERE quantity > 2 * (SELECT avg(quantity) FROM sales o WHERE o.item_id = s.item_id) GROUP BY channel;

-- each customer's last day
SELECT channel, count(*), sum(amount) FROM sales s
WHERE day_id = (SELECT max(day_id) FROM sales o WHERE o.customer_id = s.customer_id) GROUP BY channel;

-- counts in the select list
SELECT c.customer_id, (SELECT count(*) FROM sales s WHERE s.customer_id = c.customer_id) AS bought,
  (SELECT sum(amount) FROM sales s WHERE s.customer_id = c.customer_id) AS spent,
  (SELECT count(*) FROM refunds r WHERE r.customer_id = c.customer_id) AS refunded
FROM customers c WHERE c.country = 'DE' ORDER BY bought DESC, 1 LIMIT 20;

-- exists and not exists
SELECT c.segment, count(*) FROM customers c
WHERE EXISTS (SELECT 1 FROM sales s WHERE s.customer_id = c.customer_id AND s.amount > 800)
  AND NOT EXISTS (SELECT 1 FROM refunds r WHERE r.customer_id = c.customer_id) GROUP BY c.segment;

-- either of two subqueries
SELECT c.country, count(*) FROM customers c
WHERE c.customer_id IN (SELECT customer_id FROM sales WHERE channel = 'phone' AND day_id > 1000)
  OR EXISTS (SELECT 1 FROM refunds r WHERE r.customer_id = c.customer_id AND r.reason = 'late') GROUP BY c.country;

-- not in
SELECT count(*), sum(amount) FROM sales WHERE order_id NOT IN (SELECT order_id FROM shipments WHERE carrier <> 'post');

-- a dearer line in the order
SELECT count(*) FROM sales s
WHERE s.discount = 10 AND EXISTS (SELECT 1 FROM sales o WHERE o.order_id = s.order_id AND o.amount > s.amount);

-- large orders
SELECT store_id, count(*) FROM sales
WHERE order_id IN (SELECT order_id FROM sales GROUP BY order_id HAVING sum(quantity) > 60) GROUP BY store_id;

-- spend before a refund
SELECT r.reason, sum((SELECT sum(s.quantity) FROM sales s WHERE s.customer_id = r.customer_id AND s.day_id < r.day_id))
FROM refunds r WHERE r.day_id BETWEEN 500 AND 530 GROUP BY r.reason;

-- latest two for each customer
SELECT c.city, count(*), sum(l.amount) FROM customers c CROSS JOIN LATERAL (
  SELECT s.amount FROM sales s WHERE s.customer_id = c.customer_id ORDER BY s.line_id DESC LIMIT 2
) AS l WHERE c.country = 'US' GROUP BY c.city;

-- bands by scalar subqueries
SELECT (SELECT avg(cost) FROM sales WHERE quantity <= 5), (SELECT avg(cost) FROM sales WHERE quantity BETWEEN 6 AND 10),
  (SELECT avg(cost) FROM sales WHERE quantity > 10), (SELECT count(*) FROM sales WHERE discount = 0);
