// Reads a burst: the messages after some checkpoints, as segment files and the checkpoints that go with them.
import type { StreamConfig } from "../catalog/stream-config.ts";
import type { Target } from "../ingest/target.ts";
import type { WrittenSegment } from "../storage/writer.ts";
import { endOf } from "./batches.ts";
import type { Checkpoint, Checkpoints } from "./checkpoints.ts";
import { type Fetched, type Position, problemOf, type Topic } from "./kafka.ts";
import { MessageLoader } from "./messages.ts";

export type Burst = Readonly<{
  segments: readonly WrittenSegment[];
  /** Only those that changed. */
  checkpoints: Checkpoints;
  /** By partition, the offset after its last message that may be read. */
  ends: ReadonlyMap<number, bigint>;
  /** For the log, once the burst is listed. */
  warnings: readonly Readonly<{ partition: number; sentence: string }>[];
  /** Why some partitions could not be read. */
  problem?: string;
  /** It stopped with messages waiting. */
  isBehind: boolean;
}>;

const OFFSET_OUT_OF_RANGE = 1;
/** A reader that is behind lists what it has this often. */
const READING_MS_MAX = 300;
const ADVICE = "Resume with consumeFrom=smallest or largest.";

export async function readBurst(
  topic: Topic,
  stream: StreamConfig,
  from: Checkpoints,
  target: Target,
  prefix: string,
): Promise<Burst> {
  const loader = await MessageLoader.open(stream, target, prefix);
  const progress = new Progress(from);
  const ends = new Map<number, bigint>();
  const deadlineMs = performance.now() + READING_MS_MAX;
  let problem: string | undefined;
  let isBehind = false;
  do {
    progress.haltUnlessOf((await topic.layout()).name);
    const { fetched, failures } = await topic.fetch(progress.positions());
    for (const part of fetched) {
      const partition = part.partitionIndex;
      if (part.errorCode === OFFSET_OUT_OF_RANGE) await recover(topic, progress, partition);
      if (part.errorCode !== 0) continue;
      ends.set(partition, stream.readsCommitted ? part.lastStableOffset : part.highWatermark);
      take(part, loader, progress);
    }
    problem = failures.length > 0 ? problemOf(failures[0]) : undefined;
    isBehind = progress
      .positions()
      .entries()
      .some(([partition, { offset }]) => offset < (ends.get(partition) ?? 0n));
  } while (isBehind && !problem && performance.now() < deadlineMs && loader.messageCount < stream.thresholds.rowCount);

  for (const [partition, { count, firstProblem }] of loader.unreadable) {
    const unreadableCount = progress.at(partition).unreadableCount + count;
    progress.change(partition, { unreadableCount }, `Messages left out: ${count}. The first is ${firstProblem}`);
  }
  const { changed, warnings } = progress;
  return { segments: await loader.segments(), checkpoints: changed, ends, warnings, problem, isBehind };
}

function take(part: Fetched, loader: MessageLoader, progress: Progress): void {
  const { partitionIndex: partition, divergingEpoch, records } = part;
  const offset = BigInt(progress.at(partition).offset);
  // After an unclean election or a lost disk, the offsets that were read may have been given to other messages.
  if (divergingEpoch && divergingEpoch.endOffset >= 0n) {
    progress.halt(partition, `Kafka has lost the messages from offset ${divergingEpoch.endOffset}, which were read.`);
    return;
  }
  const last = records?.at(-1);
  if (!last || endOf(last) <= offset) return;
  loader.addMessages(part, offset);
  progress.change(partition, { offset: String(endOf(last)), leaderEpoch: last.partitionLeaderEpoch });
}

/** Deleted messages cannot be had, so reading goes on after them. A log that has shrunk needs an operator. */
async function recover(topic: Topic, progress: Progress, partition: number): Promise<void> {
  const { offset, lostCount } = progress.at(partition);
  const first = (await topic.offsetsAt([partition], "smallest")).get(partition) as bigint;
  const missed = Number(first - BigInt(offset));
  if (missed <= 0) return progress.halt(partition, `The partition now ends before offset ${offset}.`);
  const sentence = `Kafka deleted the offsets from ${offset} to ${first - 1n} before they were read.`;
  progress.change(
    partition,
    { offset: String(first), leaderEpoch: undefined, lostCount: lostCount + missed },
    sentence,
  );
}

class Progress {
  readonly changed = new Map<number, Checkpoint>();
  readonly warnings: Burst["warnings"][number][] = [];

  constructor(private readonly from: Checkpoints) {}

  at(partition: number): Checkpoint {
    return this.changed.get(partition) ?? (this.from.get(partition) as Checkpoint);
  }

  /** Of the partitions that have not halted. */
  positions(): Map<number, Position> {
    const positions = new Map<number, Position>();
    for (const partition of this.from.keys()) {
      const { offset, leaderEpoch, halt } = this.at(partition);
      if (!halt) positions.set(partition, { offset: BigInt(offset), leaderEpoch });
    }
    return positions;
  }

  change(partition: number, change: Partial<Checkpoint>, sentence?: string): void {
    this.changed.set(partition, { ...this.at(partition), ...change });
    if (sentence) this.warnings.push({ partition, sentence });
  }

  halt(partition: number, reason: string): void {
    const halt = `${reason} ${ADVICE}`;
    this.change(partition, { halt }, halt);
  }

  haltUnlessOf(topicName: string): void {
    for (const partition of this.positions().keys()) {
      if (this.at(partition).topic !== topicName) this.halt(partition, "The topic is not the one that was being read.");
    }
  }
}
