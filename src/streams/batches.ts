// Picks, from what Kafka returned for a partition, the batches that hold a reader's messages.
import type { RecordsBatch } from "@platformatic/kafka";
import { SoleraError } from "../errors/errors.ts";
import type { Fetched } from "./kafka.ts";

const MAGIC = 2;
const IS_TRANSACTIONAL = 0b1_0000;
const IS_CONTROL = 0b10_0000;

/** Less the markers that end transactions and, where Kafka lists them, the transactions that were aborted. */
export function* visibleBatches({ records, abortedTransactions }: Fetched): Iterable<RecordsBatch> {
  const upcoming = (abortedTransactions ?? []).toSorted((left, right) => Number(right.firstOffset - left.firstOffset));
  const aborting = new Set<bigint>();
  for (const batch of records ?? []) {
    // The client reads any batch as if it had today's format.
    if (batch.magic !== MAGIC) {
      throw new SoleraError("unsupported", `Offset ${batch.firstOffset} is in the format of a Kafka before 0.11.`);
    }
    for (let next = upcoming.at(-1); next && next.firstOffset < endOf(batch); next = upcoming.at(-1)) {
      aborting.add(next.producerId);
      upcoming.pop();
    }
    if (batch.attributes & IS_CONTROL) aborting.delete(batch.producerId);
    else if (!(batch.attributes & IS_TRANSACTIONAL && aborting.has(batch.producerId))) yield batch;
  }
}

/** The offset after it, even if compaction has removed its last messages. */
export function endOf({ firstOffset, lastOffsetDelta }: RecordsBatch): bigint {
  return firstOffset + BigInt(lastOffsetDelta + 1);
}
