// A controller's metrics of streams, by table and partition.
import type { PartitionStatus, Streams } from "../streams/streams.ts";
import type { Metrics } from "./metrics.ts";

export function measureStreams(metrics: Metrics, streams: Streams): void {
  const byPartition = (name: string, help: string, read: (status: PartitionStatus) => number | undefined) =>
    metrics.gauges(`solera_stream_${name}`, help, ["table", "partition"], () =>
      streams
        .tables()
        .flatMap((table) =>
          streams
            .statusOf(table)
            .partitions.map((status) => [{ table, partition: status.partition }, read(status)] as const),
        ),
    );
  byPartition("lag_messages", "Offsets that Kafka has and the table does not yet.", ({ lag }) => lag);
  byPartition("unreadable_messages", "Messages that were left out.", ({ unreadableCount }) => unreadableCount);
  byPartition("lost_messages", "Offsets that Kafka deleted before they were read.", ({ lostCount }) => lostCount);
  metrics.gauges("solera_stream_failing", "1 while some of a table's partitions cannot be read.", ["table"], () =>
    streams.tables().map((table) => {
      const { problem, partitions } = streams.statusOf(table);
      return [{ table }, problem || partitions.some(({ halt }) => halt) ? 1 : 0];
    }),
  );
}
