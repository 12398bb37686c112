// What the catalog holds of a stream: how far each partition has been read, and whether reading is paused.
import { isDeepStrictEqual } from "node:util";
import type { Catalog } from "../catalog/catalog.ts";
import { type CatalogCopy, Kind } from "../catalog/copy.ts";
import type { StartPoint } from "../catalog/stream-config.ts";
import { SoleraError } from "../errors/errors.ts";

/** It changes only in the transaction that lists the rows of the messages that it passes. */
export type Checkpoint = Readonly<{
  /** The topic's name and id. An offset means nothing in another, even one of the same name. */
  topic: string;
  /** Of the next message to read. */
  offset: string;
  /** Of the leader that wrote the last batch to be read. */
  leaderEpoch?: number;
  unreadableCount: number;
  /** Offsets that Kafka deleted before they were read. */
  lostCount: number;
  /** Why it is read no more, until an operator says where to go on from. */
  halt?: string;
}>;

/** By partition. */
export type Checkpoints = ReadonlyMap<number, Checkpoint>;

type Pause = Readonly<{ comment: string; atMs: number }>;

/** A pause, or another controller, came between reading a burst and listing it. */
export class Overtaken extends SoleraError {}

export function checkpointsOf(catalog: CatalogCopy, table: string): Map<number, Checkpoint> {
  const documents = [...catalog.documents<Checkpoint>(Kind.checkpoints(table))];
  const entries = documents.map(([partition, checkpoint]) => [Number(partition), checkpoint] as const);
  return new Map(entries.sort(([left], [right]) => left - right));
}

export function pauseOf(catalog: CatalogCopy, table: string): Pause | undefined {
  return catalog.document(Kind.controls(table), "pause");
}

/** Where a table with no checkpoints begins, if an operator has said. */
export function restartPointOf(catalog: CatalogCopy, table: string): StartPoint | undefined {
  return catalog.document(Kind.controls(table), "restartPoint");
}

/** Compares and sets. Call it in the transaction that adds the rows. */
export function advance(catalog: Catalog, table: string, from: Checkpoints, to: Checkpoints): void {
  if (pauseOf(catalog, table)) throw new Overtaken("conflict", `${table} has been paused.`);
  for (const [partition, checkpoint] of to) {
    if (!isDeepStrictEqual(catalog.document(Kind.checkpoints(table), String(partition)), from.get(partition))) {
      throw new Overtaken("conflict", `Partition ${partition} of ${table} has been read by another.`);
    }
    catalog.putDocument(Kind.checkpoints(table), String(partition), checkpoint);
  }
}

export function pause(catalog: Catalog, table: string, comment: string): void {
  catalog.putDocument(Kind.controls(table), "pause", { comment, atMs: Date.now() } satisfies Pause);
}

/** With a `restartPoint`, every partition is read from there. */
export function resume(catalog: Catalog, table: string, restartPoint?: StartPoint): void {
  catalog.transaction(() => {
    catalog.putDocument(Kind.controls(table), "pause", undefined);
    if (!restartPoint) return;
    catalog.putDocument(Kind.controls(table), "restartPoint", restartPoint);
    catalog.deleteDocuments(Kind.checkpoints(table));
  });
}
