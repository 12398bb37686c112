// Random patterns of LIKE and regular expressions, from pieces of the texts in the tables.
import { any } from "./tables.ts";

const LIKE_PIECES = ["%", "%", "%", "_", "a", "b", "k", "1", "e", "é", "本", " ", "TOO", "twelve bytes", "for a view"];
const ATOMS = [
  "a",
  "b",
  "k",
  "1",
  "e",
  "o",
  " ",
  "é",
  "本",
  ".",
  ".",
  "\\d",
  "\\w",
  "\\s",
  "\\.",
  "[a-k]",
  "[^a ]",
  "too",
];
const REPEATS = ["", "", "", "", "+", "*", "?", "{2}", "{1,3}", "+?"];

export const PATTERNS = {
  like: (random) => several(random, 5, () => any(random, LIKE_PIECES)),
  regex: (random) => any(random, ["", "", "", "^", "\\b", "(?i)"]) + sequence(random, 2) + any(random, ["", "", "$"]),
};

function sequence(random, depth) {
  const group = () => `(${sequence(random, depth - 1)}|${sequence(random, depth - 1)})`;
  return several(
    random,
    3,
    () => (depth > 0 && random.below(6) === 0 ? group() : any(random, ATOMS)) + any(random, REPEATS),
  );
}

function several(random, countMax, make) {
  return Array.from({ length: 1 + random.below(countMax) }, make).join("");
}
