-- Joins between large tables, over those of data/retail.sql.

-- refunds by reason
SELECT r.reason, s.channel, count(*), sum(s.amount - r.amount) FROM sales s JOIN refunds r ON s.line_id = r.line_id
GROUP BY r.reason, s.channel;

-- refund rate on two keys
SELECT s.store_id, count(*), count(r.reason) FROM sales s
LEFT JOIN refunds r ON s.order_id = r.order_id AND s.item_id = r.item_id GROUP BY s.store_id;

-- days to ship
SELECT h.carrier, s.channel, avg(h.day_id - s.day_id), count(*) FROM sales s JOIN shipments h ON s.order_id = h.order_id
GROUP BY h.carrier, s.channel;

-- late and refunded
SELECT h.carrier, r.reason, sum(s.amount) FROM sales s JOIN shipments h ON s.order_id = h.order_id
JOIN refunds r ON r.line_id = s.line_id WHERE h.day_id > s.day_id + 7 GROUP BY h.carrier, r.reason;

-- orders never shipped
SELECT s.channel, count(*), sum(s.amount) FROM sales s LEFT JOIN shipments h ON s.order_id = h.order_id
WHERE h.order_id IS NULL GROUP BY s.channel;

-- bought together
SELECT a.item_id, b.item_id, count(*) AS orders FROM sales a JOIN sales b ON a.order_id = b.order_id AND a.item_id < b.item_id
WHERE a.channel = 'web' AND b.channel = 'web' GROUP BY a.item_id, b.item_id ORDER BY orders DESC, 1, 2 LIMIT 20;

-- short of stock
SELECT d.month_id, count(*), sum(s.quantity - k.on_hand) FROM sales s JOIN days d ON s.day_id = d.day_id
JOIN stock k ON k.item_id = s.item_id AND k.month_id = d.month_id WHERE k.on_hand < s.quantity GROUP BY d.month_id;

-- order value against weight
SELECT count(*), count(o.total), count(p.grams), sum(o.total), max(p.grams)
FROM (SELECT order_id, sum(amount) AS total FROM sales GROUP BY order_id) AS o
FULL JOIN (SELECT order_id, sum(grams) AS grams FROM shipments GROUP BY order_id) AS p ON o.order_id = p.order_id;

-- bought again after a refund
SELECT r.reason, count(*), count(DISTINCT r.customer_id) FROM refunds r
JOIN sales s ON s.customer_id = r.customer_id AND s.day_id BETWEEN r.day_id + 1 AND r.day_id + 30
WHERE r.reason IN ('late', 'damaged') GROUP BY r.reason;

-- many to many by item
SELECT k.month_id, sum(s.quantity), count(*) FROM sales s JOIN stock k ON s.item_id = k.item_id
WHERE k.on_hand < 50 GROUP BY k.month_id;

-- heaviest orders
SELECT s.order_id, sum(s.amount) AS total, max(h.grams) FROM sales s JOIN shipments h ON s.order_id = h.order_id
WHERE h.carrier = 'freight' GROUP BY s.order_id ORDER BY total DESC, 1 LIMIT 10;

-- one week's parcels
SELECT h.carrier, count(*), sum(s.amount) FROM shipments h JOIN sales s ON s.order_id = h.order_id
WHERE h.day_id BETWEEN 700 AND 706 GROUP BY h.carrier;
