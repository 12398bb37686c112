// When an outbox pauses its writers, and when it lets them go on.
import { expect, test } from "bun:test";
import { mailboxGauges } from "../../src/mailbox/gauges.ts";
import { Outbox } from "../../src/mailbox/outbox.ts";
import { Credit } from "../../src/mailbox/protocol.ts";
import { OutboxWriter } from "../../src/mailbox/writer.ts";

const KIB = 1024;

function write(outbox, letter = {}) {
  Atomics.add(outbox.address.credits, Credit.outstanding, 1);
  const items = [{ chunk: { bytes: new Uint8Array(KIB), rowCount: letter.part ?? 1 } }];
  outbox.accept({ kind: "letter", outboxId: 1, items, endsPart: true, ...letter });
}

const mayWrite = (outbox, part) => new OutboxWriter(outbox.address).awaitCredit(part).next().done;

test.each([2, 7])("writers pause at the high water mark, and go on at a low one of %d KiB", async (lowKib) => {
  const outbox = new Outbox(1, 1, { highWaterBytes: 10 * KIB, lowWaterBytes: lowKib * KIB });
  const reader = outbox.open(0, [], Number.POSITIVE_INFINITY);
  let heldKib = 0;
  for (; mayWrite(outbox); heldKib++) write(outbox);
  expect(heldKib).toBe(10);
  for (; !mayWrite(outbox); heldKib--) await reader.next();
  expect(heldKib).toBe(lowKib);
  expect(mailboxGauges.outboundBytes).toBe(lowKib * KIB);
  reader.close();
  expect(mailboxGauges.outboundBytes).toBe(0);
});

test("an outbox that is full of later parts still takes the one whose turn it is", async () => {
  const outbox = new Outbox(1, 1, { highWaterBytes: 2 * KIB, lowWaterBytes: 0 });
  const reader = outbox.open(0, [], Number.POSITIVE_INFINITY);
  for (const part of [2, 1]) write(outbox, { part });
  expect(mailboxGauges.reorderingBytes).toBe(2 * KIB);
  expect([mayWrite(outbox, 0), mayWrite(outbox, 3)]).toEqual([true, false]);
  write(outbox, { part: 0 });
  for (const part of [0, 1, 2]) expect((await reader.next()).rowCount).toBe(part);
  expect(mailboxGauges).toEqual({ outboundBytes: 0, reorderingBytes: 0, inboundBytes: 0 });
});
