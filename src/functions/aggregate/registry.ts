// Every aggregate, and how a name in a query finds one.
import { canonicalName } from "../declare.ts";
import { basicAggregates } from "./basic.ts";
import type { AggregateFunction, Aggregates } from "./declare.ts";
import { distinctCounts } from "./distinct-counts.ts";
import { funnels } from "./funnels.ts";
import { lists } from "./lists.ts";
import { percentiles } from "./percentiles.ts";
import { statistics } from "./statistics.ts";

export const aggregates: Aggregates = {
  ...basicAggregates,
  ...distinctCounts,
  ...percentiles,
  ...statistics,
  ...lists,
  ...funnels,
};

/** Pinot's aggregates that make or read the formats of Java libraries, by what they would need. */
const UNSUPPORTED = new Map([
  [/^(distinctcount|percentile)raw|tuplesketch$|^frequent(strings|longs)sketch$|^idset$/, "serialised sketches"],
  [/^stunion$/, "geospatial shapes"],
]);

export const aggregateSpellings: readonly (readonly [string, AggregateFunction])[] = Object.entries(aggregates).flatMap(
  ([name, declaration]) =>
    [name, ...(declaration.description.aliases ?? [])].map((spelling) => [spelling, declaration] as const),
);

const byName = new Map(aggregateSpellings.map(([spelling, declaration]) => [canonicalName(spelling), declaration]));

export type Found = Readonly<{ declaration: AggregateFunction; percent?: number }>;

/** `percentileEst95MV` is `percentileEstMV` with a percent of 95. */
export function findAggregate(name: string): Found | undefined {
  const [, stem, percent, suffix] = /^(percentile[a-z]*)(\d+)(mv)?$/.exec(canonicalName(name)) ?? [];
  const declaration = byName.get(stem ? stem + (suffix ?? "") : canonicalName(name));
  return declaration && { declaration, percent: stem ? Number(percent) : undefined };
}

export function missingFeatureOf(name: string): string | undefined {
  return [...UNSUPPORTED].find(([pattern]) => pattern.test(canonicalName(name)))?.[1];
}
