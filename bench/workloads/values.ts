// Words, ids and addresses for the tables that are generated row by row.
import { type Random, scramble } from "./generate.ts";

export const START_MS = Date.UTC(2024, 0, 1);
export const PERIOD_MS = 91 * 86_400_000;
export const COUNTRIES = "US IN DE GB BR FR JP CA ES IT MX AU NL PL SE KR TR ID NG ZA AR CH NO NZ".split(" ");
export const WORDS = (
  "oak linen steel travel garden kitchen wireless compact classic folding ceramic winter outdoor studio " +
  "lamp chair kettle jacket speaker backpack bottle blanket monitor sandal notebook skillet tent café"
).split(" ");

const SECTIONS = ["products", "search", "blog", "offers", "account", "help"];
const REFERRERS = ["search.example", "social.example", "mail.example", "news.example", "video.example"];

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
