// The aggregates as the reference page lists them.
import type { Shown } from "../declare.ts";
import { signatureText } from "../signature.ts";
import { aggregates } from "./registry.ts";

type AggregateEntry = Readonly<{
  name: string;
  aliases: readonly string[];
  signatures: readonly string[];
  summary: string;
  example: readonly [string, Shown];
}>;

/** The rows that every example aggregates. */
export const SAMPLE_TABLE = `(VALUES
  ('tea', 1, 2.5, TRUE,  10, ARRAY[1, 2]),
  ('jam', 2, 4.0, FALSE, 20, ARRAY[2]),
  ('tea', 2, 1.5, TRUE,  30, ARRAY[3, 4]),
  ('rye', 7, 8.0, TRUE,  40, ARRAY[6])
) AS sales (item, qty, price, paid, tick, sizes)`;

export function aggregateEntries(): AggregateEntry[] {
  return Object.entries(aggregates).map(([name, { description, overloads }]) => ({
    ...description,
    name,
    aliases: description.aliases ?? [],
    signatures: overloads.map((overload) => signatureText(name, overload)),
  }));
}
