// Settings that bound the bytes on their way between stages.
import { flag, integer } from "./define.ts";

export const mailboxSettings = {
  hasBackpressure: flag({
    summary: "Senders pause at the high water mark. When false, they go on until they hold the query's memory budget.",
    default: true,
    config: "pinot.query.runner.grpc.sender.backpressure.enabled",
  }),
  windowBytes: integer({
    summary: "Bytes that one mailbox may have sent and its receiver not yet taken.",
    default: 4 * 2 ** 20,
    min: 1,
    config: "pinot.query.runner.grpc.flow.control.window.bytes",
  }),
  highWaterBytes: integer({
    summary: "A stage worker pauses when this much of what it has written is still unsent.",
    default: 16 * 2 ** 20,
    min: 2 ** 10,
    config: "pinot.query.runner.grpc.write.buffer.high.water.mark.bytes",
  }),
  lowWaterBytes: integer({
    summary: "A paused stage worker goes on when no more than this is unsent.",
    default: 8 * 2 ** 20,
    min: 0,
    config: "pinot.query.runner.grpc.write.buffer.low.water.mark.bytes",
  }),
};
