// A stream thread. It keeps connections and nothing else: each request says where to read from.

import { parentPort } from "node:worker_threads";
import type { StartPoint, StreamConfig } from "../catalog/stream-config.ts";
import type { Target } from "../ingest/target.ts";
import { forgetSegments } from "../storage/segment.ts";
import type { AllowedBrokers } from "./allowed.ts";
import { readBurst } from "./burst.ts";
import type { Checkpoint, Checkpoints } from "./checkpoints.ts";
import { problemOf, Topic } from "./kafka.ts";

/** One reader of one table. Its requests come one at a time, and share its connections. */
export type Reader = Readonly<{ id: string; stream: StreamConfig; allowedBrokers: AllowedBrokers }>;

export type Tasks = typeof tasks;

const topics = new Map<string, Topic>();

const tasks = {
  /** Checkpoints for the partitions that are not `known`, and the end of every partition. */
  async survey(reader: Reader, known: readonly number[], point: StartPoint) {
    const topic = topicOf(reader);
    topic.forgetLayout();
    const { name, leaders } = await topic.layout();
    const partitions = [...leaders.keys()];
    const added = partitions.filter((partition) => !known.includes(partition));
    const checkpoints = new Map<number, Checkpoint>();
    for (const [partition, offset] of await topic.offsetsAt(added, point)) {
      checkpoints.set(partition, { topic: name, offset: String(offset), unreadableCount: 0, lostCount: 0 });
    }
    return { checkpoints, ends: await topic.offsetsAt(partitions, "largest") };
  },

  async read(reader: Reader, from: Checkpoints, target: Target, prefix: string) {
    try {
      return await readBurst(topicOf(reader), reader.stream, from, target, prefix);
    } finally {
      forgetSegments(new Set());
    }
  },

  async close({ id }: Reader) {
    const topic = topics.get(id);
    topics.delete(id);
    await topic?.close();
  },
};

function topicOf({ id, stream, allowedBrokers }: Reader): Topic {
  return topics.getOrInsertComputed(id, () => new Topic(stream, allowedBrokers));
}

parentPort?.on("message", async ({ id, name, inputs }: { id: number; name: keyof Tasks; inputs: unknown[] }) => {
  try {
    parentPort?.postMessage({ id, result: await Reflect.apply(tasks[name], undefined, inputs) });
  } catch (error) {
    parentPort?.postMessage({ id, problem: problemOf(error) });
  }
});
