// Settings of indexes, of loads from an address, and of retention.
import { integer, list, type Setting } from "./define.ts";

/** By column, the kinds of index not to use, in lower case. */
type Skipped = "all" | ReadonlyMap<string, readonly string[]>;

const skippedIndexes: Setting<Skipped> = {
  summary: "Indexes that the query must not use.",
  default: new Map(),
  option: "skipIndexes",
  allowed: "all, or a list such as city=inverted,range&day=sorted",
  read(text) {
    if (text.toLowerCase() === "all") return "all";
    const pairs = text.split("&").flatMap((part) => (part.trim() ? [part.split("=")] : []));
    if (pairs.some((pair) => pair.length !== 2)) return undefined;
    return new Map(
      pairs.map(([column, kinds]) => [
        column.trim(),
        kinds
          .toLowerCase()
          .trim()
          .split(/\s*,\s*/),
      ]),
    );
  },
};

export const indexSettings = { skippedIndexes };

/** Read when a controller starts. */
export const loadingSettings = {
  allowedSources: list({
    summary: "The `s3://bucket/folder` addresses under which `/ingestFromURI` may read. By default, none.",
    config: "solera.ingest.allowed.uris",
  }),
  retentionPeriodSeconds: integer({
    summary: "How often a controller deletes the segments that have outlived their table's retention.",
    default: 6 * 60 * 60,
    min: 1,
    max: 7 * 24 * 60 * 60,
    config: "controller.retention.frequencyInSeconds",
  }),
};
