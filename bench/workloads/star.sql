-- Reports on one table of facts and its dimensions, over the tables of data/retail.sql.

-- discounts in one year
SELECT sum(s.amount * s.discount) FROM sales s JOIN days d ON s.day_id = d.day_id
WHERE d.year_number = 2025 AND s.discount BETWEEN 2 AND 4 AND s.quantity < 10;

-- one month by weekday
SELECT d.day_name, count(*), sum(s.amount) FROM sales s JOIN days d ON s.day_id = d.day_id
WHERE d.year_number = 2026 AND d.month_number = 3 GROUP BY d.day_name;

-- brands of a category
SELECT d.year_number, i.brand, sum(s.amount) FROM sales s
JOIN days d ON s.day_id = d.day_id JOIN items i ON s.item_id = i.item_id JOIN stores t ON s.store_id = t.store_id
WHERE i.category = 'category 12' AND t.region = 'west' GROUP BY d.year_number, i.brand ORDER BY year_number, brand;

-- countries by region
SELECT c.country, t.region, d.year_number, sum(s.amount) AS revenue FROM sales s
JOIN customers c ON s.customer_id = c.customer_id JOIN stores t ON s.store_id = t.store_id JOIN days d ON s.day_id = d.day_id
GROUP BY c.country, t.region, d.year_number ORDER BY year_number, revenue DESC;

-- two cities
SELECT c.city, t.store_name, sum(s.quantity) FROM sales s
JOIN customers c ON s.customer_id = c.customer_id JOIN stores t ON s.store_id = t.store_id
WHERE c.city IN ('DE-3', 'FR-7') AND t.area > 4000 GROUP BY c.city, t.store_name;

-- profit through five dimensions
SELECT d.year_number, c.segment, p.medium, sum(s.amount - s.cost) FROM sales s
JOIN days d ON s.day_id = d.day_id JOIN customers c ON s.customer_id = c.customer_id JOIN items i ON s.item_id = i.item_id
JOIN stores t ON s.store_id = t.store_id JOIN promotions p ON s.promotion_id = p.promotion_id
WHERE c.country IN ('US', 'CA') AND i.list_price > 20 AND t.region <> 'centre' GROUP BY d.year_number, c.segment, p.medium;

-- best customers
SELECT c.customer_id, c.email, c.city, sum(s.amount) AS spent FROM sales s JOIN customers c ON s.customer_id = c.customer_id
GROUP BY c.customer_id, c.email, c.city ORDER BY spent DESC, customer_id LIMIT 20;

-- category rollup
SELECT i.category, t.region, sum(s.amount), avg(s.quantity) FROM sales s
JOIN items i ON s.item_id = i.item_id JOIN stores t ON s.store_id = t.store_id GROUP BY ROLLUP (i.category, t.region);

-- promoted share
SELECT coalesce(p.medium, 'none'), s.channel, count(*), sum(CASE WHEN s.discount > 5 THEN s.amount ELSE 0 END)
FROM sales s LEFT JOIN promotions p ON s.promotion_id = p.promotion_id GROUP BY 1, 2;

-- buyers by category
SELECT i.category, count(DISTINCT s.customer_id), sum(s.quantity) FROM sales s JOIN items i ON s.item_id = i.item_id
GROUP BY i.category;

-- year over year
WITH yearly AS (
  SELECT i.brand, d.year_number, sum(s.amount) AS revenue FROM sales s
  JOIN items i ON s.item_id = i.item_id JOIN days d ON s.day_id = d.day_id GROUP BY i.brand, d.year_number
)
SELECT later.brand, later.revenue - earlier.revenue AS growth FROM yearly later JOIN yearly earlier ON later.brand = earlier.brand
WHERE later.year_number = 2026 AND earlier.year_number = 2025 ORDER BY growth DESC, 1 LIMIT 10;

-- either of two audiences
SELECT count(*), avg(s.cost) FROM sales s JOIN customers c ON s.customer_id = c.customer_id JOIN items i ON s.item_id = i.item_id
WHERE (c.segment = 'school' AND i.title LIKE '%notebook%' AND s.quantity > 3)
  OR (c.birth_year < 1960 AND i.title LIKE 'garden%' AND s.channel = 'phone');

-- largest lines in detail
SELECT s.line_id, s.amount, c.email, i.title, t.store_name FROM sales s JOIN customers c ON s.customer_id = c.customer_id
JOIN items i ON s.item_id = i.item_id JOIN stores t ON s.store_id = t.store_id ORDER BY amount DESC, line_id LIMIT 50;
