// What Tab offers: keywords, functions, and the tables and columns that the user may read.
import { WINDOW_FUNCTIONS } from "../../bind/windows.ts";
import { aggregateNames } from "../../functions/aggregate/resolve.ts";
import { scalarNames } from "../../functions/scalar.ts";
import { RESERVED } from "../../sql/cursor.ts";
import { printable } from "../terminal.ts";

export type Columns = readonly (readonly [table: string, column: string])[];

const KEYWORDS = [
  ...RESERVED,
  ..."ANALYZE ASC BY CAST DESC DESCRIBE END EXISTS EXPLAIN FILTER LEFT OFFSET OVER PARTITION".split(" "),
  ..."QUALIFY RIGHT SET SHOW TABLES UNNEST WINDOW".split(" "),
];
const FUNCTIONS = [...scalarNames(), ...aggregateNames(), ...Array.from(WINDOW_FUNCTIONS.values(), ({ name }) => name)];
const LAST_WORD = /"?[\p{L}\p{M}\p{N}_]*$/u;

/** The candidates for the word that ends `text`, and that word. The user's own names come before the language's. */
export function complete(text: string, columns: Columns): [string[], string] {
  const word = LAST_WORD.exec(text)?.[0] ?? "";
  const start = word.replace('"', "").toLowerCase();
  const matching = (names: readonly string[]) => names.filter((name) => name.toLowerCase().startsWith(start));
  const wantsTable = /\b(?:from|join|describe)\s+$/i.test(text.slice(0, text.length - word.length));
  const own = matching(columns.map(([table, column]) => (wantsTable ? table : column)));
  const names = own.filter((name) => name === printable(name)).map((name) => spelt(name, word.startsWith('"')));
  if (wantsTable || word === "" || word.startsWith('"')) return [sorted(names), word];
  const keywords = matching(KEYWORDS).map((keyword) => (word === start ? keyword.toLowerCase() : keyword));
  const nearest = [...names, ...keywords];
  // Underscores in a function's name mean nothing, so it is offered as the user has begun it.
  const functions = word.includes("_") ? FUNCTIONS.map(inSnakeCase) : FUNCTIONS;
  return [sorted(nearest.length > 0 ? nearest : matching(functions).map((name) => `${name}(`)), word];
}

function spelt(name: string, isQuoted: boolean): string {
  const isPlain = /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(name) && !RESERVED.has(name.toUpperCase());
  return isPlain && !isQuoted ? name : `"${name.replaceAll('"', '""')}"`;
}

function inSnakeCase(name: string): string {
  return name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

function sorted(names: readonly string[]): string[] {
  return [...new Set(names)].sort();
}
