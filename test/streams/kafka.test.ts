// Replies that one real Kafka node cannot be made to give, laid out as Kafka's protocol guide has them.
import { expect, test } from "bun:test";
import { Writer } from "@platformatic/kafka";
import { visibleBatches } from "../../src/streams/batches.ts";
import { Topic } from "../../src/streams/kafka.ts";

const [UNKNOWN_TOPIC, LEADER_NOT_AVAILABLE] = [3, 5];

/** Answers every request with version 12 of Metadata. `leaders` has a broker's id, or -1, for each partition. */
function brokerWith(topicErrorCode, leaders) {
  const partition = (writer, leaderId, index) => {
    writer.appendInt16(leaderId < 0 ? LEADER_NOT_AVAILABLE : 0);
    for (const field of [index, leaderId, 0]) writer.appendInt32(field);
    for (const _ of ["replicas", "in sync", "offline"]) writer.appendArray([]);
  };
  const topic = (writer, name) => {
    writer.appendInt16(topicErrorCode).appendString(name).appendUUID(crypto.randomUUID()).appendBoolean(false);
    writer.appendArray(leaders, partition).appendInt32(0);
  };
  const broker = (writer, id) => writer.appendInt32(id).appendString("127.0.0.1").appendInt32(port).appendString(null);
  const data = (socket, request) => {
    const reply = Writer.create().appendInt32(request.readInt32BE(8)).appendTaggedFields().appendInt32(0);
    reply.appendArray([1], broker).appendString(null).appendInt32(1).appendArray(["clicks"], topic);
    socket.write(reply.appendTaggedFields().prependLength().buffer);
  };
  const server = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data } });
  const { port } = server;
  const reader = new Topic({ topic: "clicks", brokers: [{ host: "127.0.0.1", port }] }, "loopback");
  return { reader, port, [Symbol.asyncDispose]: () => reader.close().then(() => server.stop(true)) };
}

test("a partition without a leader leaves the others readable", async () => {
  await using broker = brokerWith(0, [-1, 1]);
  const { leaders } = await broker.reader.layout();
  expect([leaders.get(0), leaders.get(1).port]).toEqual([undefined, broker.port]);
});

test("a topic that is not there is an error", async () => {
  await using broker = brokerWith(UNKNOWN_TOPIC, []);
  await expect(broker.reader.layout()).rejects.toThrow();
});

test("a batch of an older format is refused", () => {
  const records = [{ firstOffset: 7n, magic: 1, attributes: 0, lastOffsetDelta: 0 }];
  expect(() => [...visibleBatches({ records })]).toThrow("Offset 7 is in the format of a Kafka before 0.11.");
});
