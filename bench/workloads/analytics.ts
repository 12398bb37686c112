// The tables of the default workload: what a web shop's visitors did over a quarter, as a small star schema.
import { timestampCell } from "../answers/cells.ts";
import { type GeneratedTable, type Random, scramble } from "./generate.ts";

export const START_MS = Date.UTC(2024, 0, 1);
export const PERIOD_MS = 91 * 86_400_000;
export const COUNTRIES = "US IN DE GB BR FR JP CA ES IT MX AU NL PL SE KR TR ID NG ZA AR CH NO NZ".split(" ");
export const WORDS = (
  "oak linen steel travel garden kitchen wireless compact classic folding ceramic winter outdoor studio " +
  "lamp chair kettle jacket speaker backpack bottle blanket monitor sandal notebook skillet tent café"
).split(" ");

const ACTIONS = ["view", "scroll", "click", "search", "add_to_cart", "checkout", "purchase", "refund"];
const SECTIONS = ["products", "search", "blog", "offers", "account", "help"];
const REFERRERS = ["search.example", "social.example", "mail.example", "news.example", "video.example"];
const EVENTS_PER_SESSION = 8;
const OPEN_SESSIONS = 50;

export function hexId(number: number): string {
  return [number, ~number].map((word) => scramble(word).toString(16).padStart(8, "0")).join("");
}

export function phrase(random: Random, lengthMax: number, separator: string): string {
  return random.list(lengthMax, () => random.pick(WORDS)).join(separator);
}

export function urlOf(random: Random): string {
  const query = random.below(4) === 0 ? `?utm_source=${random.pick(REFERRERS)}&visit=${random.below(1e6)}` : "";
  return `https://shop.example/${random.pick(SECTIONS)}/${phrase(random, 3, "-")}${query}`;
}

export function analyticsTables(scale: number): Record<string, GeneratedTable> {
  const [eventCount, userCount, productCount] = [5e6, 3e5, 2e4].map((count) => Math.ceil(count * scale));
  // Sessions overlap in time, and a few users have many of them.
  const sessionOf = (row: number) => Math.floor(row / EVENTS_PER_SESSION) + (scramble(row) % OPEN_SESSIONS);
  const userOf = (row: number) => Math.floor((scramble(sessionOf(row)) / 2 ** 32) ** 2 * userCount);
  return {
    events: {
      rowCount: eventCount,
      columns: {
        event_id: ["LONG", (_, row) => row],
        happened: ["TIMESTAMP", (_, row) => timestampCell(START_MS + Math.floor((row / eventCount) * PERIOD_MS))],
        user_id: ["STRING", (_, row) => (sessionOf(row) % 10 === 0 ? null : hexId(userOf(row)))],
        session_id: ["LONG", (_, row) => scramble(sessionOf(row)) * 1021],
        activity: ["STRING", (random) => random.pick(ACTIONS)],
        product_id: ["INT", (random) => random.orNull(0.3, random.skewed(productCount))],
        url: ["STRING", urlOf],
        referrer: ["STRING", (random) => random.orNull(0.6, random.pick(REFERRERS))],
        device: ["STRING", (random) => random.pick(["phone", "desktop", "tablet", "tv"])],
        latency_ms: ["INT", (random) => 20 + random.skewed(4000)],
        revenue: ["DOUBLE", (random) => random.orNull(0.9, (100 + random.skewed(50_000)) / 100)],
      },
    },
    users: {
      rowCount: userCount,
      columns: {
        user_id: ["STRING", (_, row) => hexId(row)],
        country: ["STRING", (random) => random.pick(COUNTRIES)],
        tier: ["STRING", (random) => random.pick(["free", "plus", "business"])],
        age: ["INT", (random) => random.orNull(0.25, 18 + random.below(60))],
        signed_up: ["TIMESTAMP", (random) => timestampCell(START_MS - random.below(8 * PERIOD_MS))],
      },
    },
    products: {
      rowCount: productCount,
      columns: {
        product_id: ["INT", (_, row) => row],
        title: ["STRING", (random, row) => `${phrase(random, 4, " ")} ${row}`],
        category: ["STRING", (random) => random.pick(WORDS)],
        price: ["DOUBLE", (random) => (199 + random.skewed(80_000)) / 100],
      },
    },
  };
}
