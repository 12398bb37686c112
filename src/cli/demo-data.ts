// A year in the life of an online coffee shop, the same on every run.
import { type DataType, decimalOf, INT, LONG, STRING, TIMESTAMP, type Value } from "../columns/types.ts";
import type { ValueColumn } from "../ingest/from-values.ts";

export const DEMO_TABLES = ["demo_customers", "demo_products", "demo_orders"] as const;

type Random = () => number;

const CUSTOMER_COUNT = 2000;
const ORDER_COUNT = 50_000;
const YEAR_START_MS = Date.UTC(2025, 0, 1);
const DAY_SECONDS = 24 * 60 * 60;
const MONEY = decimalOf(10, 2);

/** With the category that the place is fondest of. The first are the commonest. */
const PLACES = [
  { country: "United States", region: "Americas", favourite: "Brewers" },
  { country: "Germany", region: "Europe", favourite: "Espresso" },
  { country: "Japan", region: "Asia-Pacific", favourite: "Tea" },
  { country: "United Kingdom", region: "Europe", favourite: "Tea" },
  { country: "Brazil", region: "Americas", favourite: "Coffee" },
  { country: "Australia", region: "Asia-Pacific", favourite: "Coffee" },
  { country: "Italy", region: "Europe", favourite: "Espresso" },
  { country: "Canada", region: "Americas", favourite: "Brewers" },
  { country: "India", region: "Asia-Pacific", favourite: "Tea" },
];

const PRODUCTS = [
  { name: "House blend", category: "Coffee", cents: 1450 },
  { name: "Paper filters", category: "Accessories", cents: 525 },
  { name: "Ethiopian roast", category: "Coffee", cents: 1990 },
  { name: "Earl Grey", category: "Tea", cents: 875 },
  { name: "Espresso beans", category: "Espresso", cents: 1725 },
  { name: "Travel mug", category: "Accessories", cents: 2200 },
  { name: "Matcha", category: "Tea", cents: 2895 },
  { name: "French press", category: "Brewers", cents: 3499 },
  { name: "Moka pot", category: "Espresso", cents: 3150 },
  { name: "Decaf blend", category: "Coffee", cents: 1395 },
  { name: "Hand grinder", category: "Accessories", cents: 4900 },
  { name: "Pour-over set", category: "Brewers", cents: 4250 },
];

const TIERS = ["free", "member", "business"];
const CHANNELS = ["web", "app", "phone"];
const COUPONS = ["WELCOME", "SPRING", "LOYALTY"];

export function generateShop(): Record<(typeof DEMO_TABLES)[number], ValueColumn[]> {
  const random = seededRandom(2025);
  const customers = Array.from({ length: CUSTOMER_COUNT }, (_, index) => ({
    id: index + 1,
    place: pick(PLACES, random),
    tier: pick(TIERS, random),
    joinedMs: YEAR_START_MS - Math.ceil(random() * 1000) * DAY_SECONDS * 1000,
  }));
  const orders = Array.from({ length: ORDER_COUNT }, (_, index) => {
    const customer = pick(customers, random);
    const favourites = PRODUCTS.filter(({ category }) => category === customer.place.favourite);
    // The square root makes orders come closer together as the year goes on.
    const seconds = Math.floor(Math.sqrt((index + random()) / ORDER_COUNT) * 365 * DAY_SECONDS);
    return {
      id: BigInt(index + 1),
      customer,
      product: pick(random() < 0.4 ? favourites : PRODUCTS, random),
      orderedMs: YEAR_START_MS + seconds * 1000,
      quantity: pick([1, 1, 2, 3], random) * (customer.tier === "business" ? 3 : 1),
      channel: pick(CHANNELS, random),
      coupon: random() < 0.12 ? pick(COUPONS, random) : null,
    };
  });
  return {
    demo_customers: columnsOf(customers, {
      id: [INT, ({ id }) => id],
      country: [STRING, ({ place }) => place.country],
      region: [STRING, ({ place }) => place.region],
      tier: [STRING, ({ tier }) => tier],
      joined_at: [TIMESTAMP, ({ joinedMs }) => BigInt(joinedMs)],
    }),
    demo_products: columnsOf(PRODUCTS, {
      id: [INT, (product) => PRODUCTS.indexOf(product) + 1],
      name: [STRING, ({ name }) => name],
      category: [STRING, ({ category }) => category],
      price: [MONEY, ({ cents }) => String(cents / 100)],
    }),
    demo_orders: columnsOf(orders, {
      id: [LONG, ({ id }) => id],
      ordered_at: [TIMESTAMP, ({ orderedMs }) => BigInt(orderedMs)],
      customer_id: [INT, ({ customer }) => customer.id],
      product_id: [INT, ({ product }) => PRODUCTS.indexOf(product) + 1],
      quantity: [INT, ({ quantity }) => quantity],
      total: [
        MONEY,
        ({ product, quantity, coupon }) => String(Math.round(product.cents * quantity * (coupon ? 0.9 : 1)) / 100),
      ],
      channel: [STRING, ({ channel }) => channel],
      coupon: [STRING, ({ coupon }) => coupon],
    }),
  };
}

function columnsOf<T>(records: readonly T[], fields: Record<string, [DataType, (record: T) => Value]>): ValueColumn[] {
  return Object.entries(fields).map(([name, [type, read]]) => ({ name, type, values: records.map(read) }));
}

/** Earlier choices are likelier. */
function pick<T>(choices: readonly T[], random: Random): T {
  return choices[Math.floor(random() * random() * choices.length)];
}

/** Park and Miller's generator: numbers between 0 and 1. */
function seededRandom(seed: number): Random {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => {
    state = (state * 48_271) % modulus;
    return state / modulus;
  };
}
