// Queries on the tables of `solera start --demo`.
import { tables } from "../common/catalog.ts";

export function hasDemo(): boolean {
  return tables.value?.some(({ name }) => name === "demo_orders") ?? false;
}

export const EXAMPLES: readonly Readonly<{ title: string; sql: string }>[] = [
  {
    title: "Running revenue of each region",
    sql: `WITH monthly AS (
  SELECT CAST(dateTrunc('month', o.ordered_at) AS TIMESTAMP) AS month, c.region, SUM(o.total) AS revenue
  FROM demo_orders o
  JOIN demo_customers c ON c.id = o.customer_id
  GROUP BY 1, 2
)
SELECT month, region, SUM(revenue) OVER (PARTITION BY region ORDER BY month) AS revenue_so_far
FROM monthly
ORDER BY month, region`,
  },
  {
    title: "Revenue by category and channel",
    sql: `SELECT p.category, o.channel, SUM(o.total) AS revenue
FROM demo_orders o
JOIN demo_products p ON p.id = o.product_id
GROUP BY 1, 2
ORDER BY 1, 2`,
  },
  {
    title: "Best sellers of each country",
    sql: `WITH sales AS (
  SELECT c.country, p.name AS product, SUM(o.quantity) AS sold
  FROM demo_orders o
  JOIN demo_customers c ON c.id = o.customer_id
  JOIN demo_products p ON p.id = o.product_id
  GROUP BY 1, 2
)
SELECT country, product, sold
FROM sales
QUALIFY RANK() OVER (PARTITION BY country ORDER BY sold DESC) <= 3
ORDER BY country, sold DESC`,
  },
  {
    title: "Customers who never used a coupon",
    sql: `SELECT tier, COUNT(*) AS customers
FROM demo_customers c
WHERE NOT EXISTS (
  SELECT 1 FROM demo_orders o WHERE o.customer_id = c.id AND o.coupon IS NOT NULL
)
GROUP BY tier
ORDER BY customers DESC`,
  },
  {
    title: "A million rows to scroll",
    sql: `SELECT o.id, o.ordered_at, o.total, c.id AS customer, c.country
FROM demo_orders o CROSS JOIN demo_customers c
LIMIT 1000000`,
  },
];
